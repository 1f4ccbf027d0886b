"""Group a stream of items into batches by their total size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], least: int, size: Callable[[T], int]) -> Iterator[list[T]]:
    """Batches whose items' sizes add up to at least `least`, apart from the last.

    >>> list(batched(["a", "bc", "def", "g"], 3, len))
    [['a', 'bc'], ['def'], ['g']]
    """
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
