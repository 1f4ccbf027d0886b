"""The part of `build` that makes the default scorer's tables, from the summed counts."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Ints
from ccds_spark.counting.patterns import Pattern
from ccds_spark.relations.learning import Observations, learn_profiles
from ccds_spark.store.counts import Counts
from ccds_spark.store.reading import TableReader, numbers
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.syntax.words import Relation

MAX_WORDS = 130_000
MAX_NAMES = 50_000
MAX_BASIS = 2_000
"""The commonest words, proper nouns and basis words are used. This bounds the driver's memory."""

_BATCH_ROWS = 4_000_000


def learn_taxonomy(root: str, snapshot: Snapshot, vocabulary: Vocabulary) -> dict[str, pa.Table]:
    """The tables, by name."""
    ids, seen = _observe(root, snapshot, vocabulary)
    return dict(learn_profiles(seen).tables(ids))


def _observe(root: str, snapshot: Snapshot, vocabulary: Vocabulary) -> tuple[Ints, Observations]:
    """The ids of the words that get a profile, commonest first, and their counts in that order."""
    names = vocabulary.tagged("PROPN") & ~vocabulary.counted & (vocabulary.frequencies > 0)
    chosen = vocabulary.mask(vocabulary.by_frequency(vocabulary.counted)[:MAX_WORDS])
    chosen |= vocabulary.mask(vocabulary.by_frequency(names)[:MAX_NAMES])
    ids = vocabulary.by_frequency(chosen)
    basis = Counts(root, snapshot).basis
    basis = vocabulary.by_frequency(vocabulary.mask(basis))[:MAX_BASIS]

    def read(table: str, columns: Ints, kinds: int) -> list[csr_array]:
        return _matrices(
            TableReader(root, table, snapshot.files(table)), len(vocabulary), ids, columns, kinds
        )

    [windows] = read("pairs", basis, 1)
    arguments = dict(zip(Relation, read("arguments", ids, len(Relation)), strict=True))
    patterns = dict(zip(Pattern, read("patterns", ids, len(Pattern)), strict=True))
    frequencies = vocabulary.frequencies[ids].astype(np.float32)
    return ids, Observations(frequencies, names[ids], windows, arguments, patterns)


def _matrices(
    reader: TableReader, words: int, rows: Ints, columns: Ints, kinds: int
) -> list[csr_array]:
    """A table of (word, kind, other, count) as a matrix for each kind, summed over segments.

    A table with one kind has no column for it. A word's links to itself are left out.
    """
    row_of, column_of = np.full((2, words), -1, np.int32)
    row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))
    total = csr_array((kinds * len(rows), len(columns)), dtype=np.int64)
    for batch in reader.batches(_BATCH_ROWS):
        word, *kind, other, count = map(numbers, batch.columns)
        i, j = row_of[word], column_of[other]
        kept = (i >= 0) & (j >= 0) & (word != other)
        if kind:
            i += kind[0].astype(np.int32) * len(rows)
        total += csr_array((count[kept], (i[kept], j[kept])), shape=total.shape)
    total = total.astype(np.float32)
    return [total[kind * len(rows) : (kind + 1) * len(rows)] for kind in range(kinds)]
