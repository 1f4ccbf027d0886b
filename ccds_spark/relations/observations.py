"""What profiles are learnt from: the counts of words and of compounds, as sparse matrices."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.algebra.sparse import with_values
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import Pattern
from ccds_spark.counting.tally import Packing, tally
from ccds_spark.relations.compounds import Compounds
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.syntax.words import Relation

MAX_WORDS = 130_000
MAX_NAMES = 50_000
MAX_BASIS = 2_000
"""The commonest words, proper nouns and basis words are used. This bounds the driver's memory."""

KINDS = {
    "pairs": 1,
    "arguments": len(Relation),
    "patterns": len(Pattern),
    "cooccurrences": len(Cue),
}
"""The count tables that are read, and how many matrices each becomes."""

Matrices: TypeAlias = dict[str, csr_array]
"""For each table, its matrices, one above another."""


class Observations(NamedTuple):
    """Every matrix has a row for each word, and all but `windows` a column for each too.

    Words go from the commonest, and compounds count as words.
    """

    words: pa.StringArray
    ids: Ints  # in the store, or -1 for a compound
    frequencies: Floats
    heads: Ints  # the row of a compound's head, or -1
    windows: csr_array  # word, basis word
    arguments: Mapping[Relation, csr_array]  # predicate, noun
    patterns: Mapping[Pattern, csr_array]  # Y, X
    cues: Mapping[Cue, csr_array]  # X, Y


class Numbering:
    """The row of each word that gets a profile, and the column of each basis word."""

    def __init__(self, vocabulary: Vocabulary, compounds: Compounds, basis: Ints) -> None:
        names = vocabulary.tagged("PROPN") & ~vocabulary.counted & (vocabulary.frequencies > 0)
        chosen = vocabulary.mask(vocabulary.by_frequency(vocabulary.counted)[:MAX_WORDS])
        chosen |= vocabulary.mask(vocabulary.by_frequency(names)[:MAX_NAMES])
        words = vocabulary.by_frequency(chosen)
        frequencies = np.concatenate([vocabulary.frequencies[words], compounds.frequencies])
        order = np.argsort(-frequencies, kind="stable")
        ids = np.append(words, len(vocabulary) + np.arange(len(compounds.heads)))[order]
        self.ids = np.where(ids < len(vocabulary), ids, -1)
        self.words = pa.concat_arrays([vocabulary.spell(words), compounds.spellings]).take(order)
        self.frequencies = frequencies[order].astype(np.float32)

        basis = vocabulary.by_frequency(vocabulary.mask(basis))[:MAX_BASIS]
        size = len(vocabulary) + len(compounds.heads) + 1
        self._row_of, self._context_of = np.full((2, size), -1, np.int32)
        self._row_of[ids], self._context_of[basis] = np.arange(len(ids)), np.arange(len(basis))
        self._contexts = len(basis)
        self.heads = np.append(np.full(len(words), -1), self._row_of[compounds.heads])[order]

    def summed(self, table: str, batches: Iterable[Sequence[Ints]]) -> csr_array:
        """Columns of (word, kind, other, count) as matrices. A word's links to itself are left out.

        `pairs` has one kind, and no column for it.
        """
        total = csr_array(self._shape(table), dtype=np.int64)
        for *columns, count in batches:
            kept, cells = self._cells(table, columns)
            total += csr_array((count[kept], cells), shape=total.shape)
        return total

    def counted(self, table: str, columns: Sequence[Ints]) -> csr_array:
        """The same from occurrences, which have no count. Sorting beats SciPy's way to sum them."""
        shape = self._shape(table)
        packing = Packing(0, shape[1].bit_length())
        keys, counts = tally(packing.pack(*self._cells(table, columns)[1]))
        return csr_array((counts, packing.unpack(keys, 2)), shape=shape)

    def _shape(self, table: str) -> tuple[int, int]:
        return KINDS[table] * len(self.ids), self._contexts if table == "pairs" else len(self.ids)

    def _cells(self, table: str, columns: Sequence[Ints]) -> tuple[Bools, tuple[Ints, Ints]]:
        """Which of a table's rows belong in its matrices, and where."""
        word, *kind, other = columns
        column_of = self._context_of if table == "pairs" else self._row_of
        i, j = self._row_of.take(word), column_of.take(other)
        kept = (i >= 0) & (j >= 0) & (word != other)
        if kind:
            i += kind[0].astype(np.int32) * len(self.ids)
        return kept, (i[kept], j[kept])

    def observations(self, totals: Matrices) -> Observations:
        def split(table: str) -> list[csr_array]:
            whole, size = with_values(totals[table], totals[table].data), len(self.ids)
            return [whole[kind * size : (kind + 1) * size] for kind in range(KINDS[table])]

        return Observations(
            self.words,
            self.ids,
            self.frequencies,
            self.heads,
            with_values(totals["pairs"], totals["pairs"].data),
            dict(zip(Relation, split("arguments"), strict=True)),
            dict(zip(Pattern, split("patterns"), strict=True)),
            dict(zip(Cue, split("cooccurrences"), strict=True)),
        )
