"""How well scores agree with labels and ratings.

A weight says how many times a pair counts. Weights may have a row for each resample: the result
then has a value for each row, at the cost of one sort. An undefined value is NaN.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ccds_spark._util.arrays import Bools, Floats, Ints

# Inside this module weights have a row for each pair, so that selecting pairs copies whole rows.
# Results are `Any`: a float for one set of weights, and an array for several.


def auc(scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """The chance that a positive outscores a negative, with a tie counted as half.

    >>> float(auc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]))
    0.875
    """
    values, positive = np.asarray(scores), np.asarray(labels, bool)
    counts = _by_pair(weights, len(values))
    positives, negatives = counts[positive], counts[~positive]
    beaten = _midranks(values[~positive], negatives, values[positive])
    return _ratio(_dot(positives, beaten), positives.sum(0) * negatives.sum(0))


def average_precision(
    scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None
) -> Any:
    """The mean, over the positives, of the precision among the pairs that score at least as high.

    >>> float(average_precision([4, 3, 2, 1], [True, False, False, True]))
    0.75
    """
    values, positive = -np.asarray(scores, float), np.asarray(labels, bool)
    counts = _by_pair(weights, len(values))
    cuts, positives = values[positive], counts[positive]
    hits = _weight_up_to(cuts, positives, cuts)
    taken = _weight_up_to(values, counts, cuts)
    precision = np.divide(hits, taken, out=hits, where=taken > 0)
    return _ratio(_dot(positives, precision), positives.sum(0))


def mean_average_precision(
    scores: Floats, labels: Bools, queries: Ints, weights: ArrayLike | None = None
) -> Any:
    """The mean of each query's average precision. A query weighs as much as its heaviest pair.

    >>> labels = np.array([True, False, False, True])
    >>> float(mean_average_precision(np.array([4, 3, 2, 1]), labels, np.array([0, 0, 1, 1])))
    0.75
    """
    counts = _by_pair(weights, len(scores))
    order = np.argsort(queries, kind="stable")
    total, weight = np.zeros((2, *counts.shape[1:]))
    for rows in np.split(order, np.flatnonzero(np.diff(queries[order])) + 1):
        precision = average_precision(scores[rows], labels[rows], counts[rows].T)
        own = np.where(np.isnan(precision), 0, counts[rows].max(0))
        total, weight = total + own * np.nan_to_num(precision), weight + own
    return _ratio(total, weight)


def mean(values: Floats, weights: ArrayLike | None = None) -> Any:
    counts = _by_pair(weights, len(values))
    return _ratio(values @ counts, counts.sum(0))


def spearman(scores: ArrayLike, ratings: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """The correlation of ranks. Tied values share their mean rank.

    >>> float(spearman([1, 2, 3, 4], [10, 30, 20, 40]))
    0.8
    """
    sides = np.asarray(scores), np.asarray(ratings)
    counts = _by_pair(weights, len(sides[0]))
    middle = counts.sum(0) / 2
    x, y = (_midranks(side, counts, side) - middle for side in sides)
    weighted = counts * x
    return _ratio(_dot(weighted, y), np.sqrt(_dot(weighted, x) * _dot(counts * y, y)))


class Confusion(NamedTuple):
    """The weight of each outcome of yes-or-no decisions."""

    hits: Floats
    misses: Floats
    false_alarms: Floats
    rejections: Floats

    @property
    def precision(self) -> Any:
        return _ratio(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> Any:
        return _ratio(self.hits, self.hits + self.misses)

    @property
    def informedness(self) -> Any:
        """The true positive rate, less the false positive rate."""
        return self.recall - _ratio(self.false_alarms, self.false_alarms + self.rejections)

    @property
    def f1(self) -> Any:
        return _ratio(2 * self.hits, 2 * self.hits + self.misses + self.false_alarms)

    @property
    def accuracy(self) -> Any:
        right = self.hits + self.rejections
        return _ratio(right, right + self.misses + self.false_alarms)


def confusion(
    decisions: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None
) -> Confusion:
    """Compare decisions with labels.

    >>> float(confusion([True, True, True, False], [True, True, False, False]).informedness)
    0.5
    """
    said, true = np.asarray(decisions, bool), np.asarray(labels, bool)
    outcomes = np.array([said & true, ~said & true, said & ~true, ~said & ~true], float)
    return Confusion(*outcomes @ _by_pair(weights, len(said)))


def weighted_f1(classes: Iterable[tuple[Bools, Bools]], weights: ArrayLike | None = None) -> Any:
    """The mean F1 of some classes, weighted by their sizes. Each is (decisions, labels)."""
    outcomes = [confusion(decisions, labels, weights) for decisions, labels in classes]
    sizes = np.array([each.hits + each.misses for each in outcomes])
    return _ratio(_dot(sizes, np.nan_to_num([each.f1 for each in outcomes])), sizes.sum(0))


def rater_agreement(raters: Floats) -> float:
    """The mean, over raters, of Spearman's ρ between one rater and the mean of the others.

    There is a row for each pair and a column for each rater, with NaN where no score was given.
    """
    given = ~np.isnan(raters)
    totals, others = np.nansum(raters, axis=1), given.sum(axis=1) - 1
    correlations = []
    for own, rated in zip(raters.T, given.T, strict=True):
        shared = rated & (others > 0)
        rest = (totals - own)[shared] / others[shared]
        correlations.append(spearman(own[shared], rest))
    defined = [value for value in correlations if not np.isnan(value)]
    return float(np.mean(defined)) if defined else np.nan


def _by_pair(weights: ArrayLike | None, size: int) -> Floats:
    return np.ones(size) if weights is None else np.asarray(weights, float).T


def _cumulate(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The values in order, and the weight of the first 0, 1, 2, … of them."""
    order = np.argsort(values)
    totals = np.zeros((len(values) + 1, *counts.shape[1:]))
    np.cumsum(counts[order], axis=0, out=totals[1:])
    return values[order], totals


def _weight_up_to(values: Floats, counts: Floats, cuts: Floats) -> Floats:
    ordered, totals = _cumulate(values, counts)
    return totals[ordered.searchsorted(cuts, "right")]


def _midranks(values: Floats, counts: Floats, cuts: Floats) -> Floats:
    """The weight of the values below each cut, and half that of the values equal to it."""
    ordered, totals = _cumulate(values, counts)
    ranks = totals[ordered.searchsorted(cuts, "left")]
    ranks += totals[ordered.searchsorted(cuts, "right")]
    ranks /= 2
    return ranks


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("i...,i...->...", a, b)


def _ratio(top: Floats, bottom: Floats) -> Any:
    with np.errstate(invalid="ignore", divide="ignore"):
        return top / bottom
