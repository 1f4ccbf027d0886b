"""Use several cores inside one process, for work that is done outside the GIL."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeAlias, TypeVar

import pyarrow as pa
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
Map: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]

MAX_THREADS = 8
"""Past this, threads mostly wait for the GIL."""

MAX_REQUESTS = 32

_taken = threading.Lock()
_holder = threading.local()  # The thread that has the cores keeps their `map` here.


@contextmanager
def threaded(worthwhile: bool = True) -> Iterator[Map]:
    """A `map` on the cores that BLAS may use, which gain more from an item each than from BLAS.

    So a Spark task, or a user who has set OMP_NUM_THREADS, gets no more threads than before.
    A block inside another, in one thread, shares its cores.
    """
    with ExitStack() as stack:
        each: Callable[..., Iterable[Any]] = getattr(_holder, "map", map)
        # BLAS's limit is the whole process's, so one caller at a time may change it.
        if worthwhile and _taken.acquire(blocking=False):
            stack.callback(_taken.release)
            blas = ThreadpoolController().select(user_api="blas")
            limits = [library["num_threads"] for library in blas.info()]
            # Apple's BLAS tells no limit. Arrow's follows OMP_NUM_THREADS and a task's cores too.
            if (cores := min(filter(None, limits), default=pa.cpu_count())) > 1:
                stack.enter_context(blas.limit(limits=1))
                each = stack.enter_context(ThreadPoolExecutor(min(cores, MAX_THREADS))).map
                _holder.map = each
                stack.callback(delattr, _holder, "map")
        yield lambda function, items: list(each(function, items))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For small products. On a busy machine, BLAS's threads wait far longer than they work."""
    with ExitStack() as stack:
        if _taken.acquire(blocking=False):
            stack.callback(_taken.release)
            stack.enter_context(_numpy_blas().limit(limits=1))
        yield


@cache
def _numpy_blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def overlapped(function: Callable[[Any], T], items: Iterable[Any], waits: bool = True) -> list[T]:
    """A `map` for work that mostly `waits` for a server or a disk; otherwise a plain loop."""
    items = list(items)
    if not waits or len(items) < 2:
        return list(map(function, items))
    pool = ThreadPoolExecutor(MAX_REQUESTS)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def meanwhile(work: Callable[[], T]) -> Future[T]:
    """Start some work that, unlike an executor's, an error or Ctrl-C does not wait for."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
