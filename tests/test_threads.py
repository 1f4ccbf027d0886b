import threading

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from ccds_spark._util.threads import meanwhile, threaded


def blas_threads():
    np.eye(2) @ np.eye(2)
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_items_take_the_cores_of_blas_and_give_them_back():
    together = threading.Barrier(2, timeout=10)
    with threadpool_limits(2):
        with threaded() as each:
            assert blas_threads() == {1}
            assert each(lambda x: (together.wait(), -x)[1], range(4)) == [0, -1, -2, -3]
            with threaded() as inner:
                assert sorted(inner(lambda _: together.wait(), range(2))) == [0, 1]
        assert blas_threads() == {2}


def test_a_process_that_is_held_to_one_core_starts_no_thread():
    with threadpool_limits(1), threaded() as each:
        assert set(each(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}


def test_an_error_reaches_the_caller_and_frees_the_cores():
    with threadpool_limits(2):
        with pytest.raises(ZeroDivisionError), threaded() as each:
            each(lambda x: 1 / x, [1, 0, 2])
        assert blas_threads() == {2}
        with threaded():
            assert blas_threads() == {1}


def test_callers_that_overlap_leave_blas_as_it_was():
    with threadpool_limits(2):
        first, second = threaded(), threaded()
        first.__enter__()
        assert second.__enter__()(abs, [-1]) == [1]
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


def test_work_done_meanwhile_gives_its_result_or_its_error():
    go = threading.Event()
    waiting = meanwhile(lambda: go.wait(10))
    assert not waiting.done()
    go.set()
    assert waiting.result() is True
    with pytest.raises(ZeroDivisionError):
        meanwhile(lambda: 1 / 0).result()


def test_a_blas_that_tells_no_limit_leaves_the_cores_to_the_items(monkeypatch):
    """threadpoolctl does not see Apple's Accelerate."""
    monkeypatch.setattr(ThreadpoolController, "info", lambda _: [])
    monkeypatch.setattr("pyarrow.cpu_count", lambda: 2)
    together = threading.Barrier(2, timeout=10)
    with threaded() as each:
        assert sorted(each(lambda _: together.wait(), range(2))) == [0, 1]
