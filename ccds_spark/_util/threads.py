"""Use several cores inside one process, for work that NumPy and Numba do outside the GIL."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
Map: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]

MAX_THREADS = 8
"""Past this, threads mostly wait for the GIL."""

_taken = threading.Lock()


@contextmanager
def threaded(worthwhile: bool = True) -> Iterator[Map]:
    """A `map` on the cores that BLAS may use, which gain more from an item each than from BLAS.

    So a Spark task, or a user who has set OMP_NUM_THREADS, gets no more threads than before.
    """
    with ExitStack() as stack:
        each: Callable[..., Iterable[Any]] = map
        # BLAS's limit is the whole process's, so one caller at a time may change it.
        if worthwhile and _taken.acquire(blocking=False):
            stack.callback(_taken.release)
            blas = ThreadpoolController().select(user_api="blas")
            if (cores := min((library["num_threads"] for library in blas.info()), default=1)) > 1:
                stack.enter_context(blas.limit(limits=1))
                each = stack.enter_context(ThreadPoolExecutor(min(cores, MAX_THREADS))).map
        yield lambda function, items: list(each(function, items))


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
