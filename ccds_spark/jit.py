"""Compile a loop with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code for later processes."""
    try:
        return cast(F, numba.njit(function, cache=True))
    except RuntimeError:  # An executor may have no writable folder for the cache.
        return cast(F, numba.njit(function))
