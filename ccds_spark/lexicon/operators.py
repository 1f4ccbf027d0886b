"""Each word as an operator between 0 and I, which mixes what the word covers.

They take under a millisecond to derive from the profiles, so the store keeps none.
"""

from functools import cached_property, lru_cache

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.algebra.operators import saturated
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.relations.profiles import TOPIC, Profiles, unit
from ccds_spark.syntax.words import TAGS

DIMENSIONS = 96
_FIT_WORDS = 12_000  # the commonest, whose principal components are the space

# The weights below were chosen on the development sets of docs/density.md.
_SYNTAX = 2.5  # A word's grammatical contexts say more of its kind than its topic does.
_KINDS = 0.6  # For a noun, so do the categories that it is said to fall under.
_SHARED_BY_NOUNS, _SHARED_BY_OTHERS = 0.45, 0.25
"""A coordinate that all words have, so that opposed vectors do not pass for alike."""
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
        evidence = (self._of_noun if self._nouns[row] else self._of_predicate)(row)
        vectors, weights = (np.concatenate(x, dtype=float) for x in zip(*evidence, strict=True))
        operator = saturated((vectors.T * weights) @ vectors)
        operator.flags.writeable = False
        return operator

    def _of_noun(self, row: int) -> Evidence:
        own = self._vectors(np.array([row]))
        rows, members, weights = self._hyponyms(row, own[0])
        evidence = [(own, 0.5 * self._frequency(row) ** 0.25), (members, weights)]
        for place in np.argsort(-weights)[:_PASSED_UP]:
            _, below, trust = self._hyponyms(rows[place], members[place])
            evidence.append((below, min(weights[place], 1) / 2 * trust * (below @ own[0]).clip(0)))
        return evidence

    def _of_predicate(self, row: int) -> Evidence:
        """Patterns say little of verbs and adjectives. A broad one is common and unspecific."""
        weight = 0.33 * self._frequency(row) ** 0.15 * self._vagueness(row) ** 0.8
        _, nouns, salience = self._profiles.lists("hyponyms").of(np.array([row]))
        return [
            (self._vectors(np.array([row])), weight),
            (self._vectors(nouns), 0.005 * weight * salience / _USUAL_SALIENCE),
        ]

    def _hyponyms(self, row: int, own: Floats) -> tuple[Ints, Floats, Floats]:
        """Their rows, vectors and weights. Those of a noun that names no category are noise."""
        _, rows, salience = self._profiles.lists("hyponyms").of(np.array([row]))
        members = self._vectors(rows)
        weights = self._generality(row) * salience / _USUAL_SALIENCE * (members @ own).clip(0)
        return rows, members, weights

    def _generality(self, row: int) -> Floats:
        """It is high if a noun names categories, and if nouns like it are seldom their examples."""
        column = self._profiles.column
        own = (column("as_category")[row] + 0.5) / 4
        alike = np.exp(column("expected_as_category")[row] - column("expected_as_example")[row])
        vagueness, frequency = self._vagueness(row), self._frequency(row)
        return 0.3 * own**1.3 * alike**0.6 * vagueness**0.45 / frequency**0.3

    def _frequency(self, row: int) -> Floats:
        return self._profiles.column("count")[[row]].clip(1) / _USUAL_COUNT

    def _vagueness(self, row: int) -> Floats:
        """1 for a word whose contexts are everyone's, and nearer 0 the more they are its own."""
        return np.exp(-self._profiles.column("specificity")[[row]])

    def _vectors(self, rows: Ints) -> Floats:
        found, known = self._known
        if len(new := rows[~known[rows]]):
            mean, components = self._space
            reduced = unit((self._smoothed(new) - mean) @ components)
            shared = np.where(self._nouns[new], _SHARED_BY_NOUNS, _SHARED_BY_OTHERS)
            found[new] = unit(np.column_stack([reduced, shared]))
            known[new] = True
        return found[rows]

    def _smoothed(self, rows: Ints) -> Floats:
        """Each word's vector, moved towards those of the words that it is listed with."""
        owners, others, salience = self._profiles.lists("conjuncts").of(rows)
        weights = (owners == np.arange(len(rows))[:, None]) * salience
        weights /= weights.sum(axis=1, keepdims=True) + _USUAL_SALIENCE
        return unit(self._meanings(rows) + weights @ self._meanings(others))

    def _meanings(self, rows: Ints) -> Floats:
        vectors = self._profiles.vectors("meaning", rows)
        vectors[:, TOPIC:] *= _SYNTAX
        kinds = _KINDS * self._nouns[rows, None] * self._profiles.vectors("below", rows)
        return unit(np.hstack([unit(vectors), kinds]))

    @cached_property
    def _nouns(self) -> Bools:
        return np.isin(self._profiles.column("tag"), [TAGS.index("NOUN"), TAGS.index("PROPN")])

    @cached_property
    def _known(self) -> tuple[Floats, Bools]:
        """The vectors, and which of them have been worked out."""
        size = len(self._nouns)
        return np.zeros((size, DIMENSIONS), np.float32), np.zeros(size, bool)

    @cached_property
    def _space(self) -> tuple[Floats, Floats]:
        common = np.flatnonzero(self._profiles.column("tag") != TAGS.index("PROPN"))[:_FIT_WORDS]
        vectors = self._meanings(common)
        mean = vectors.sum(axis=0) / max(len(vectors), 1)
        centred = vectors - mean
        _, components = np.linalg.eigh(centred.T @ centred)
        return mean, np.ascontiguousarray(components[:, :-DIMENSIONS:-1])
