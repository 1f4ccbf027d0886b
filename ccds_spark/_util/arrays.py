"""Names for the array types that cross module boundaries, and ranges of indices."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def in_blocks(rows: NDArray[Any], size: int = 1000) -> list[NDArray[Any]]:
    """Views of an array's rows, at least one. What is made of a block stays in the cache.

    >>> in_blocks(np.arange(3), 2)
    [array([0, 1]), array([2])]
    """
    return np.split(rows, range(size, len(rows), size))


def spans(starts: Ints, sizes: Ints) -> Ints:
    """Several ranges, end to end.

    >>> spans(np.array([5, 0]), np.array([2, 3]))
    array([5, 6, 0, 1, 2])
    """
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def runs_of(values: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The places of some values in a sorted array, and how many each has.

    >>> runs_of(np.array([3, 3, 5, 8]), np.array([8, 4, 3]))
    (array([3, 0, 1]), array([1, 0, 2]))
    """
    wanted = wanted.astype(values.dtype)  # Otherwise NumPy would convert all the values.
    starts = values.searchsorted(wanted)
    sizes = values.searchsorted(wanted, "right") - starts
    return spans(starts, sizes), sizes
