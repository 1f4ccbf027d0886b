"""The default scorer's weights, and the formula that takes word pairs to a probability."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints

GATES = ("relatedness", "direction")
"""A word entails another if it passes both: the two are related, and the other is more general."""

MAX_SUPPORT = 2.5
"""The most that the other steps can add to the log odds of the weakest, so that it has a veto."""

Gates: TypeAlias = dict[str, dict[str, float]]
"""For each gate, the weight of each feature in its log odds."""


@dataclass(frozen=True)
class Weights:
    classes: dict[str, Gates]  # for nouns, and for predicates: verbs, adjectives and adverbs
    slope: float  # These three calibrate the log odds.
    intercept: float
    length: float

    def contributions(self, word_class: str, features: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """For each gate, each feature's value times its weight."""
        return {
            gate: {name: weight * features[name] for name, weight in weights.items()}
            for gate, weights in self.classes[word_class].items()
        }

    def log_odds(self, word_class: str, features: dict[str, Floats]) -> Floats:
        """A row for each gate."""
        shares = self.contributions(word_class, features)
        return np.array([sum(shares[gate].values()) for gate in GATES])

    def probability(
        self, relatedness: Floats, direction: Floats, owners: Ints, size: int
    ) -> Floats:
        """For each of `size` alignments, given the log odds of their steps. No steps gives 1."""
        steps = np.bincount(owners, minlength=size)
        odds = self.slope * conjunction(relatedness, direction, owners, size) + self.intercept
        odds += self.length * np.log(np.maximum(steps, 1))
        alone = conjunction(relatedness, direction, np.arange(len(owners)), len(owners))
        np.minimum.at(odds, owners, self.slope * alone + self.intercept + MAX_SUPPORT)
        return np.where(steps, sigmoid(odds), 1.0)


def conjunction(relatedness: Floats, direction: Floats, owners: Ints, size: int) -> Floats:
    """The log odds that every step is related, and that together they lead to the more general.

    Direction is summed because a verb's is faint, and is better judged with its arguments'.
    """
    surprise = 1e-12 + np.bincount(owners, np.logaddexp(0, -relatedness), size)
    surprise += np.logaddexp(0, -np.bincount(owners, direction, size))
    return -surprise - np.log(-np.expm1(-surprise))


def sigmoid(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))


@cache
def shipped() -> Weights:
    text = files(__package__).joinpath("weights.toml").read_text(encoding="utf-8")
    return Weights(**tomllib.loads(text))
