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
_SHARED = 0.3  # a coordinate that all words have, so that opposed vectors do not pass for alike
_WHITEN = 0.25

_OWN = 1.5
_OF = 0.15
_VOWN = 0.1
_VOF = 0.4
_GAIN = 1.0
_GEN = 1.5
_UP = 0.5
_ARG = 0.002
_BY = 0.0
_PASSED_UP = 6  # A noun also takes the members of so many of its members.
_REMEMBERED = 1024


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

    def vectors(self, rows: Ints) -> Floats:
        """Unit vectors in the operators' space, for some rows of the profiles."""
        mean, components = self._space
        reduced = unit((self._profiles.vectors("meaning", rows) - mean) @ components)
        return unit(np.column_stack([reduced, np.full(len(rows), _SHARED, np.float32)]))

    def _operator(self, row: int) -> Floats:
        own = self.vectors(np.array([row]))[0]
        frequency = float(self._profiles.column("count")[row]) / 3000
        rows, members, weights = self._members(row, own)
        if TAGS[self._profiles.column("tag")[row]] in ("NOUN", "PROPN"):
            parts = [(own[None], np.array([_OWN * frequency**_OF])), (members, weights)]
            for place in np.argsort(-weights)[:_PASSED_UP]:
                _, below, trust = self._members(rows[place], members[place])
                parts.append((below, _UP * min(weights[place], 1) * trust * (below @ own).clip(0)))
        else:
            parts = [(own[None], np.array([_VOWN * frequency**_VOF]))]
            _, rows, salience = self._profiles.lists("hyponyms").of(np.array([row]))
            parts.append((self.vectors(rows), _ARG * _VOWN * frequency**_VOF * salience / 10))
            if _BY:
                rows, counts = self._profiles.linked_to(row, "by")
                ways = self.vectors(rows)
                parts.append((ways, _BY * np.log1p(counts) * (ways @ own).clip(0) ** 2))
        vectors, weights = (np.concatenate(each, dtype=float) for each in zip(*parts, strict=True))
        operator = saturated((vectors.T * weights) @ vectors)
        operator.flags.writeable = False
        return operator

    def _members(self, row: int, own: Floats) -> tuple[Ints, Floats, Floats]:
        _, rows, salience = self._profiles.lists("hyponyms").of(np.array([row]))
        members = self.vectors(rows)
        generality = ((self._profiles.column("as_category")[row] + 0.5) / 4) ** _GEN
        return rows, members, _GAIN * generality * salience / 10 * (members @ own).clip(0)

    @cached_property
    def _space(self) -> tuple[Floats, Floats]:
        common = np.flatnonzero(self._profiles.column("tag") != TAGS.index("PROPN"))[:_FIT_WORDS]
        vectors = self._profiles.vectors("meaning", common)
        mean = vectors.sum(axis=0) / max(len(vectors), 1)
        centred = vectors - mean
        values, components = np.linalg.eigh(centred.T @ centred)
        components = components / (values.clip(0) + 1) ** (_WHITEN / 2)
        return mean, components[:, :-DIMENSIONS:-1]
