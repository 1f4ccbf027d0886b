"""Seeded intervals and paired tests, by resampling groups of pairs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints

CONFIDENCE = 0.95
MIN_GROUPS = 5  # Fewer agree by chance so often that an interval or a p-value would mislead.
_BLOCK = 1 << 18  # Weights made at a time: few enough to stay in the processor's cache.

Statistic: TypeAlias = Callable[[Floats], Floats]
"""From weights with a row for each resample, to values whose last axis is the resamples."""


class Interval(NamedTuple):
    low: float
    high: float


def reversal_groups(premises: Sequence[str], hypotheses: Sequence[str]) -> Ints:
    """A number for each pair, shared with its reversal and its repeats.

    >>> reversal_groups(["dog", "cat", "animal"], ["animal", "animal", "dog"]).tolist()
    [0, 1, 0]
    """
    numbers: dict[frozenset[str], int] = {}
    pairs = zip(premises, hypotheses, strict=True)
    keys = (frozenset(" ".join(side.lower().split()) for side in pair) for pair in pairs)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def resample(statistic: Statistic, groups: Ints, resamples: int, seed: int) -> Floats:
    """A statistic's values when whole groups are drawn with replacement; none for too few."""
    distinct, members = np.unique(groups, return_inverse=True)
    size = len(distinct)
    if size < MIN_GROUPS:
        return statistic(np.ones((1, len(groups))))[..., :0]
    random = np.random.default_rng(seed)
    step = max(1, _BLOCK // len(groups))
    values = []
    for start in range(0, resamples, step):
        draws = random.integers(size, size=(min(step, resamples - start), size))
        counts = np.array([np.bincount(row, minlength=size) for row in draws], float)
        values.append(statistic(counts.take(members, axis=1)))
    return np.concatenate(values, axis=-1)


def interval(values: Floats) -> Interval:
    """The central range of resampled values, leaving out those that are undefined."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        return Interval(np.nan, np.nan)
    tail = (1 - CONFIDENCE) / 2
    return Interval(*np.quantile(defined, [tail, 1 - tail]).tolist())


def p_value(differences: Floats) -> float:
    """The two-sided p-value for "no difference", from resampled differences of two models."""
    defined = differences[~np.isnan(differences)]
    if not len(defined):
        return np.nan
    beyond = min(int((defined <= 0).sum()), int((defined >= 0).sum()))
    return min(1.0, 2 * (beyond + 1) / (len(defined) + 1))
