"""The default scorer's weights, and the formula that takes word pairs to a probability."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import numpy as np

from ccds_spark.arrays import Floats, Ints

GATES = ("relatedness", "direction")
"""A word entails another if it passes both: the two are related, and the other is more general."""

Gates: TypeAlias = dict[str, dict[str, float]]
"""For each gate, the weight of each feature in its log odds."""


@dataclass(frozen=True)
class Weights:
    classes: dict[str, Gates]  # for nouns, and for predicates: verbs, adjectives and adverbs
    pooling: float  # how far a word's direction leans on that of the phrase's other words
    slope: float  # These three calibrate the log odds.
    intercept: float
    length: float

    def probability(
        self, relatedness: Floats, direction: Floats, owners: Ints, size: int
    ) -> Floats:
        """For each of `size` alignments, given the log odds of their steps. No steps gives 1."""
        steps = np.bincount(owners, minlength=size)
        odds = conjunction(relatedness, pooled(direction, owners, self.pooling), owners, size)
        odds = self.slope * odds + self.intercept + self.length * np.log(np.maximum(steps, 1))
        return np.where(steps, sigmoid(odds), 1.0)


def pooled(direction: Floats, owners: Ints, pooling: float) -> Floats:
    """Each step's direction, plus a multiple of the others' in its alignment."""
    return direction + pooling * (np.bincount(owners, direction)[owners] - direction)


def conjunction(relatedness: Floats, direction: Floats, owners: Ints, size: int) -> Floats:
    """The log odds that every step of an alignment passes both gates."""
    surprise = np.logaddexp(0, -relatedness) + np.logaddexp(0, -direction)
    total = np.bincount(owners, surprise, size) + 1e-12
    return -total - np.log(-np.expm1(-total))


def sigmoid(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))


@cache
def shipped() -> Weights:
    text = files(__package__).joinpath("weights.toml").read_text(encoding="utf-8")
    return Weights(**tomllib.loads(text))
