"""Count rows of word ids by packing each into one integer and sorting."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Ints


@dataclass(frozen=True)
class Packing:
    """Rows (word, ...) as int64 keys that sort as the rows do.

    The leading word is held as its distance from `start`, which leaves room for two full ids.

    >>> packing = Packing(start=100, bits=8)
    >>> keys = packing.pack(np.array([101]), np.array([2]), np.array([3]))
    >>> [column.tolist() for column in packing.unpack(keys, 3)]
    [[101], [2], [3]]
    """

    start: int
    bits: int

    @property
    def max_span(self) -> int:
        """How many leading words fit."""
        return 1 << (63 - 2 * self.bits)

    def pack(self, words: Ints, *others: Ints) -> Ints:
        keys = words.astype(np.int64) - self.start
        for column in others:
            keys <<= self.bits
            keys |= column
        return keys

    def unpack(self, keys: Ints, width: int) -> list[Ints]:
        columns = [(keys >> self.bits * i).astype(np.int32) for i in reversed(range(width))]
        columns[0] += self.start
        for column in columns[1:]:
            column &= (1 << self.bits) - 1
        return list(columns)


class Tally(NamedTuple):
    keys: Ints  # distinct, ascending
    counts: Ints


def tally(keys: Ints) -> Tally:
    """Count keys, sorting them in place."""
    keys.sort()
    starts = _run_starts(keys)
    return Tally(keys[starts], np.diff(starts, append=len(keys)))


def add(tallies: Iterable[Tally]) -> Tally:
    """The sum of one tally or more."""
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(keys, kind="stable")  # merges the sorted runs
    keys = keys.take(order)
    starts, repeats = _run_starts(keys), np.flatnonzero(keys[1:] == keys[:-1])
    sums = counts.take(order.take(starts))
    # Most runs are of one key, and `reduceat` would spend as long on each as on a long one.
    np.add.at(sums, repeats - np.arange(len(repeats)), counts.take(order.take(repeats + 1)))
    return Tally(keys.take(starts), sums)


def _run_starts(keys: Ints) -> Ints:
    new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=new[1:])
    return np.flatnonzero(new)
