"""Each word as an operator between 0 and I, which mixes what the word covers.

They take under a millisecond to derive from the profiles, so the store keeps none.
"""

from functools import cached_property, lru_cache

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.algebra.operators import saturated
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.relations.profiles import Profiles, unit
from ccds_spark.syntax.words import TAGS

DIMENSIONS = 96
_FIT_WORDS = 12_000  # the commonest, whose principal components are the space
_SHARED = 0.45  # a coordinate that all words have, so that opposed vectors do not pass for alike

# The weights below were chosen by hand, on the development sets of docs/density.md.
_USUAL_COUNT = 3000
_USUAL_SALIENCE = 10
_PASSED_UP = 6  # A noun also takes the members of so many of its members.

_REMEMBERED = 1024

Evidence = list[tuple[Floats, Floats]]
"""Groups of unit vectors, and their weights."""


class WordOperators:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._cached = lru_cache(_REMEMBERED)(self._operator)

    def of(self, word: str) -> Floats:
        """A word's or a compound's operator, which must not be written to."""
        row = self._profiles.find(word)
        if row is None:
            raise Unscorable(Cause.NO_PROFILE, word=word, seen=self._profiles.frequency(word))
        return self._cached(row)

    def _operator(self, row: int) -> Floats:
        is_noun = TAGS[self._profiles.column("tag")[row]] in ("NOUN", "PROPN")
        evidence = (self._of_noun if is_noun else self._of_predicate)(row, self._frequency(row))
        vectors, weights = (np.concatenate(x, dtype=float) for x in zip(*evidence, strict=True))
        operator = saturated((vectors.T * weights) @ vectors)
        operator.flags.writeable = False
        return operator

    def _of_noun(self, row: int, frequency: Floats) -> Evidence:
        own = self._vectors(np.array([row]))
        rows, members, weights = self._hyponyms(row, own[0])
        evidence = [(own, 1.2 * frequency**0.15), (members, weights)]
        for place in np.argsort(-weights)[:_PASSED_UP]:
            _, below, trust = self._hyponyms(rows[place], members[place])
            evidence.append((below, min(weights[place], 1) / 2 * trust * (below @ own[0]).clip(0)))
        return evidence

    def _of_predicate(self, row: int, frequency: Floats) -> Evidence:
        """Patterns say little of verbs and adjectives. Frequency is the best sign of breadth."""
        weight = 0.1 * frequency**0.4
        _, nouns, salience = self._profiles.lists("hyponyms").of(np.array([row]))
        return [
            (self._vectors(np.array([row])), weight),
            (self._vectors(nouns), 0.002 * weight * salience / _USUAL_SALIENCE),
        ]

    def _hyponyms(self, row: int, own: Floats) -> tuple[Ints, Floats, Floats]:
        """Their rows, vectors and weights. Those of a noun that names no category are noise."""
        _, rows, salience = self._profiles.lists("hyponyms").of(np.array([row]))
        members = self._vectors(rows)
        as_category = (self._profiles.column("as_category")[row] + 0.5) / 4
        generality = 0.6 * as_category**1.5 / self._frequency(row) ** 0.3
        return rows, members, generality * salience / _USUAL_SALIENCE * (members @ own).clip(0)

    def _frequency(self, row: int) -> Floats:
        return self._profiles.column("count")[[row]].clip(1) / _USUAL_COUNT

    def _vectors(self, rows: Ints) -> Floats:
        mean, components = self._space
        reduced = unit((self._profiles.vectors("meaning", rows) - mean) @ components)
        return unit(np.column_stack([reduced, np.full(len(rows), _SHARED, np.float32)]))

    @cached_property
    def _space(self) -> tuple[Floats, Floats]:
        common = np.flatnonzero(self._profiles.column("tag") != TAGS.index("PROPN"))[:_FIT_WORDS]
        vectors = self._profiles.vectors("meaning", common)
        mean = vectors.sum(axis=0) / max(len(vectors), 1)
        centred = vectors - mean
        _, components = np.linalg.eigh(centred.T @ centred)
        return mean, np.ascontiguousarray(components[:, :-DIMENSIONS:-1])
