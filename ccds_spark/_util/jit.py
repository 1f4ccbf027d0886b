"""Compile a loop with Numba."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code for later processes.

    Numba is slow to import. So a module that a question loads has `kernel(loop)(...)` where it
    calls its loop, in place of the decorator.
    """
    return cast(F, _compiled(function))


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    import numba

    try:
        return numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # An executor may have no writable folder for the cache.
        return numba.njit(function, nogil=True)
