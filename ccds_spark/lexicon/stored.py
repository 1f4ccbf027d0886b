"""The `Lexicon` of a built store. It reads only the rows that a question needs.

Vectors are stored. Weights, density matrices and a verb's arguments are derived from the counts
and the sentences, by this same code in `Model` and on executors.
"""

import threading
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Literal

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.counting.patterns import HYPONYMY
from ccds_spark.counting.settings import CountSettings
from ccds_spark.errors import Cause, CcdsError, Unscorable
from ccds_spark.lexicon import densities
from ccds_spark.lexicon.contexts import ContextSums
from ccds_spark.lexicon.interface import DENSITY_KINDS, DensityKind
from ccds_spark.lexicon.operators import WordOperators
from ccds_spark.lexicon.settings import DensitySettings, SpaceSettings
from ccds_spark.measures.association import WEIGHTINGS, Weighting, weigh
from ccds_spark.relations.profiles import Profiles, unit
from ccds_spark.store.counts import Counts
from ccds_spark.store.reading import TableReader, matrix, read_whole
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.spelling import spelt_out
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import float_lists
from ccds_spark.syntax.words import Relation

_RUN_TOKENS = 1_000_000  # Arguments are read for a run of word ids with about this many tokens.
_ROWS_AT_ONCE = 32
_TRIANGLE_BYTES = 300_000_000  # Density matrices are dear to make, so this much of them is kept.


class StoredLexicon:
    def __init__(
        self, root: str, snapshot: Snapshot, count: CountSettings, density: DensitySettings
    ) -> None:
        self._root, self._snapshot = root, snapshot
        self._count, self._density = count, density
        # Opened on first use, so that one stale table does not keep the others from being read.
        self._reader = cache(lambda table: TableReader(root, table, snapshot.files(table)))
        self._cached_vector = lru_cache(maxsize=1 << 15)(self._vector)
        self._cached_arguments = lru_cache(maxsize=1 << 7)(self._arguments)
        self._cached_pairs = lru_cache(maxsize=1 << 13)(self._pairs)
        size = snapshot.settings.get("space.dimensions", SpaceSettings.dimensions)
        self._cached_triangle = lru_cache(_TRIANGLE_BYTES // (2 * size**2 + 1000))(self._triangle)
        self._reading_contexts = threading.Lock()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._reader("words").all(), self._count)

    @cached_property
    def counts(self) -> Counts:
        self._snapshot.require("count", self._root)
        return Counts(self._root, self._snapshot)

    @cached_property
    def profiles(self) -> Profiles:
        self._snapshot.require("build", self._root)
        read = partial(read_whole, self._root, self._snapshot, "profiles")
        return Profiles(self.vocabulary, read)

    @cached_property
    def operators(self) -> WordOperators:
        return WordOperators(self.profiles)

    @cached_property
    def basis(self) -> Sequence[str]:
        return tuple(self.vocabulary.spell(self.counts.basis).to_pylist())

    @cached_property
    def targets(self) -> Sequence[str]:
        ids = self.vocabulary.by_frequency(self.vocabulary.targets)
        return tuple(self.vocabulary.spell(ids).to_pylist())

    @property
    def projection(self) -> Floats:
        """A row for each basis word, and a column for each dimension."""
        return self._frame[1]

    def frequency(self, word: str) -> int:
        """Compounds are known only while the profiles are up to date."""
        if "_" in word and "profiles" in self._snapshot.learnt:
            return self.profiles.frequency(word)
        return self.vocabulary.frequency(word)

    def argument_count(self, predicate: str, relation: Relation, noun: str) -> int:
        first, second = self.vocabulary.find(predicate), self.vocabulary.find(noun)
        if first is None or second is None:
            return 0
        total = 0
        for predicates, relations, nouns, counts in self._cached_arguments(int(self._runs[first])):
            own = slice(*predicates.searchsorted(np.array([first, first + 1], np.int32)))
            total += counts[own][(nouns[own] == second) & (relations[own] == int(relation))].sum()
        return int(total)

    def weights(self, word: str, weighting: Weighting) -> Floats:
        if weighting not in WEIGHTINGS:
            raise CcdsError(f"unknown weighting {weighting!r}; choose from {', '.join(WEIGHTINGS)}")
        return weigh(self._cached_pairs(self._target(word)), self._frame[0], weighting)

    def vector(self, word: str) -> Floats:
        return self._cached_vector(self._target(word))

    def density(self, word: str, kind: DensityKind) -> Floats:
        if kind not in DENSITY_KINDS:
            raise CcdsError(f"unknown density {kind!r}; choose from {', '.join(DENSITY_KINDS)}")
        if kind == "operator":
            return self.operators.of(word).astype(np.float32)
        found = self._target(word)
        self._require_frequency(word, self._density.min_count, "a density matrix")
        return densities.unpack(self._cached_triangle(found, kind))

    def argument_vectors(self, predicate: str, relation: Relation) -> tuple[Floats, Ints]:
        relations, nouns, counts = self.counts.arguments(self._target(predicate))
        kept = (relations == int(relation)) & self.vocabulary.targets[nouns]
        return self._vectors_of(nouns[kept]), counts[kept]

    def clause_vectors(self, verb: str) -> tuple[Floats, Floats, Ints]:
        subjects, objects, counts = self.counts.of("clauses", self._target(verb))
        kept = self.vocabulary.targets[subjects] & self.vocabulary.targets[objects]
        return self._vectors_of(subjects[kept]), self._vectors_of(objects[kept]), counts[kept]

    def pieces(self, table: str) -> Iterator[pa.Table]:
        """A whole table with its words spelt out, in one piece or more."""
        self._snapshot.require_table(table, self._root)
        if table == "densities":
            return self._density_rows()
        return spelt_out(self._root, self._snapshot, self.vocabulary, table)

    def _density_rows(self) -> Iterator[pa.Table]:
        """Every word's row, whether it is stored or not."""
        frequent = self.vocabulary.frequencies >= self._density.min_count
        schema = LAYOUTS["densities"].schema.set(0, pa.field("word", pa.string()))
        yield schema.empty_table()
        words = np.flatnonzero(self.vocabulary.targets & frequent)
        for start in range(0, len(words), _ROWS_AT_ONCE):
            some = words[start : start + _ROWS_AT_ONCE]
            triangles = float_lists(np.array(list(map(self._context_triangle, some))))
            yield pa.table([self.vocabulary.spell(some), triangles], schema=schema)

    def triples(self, word: int) -> list[Ints]:
        """The columns first, second and count of a word's triples."""
        if not self._count.triples:
            raise Unscorable(Cause.NO_TRIPLES)
        return self.counts.of("triples", word)

    def _target(self, word: str) -> int:
        """The id of a word that has a meaning."""
        self._snapshot.require("build", self._root)
        found = self.vocabulary.find(word)
        if found is None:
            raise Unscorable(Cause.COMPOUND if "_" in word else Cause.NOT_IN_CORPUS, word=word)
        if not self.vocabulary.targets[found]:
            if self._count.targets:
                raise Unscorable(Cause.NOT_A_TARGET, word=word)
            if not self.vocabulary.content[found]:
                raise Unscorable(Cause.NOT_CONTENT, word=word)
            self._require_frequency(word, self._count.min_count, "a vector")
        return found

    def _require_frequency(self, word: str, least: int, purpose: str) -> None:
        if (seen := self.frequency(word)) < least:
            raise Unscorable(Cause.TOO_RARE, word=word, purpose=purpose, seen=seen, least=least)

    def _pairs(self, word: int) -> Floats:
        return self.counts.pairs(np.array([word]))[0].astype(np.float32)

    @cached_property
    def _runs(self) -> Ints:
        return np.cumsum(self.vocabulary.frequencies) // _RUN_TOKENS

    def _arguments(self, run: int) -> list[list[Ints]]:
        """The columns for a run of predicates, in sorted pieces. One word costs as much."""
        start, stop = np.searchsorted(self._runs, [run, run + 1]).tolist()
        rows = self._reader("arguments").between(start, stop - 1)
        return [list(map(to_numpy, piece.columns)) for piece in rows.to_batches()]

    def _vector(self, word: int) -> Floats:
        return _frozen(matrix(self._reader("vectors").between(word, word)["vector"])[0].copy())

    def _vectors_of(self, words: Ints) -> Floats:
        ids, vectors = self._all_vectors
        return vectors[np.searchsorted(ids, words)]

    @cached_property
    def _all_vectors(self) -> tuple[Ints, Floats]:
        table = self._reader("vectors").all()
        return to_numpy(table["word"]), matrix(table["vector"])

    @cached_property
    def _frame(self) -> tuple[Ints, Floats]:
        table = self._reader("projection").all()
        return to_numpy(table["marginal"]), matrix(table["factors"])

    @cached_property
    def _context_sums(self) -> ContextSums:
        return ContextSums.read(self._root, self._snapshot, self.vocabulary.targets)

    def _triangle(
        self, word: int, kind: Literal["context", "correlation", "gram", "hyponym"]
    ) -> Floats:
        if kind == "context":
            return self._context_triangle(word)
        if kind == "hyponym":
            return densities.pack(self._covered(word))
        first, second, counts = self.triples(word)
        triples = self.counts.ranks(first), self.counts.ranks(second), counts
        pairs = self._cached_pairs(word)
        return densities.pack(densities.correlation(pairs, triples, kind, self._frame[1]))

    def _context_triangle(self, word: int) -> Floats:
        stored = self._reader("densities").between(word, word)["triangle"]
        if len(stored):
            return matrix(stored)[0]
        with self._reading_contexts:  # From Python 3.12, each thread would read a copy.
            sums = self._context_sums
        return densities.pack(sums.of(word))

    def _covered(self, word: int) -> Floats:
        """The mixture of a word, its hyponyms if it is a noun, and its nouns if a predicate."""
        patterns, hyponyms, _ = self.counts.of("patterns", word)
        nouns = self.counts.arguments(word)[1]
        members = np.unique(np.concatenate([[word], hyponyms[np.isin(patterns, HYPONYMY)], nouns]))
        vectors = unit(self._vectors_of(members[self.vocabulary.targets[members]]))
        return vectors.T @ vectors


def _frozen(array: Floats) -> Floats:
    """Cached arrays are shared, so no caller may write to one."""
    array.flags.writeable = False
    return array
