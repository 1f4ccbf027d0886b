"""A snapshot's counts, by word id, summed over its segments."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.counting.tally import Packing, Tally, add
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import Snapshot


def summed(
    first: int, last: int, words: int, plus: TableReader, minus: TableReader | None = None
) -> Iterator[list[Ints]]:
    """The columns of a count table for a run of words, with equal rows added and zeros left out."""
    bits = max(words, 1 << 8).bit_length()  # enough for a word's id, or for a relation
    span = Packing(0, bits).max_span
    for start in range(first, last + 1, span):
        packing, tallies = Packing(start, bits), []
        for sign, reader in (1, plus), (-1, minus):
            if reader:
                rows = reader.between(start, min(last, start + span - 1))
                *keys, counts = map(to_numpy, rows.columns)
                tallies.append(Tally(packing.pack(*keys), sign * counts))
        packed, counts = add(tallies)
        kept = np.flatnonzero(counts != 0) if minus else slice(None)
        yield [*packing.unpack(packed[kept], len(keys)), counts[kept]]


class Counts:
    def __init__(self, root: str, snapshot: Snapshot) -> None:
        # Opened on first use, so that one stale table does not keep the others from being read.
        self._reader = cache(lambda table: TableReader(root, table, snapshot.files(table)))
        self._one_segment = len(snapshot.segments) == 1
        self._words = sum(file.rows for file in snapshot.files("words"))
        self.arguments = lru_cache(maxsize=1 << 14)(lambda word: self.of("arguments", word))

    @cached_property
    def basis(self) -> Ints:
        """The basis words, commonest first."""
        words, ranks = map(to_numpy, self._reader("basis").all().columns)
        return words[np.argsort(ranks)]

    def ranks(self, contexts: Ints) -> Ints:
        """Where each of some basis words stands in the basis."""
        return self._ranks[contexts]

    def of(self, table: str, word: int) -> list[Ints]:
        """One word's rows as columns, without the word's own column: sorted and distinct."""
        if self._one_segment:  # Copies, because a view would keep its whole row group in memory.
            return [to_numpy(c).copy() for c in self._reader(table).between(word, word).columns[1:]]
        return next(summed(word, word, self._words, self._reader(table)))[1:]

    def pairs(self, words: Ints) -> Floats:
        """A row of counts over the basis for each of some words, whose ids ascend."""
        rows = self._reader("pairs").between(int(words[0]), int(words[-1]))
        found, contexts, counts = map(to_numpy, rows.columns)
        row_of = np.full(words[-1] + 1 - words[0], len(words))  # Other words go to a spare row.
        row_of[words - words[0]] = np.arange(len(words))
        cells = row_of[found - words[0]] * len(self.basis) + self.ranks(contexts)
        size = (len(words) + 1) * len(self.basis)
        sums = np.asarray(np.bincount(cells, counts, size), np.float64)
        return sums.reshape(-1, len(self.basis))[:-1]

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.full(self.basis.max() + 1, -1, np.int32)
        ranks[self.basis] = np.arange(len(self.basis))
        return ranks
