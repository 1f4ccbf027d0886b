"""The evidence that a word x entails a word y, for many pairs of words at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.relations.profiles import Links, Profiles

SHARPNESS = 12
"""A neighbour counts for exp(SHARPNESS · cosine): some three times more for each 0.1."""

_BLOCK = 256  # pairs at a time


class WordPairs:
    """Words are rows of the profiles."""

    def __init__(self, profiles: Profiles, x: Ints, y: Ints) -> None:
        self.profiles, self.x, self.y = profiles, x, y

    def reverse(self) -> "WordPairs":
        return WordPairs(self.profiles, self.y, self.x)

    def cosine(self, x_space: str, y_space: str) -> Floats:
        vectors = self.profiles.vectors
        return np.vecdot(vectors(x_space, self.x), vectors(y_space, self.y))

    def matches(self) -> Floats:
        return np.log1p(self.profiles.links("hyponyms").between(self.y, self.x))

    def low_rank(self) -> Floats:
        """The smoothed PPMI, with x at unit length so that a rare x is at no disadvantage."""
        breadth = self.profiles.trait("breadth")[self.y]
        return np.sqrt(self.cosine("below", "above").clip(0) * breadth)

    def overlap(self, x_table: str, y_table: str) -> Floats:
        """The mean weight that y gives to the words which x is linked to, as a square root."""
        from_x, from_y = self.profiles.links(x_table), self.profiles.links(y_table)
        owners, others, weights = from_x.rows(self.x)
        shared = np.bincount(owners, weights * from_y.between(self.y[owners], others), len(self.x))
        return np.sqrt(shared / np.maximum(np.bincount(owners, weights, len(self.x)), 1e-9))

    @cached_property
    def crowding(self) -> Floats:
        """The log of the mean weight that a noun has as x's neighbour."""
        landmarks, meanings = self.profiles.landmarks
        words, at = np.unique(self.x, return_inverse=True)
        weights = np.exp(SHARPNESS * (self.profiles.meanings(words) @ meanings.T))
        weights[words[:, None] == landmarks] = 0
        return np.log((1 + weights.sum(axis=1)) / (1 + len(landmarks)))[at]

    def neighbours(self) -> Floats:
        """How much of x's neighbourhood lies among y's hyponyms, leaving out x itself."""
        members = self.profiles.links("members")
        starts = range(0, len(self.x), _BLOCK)
        near = np.concatenate([self._near(members, slice(i, i + _BLOCK)) for i in starts])
        # The logarithm sets in once the hyponyms weigh a tenth as much as the landmarks do.
        tenth = np.exp(self.crowding) * max(len(self.profiles.landmarks[0]), 1) / 10
        return np.log1p(near / tenth)

    def _near(self, members: Links, block: slice) -> Floats:
        x = self.x[block]
        owners, others, weights = members.rows(self.y[block])
        words, at = np.unique(others, return_inverse=True)
        # One dense product is quicker than gathering two vectors for each entry that is needed.
        cosines = (self.profiles.meanings(x) @ self.profiles.meanings(words).T)[owners, at]
        terms = weights * np.exp(SHARPNESS * cosines) * (others != x[owners])
        return np.bincount(owners, terms, len(x)).astype(np.float64)


class Feature(NamedTuple):
    description: str
    of: Callable[[WordPairs], Floats]


def _lead(description: str, of: Callable[[WordPairs], Floats]) -> Feature:
    return Feature(f"{description}, net", lambda pairs: of(pairs) - of(pairs.reverse()))


def _trait(trait: str, word: Literal["x", "y"], description: str) -> Feature:
    return Feature(description, lambda pairs: pairs.profiles.trait(trait)[getattr(pairs, word)])


def _gain(trait: str, description: str) -> Feature:
    return _lead(*_trait(trait, "y", f"y's {description}"))


FEATURES: dict[str, Feature] = {
    "bias": Feature("always 1", lambda pairs: np.ones(len(pairs.x))),
    # Similarity
    "topic": Feature("cosine of window contexts", lambda p: p.cosine("topic", "topic")),
    "syntax": Feature("cosine of grammatical contexts", lambda p: p.cosine("syntax", "syntax")),
    "syntax_squared": Feature("its square", lambda p: p.cosine("syntax", "syntax") ** 2),
    "conjuncts": Feature(
        "y's conjuncts are x's too", lambda p: p.reverse().overlap("coordinates", "coordinates")
    ),
    "x_crowding": Feature("x is close to many nouns", lambda p: p.crowding),
    "y_crowding": Feature("y is close to many nouns", lambda p: p.reverse().crowding),
    # Patterns, as matched and as smoothed
    "matches": Feature(
        "patterns link them, either way", lambda p: p.matches() + p.reverse().matches()
    ),
    "match_lead": _lead("patterns say that x is a y", WordPairs.matches),
    "low_rank_cosine": Feature("x's hypernyms are like y", lambda p: p.cosine("below", "above")),
    "low_rank": _lead("the low-rank pattern score", WordPairs.low_rank),
    "siblings": _lead("x's conjuncts are ys", lambda p: p.overlap("coordinates", "associations")),
    "neighbours": Feature("words like x are ys", WordPairs.neighbours),
    "inclusion": _lead(
        "x's hyponyms or arguments are y's", lambda p: p.overlap("members", "members")
    ),
    # Generality
    "frequency": _gain("frequency", "frequency"),
    "specificity": _gain("specificity", "divergence from the average context"),
    "breadth": _gain("breadth", "length in the low-rank pattern space"),
    "as_category": _gain("as_category", "uses as the Y of 'Y such as X'"),
    "as_head": _gain("as_head", "compounds as the head"),
    "as_modifier": _gain("as_modifier", "compounds as the modifier"),
    "after_of": _gain("after_of", "nouns that it follows with 'of'"),
    "subjects": _gain("subjects", "subject links"),
    "objects": _gain("objects", "object links"),
    "as_end": _gain("as_end", "verbs that it is done by"),
    "as_means": _gain("as_means", "verbs that are done by it"),
    "x_as_example": _trait("as_example", "x", "x's uses as the X of 'Y such as X'"),
    "y_as_example": _trait("as_example", "y", "y's uses as the X of 'Y such as X'"),
    "y_after_of": _trait("after_of", "y", "the nouns that y follows with 'of'"),
    "x_name": _trait("name", "x", "x is a proper noun"),
    "y_name": _trait("name", "y", "y is a proper noun"),
}
"""Counts enter as ln(1 + count). A net feature is its value less that for the pair reversed."""
