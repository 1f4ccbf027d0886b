"""How well scores agree with labels and ratings.

A weight says how many times a pair counts. Weights may have a row for each resample: the result
then has a value for each row. An undefined value is NaN.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ccds_spark._util.arrays import Bools, Floats, Ints

# Results are `Any`: a float for one set of weights, and an array for several.


class Ranking:
    """Scores and their labels, sorted once for any number of weights."""

    def __init__(self, scores: ArrayLike, labels: ArrayLike) -> None:
        values, positive = -np.asarray(scores, float), np.asarray(labels, bool)
        order = np.argsort(values)
        self._positives, self._negatives = order[positive[order]], order[~positive[order]]
        cuts, negatives = values[self._positives], values[self._negatives]
        # For each positive, how many pairs score higher, or at least as high.
        self._negatives_above = negatives.searchsorted(cuts, "left")
        self._negatives_taken = negatives.searchsorted(cuts, "right")
        self._positives_taken = cuts.searchsorted(cuts, "right")

    def auc(self, weights: ArrayLike | None = None) -> Any:
        positives, negatives = self._weigh(weights)
        totals = _cumulate(negatives)
        ahead = totals.take(self._negatives_above, -1) + totals.take(self._negatives_taken, -1)
        contests = positives.sum(-1) * totals[..., -1]
        return _ratio(contests - np.vecdot(positives, ahead) / 2, contests)

    def average_precision(self, weights: ArrayLike | None = None) -> Any:
        positives, negatives = self._weigh(weights)
        hits = _cumulate(positives).take(self._positives_taken, -1)
        taken = hits + _cumulate(negatives).take(self._negatives_taken, -1)
        precision = hits / np.maximum(taken, np.finfo(float).tiny)
        return _ratio(np.vecdot(positives, precision), positives.sum(-1))

    def _weigh(self, weights: ArrayLike | None) -> tuple[Floats, Floats]:
        counts = _counts(weights, len(self._positives) + len(self._negatives))
        return counts.take(self._positives, -1), counts.take(self._negatives, -1)


class Ranks:
    """Values, sorted once for any number of weights."""

    def __init__(self, values: ArrayLike) -> None:
        values = np.asarray(values)
        self._order = np.argsort(values)
        self._below, self._up_to = (
            values[self._order].searchsorted(values, side) for side in ("left", "right")
        )

    def correlation(self, other: "Ranks", weights: ArrayLike | None = None) -> Any:
        counts = _counts(weights, len(self._order))
        x, y = self.centred(counts), other.centred(counts)
        weighted = counts * x
        spread = np.sqrt(np.vecdot(weighted, x) * np.vecdot(counts * y, y))
        return _ratio(np.vecdot(weighted, y), spread)

    def centred(self, counts: Floats) -> Floats:
        """For each value, the weight below it less the weight above it."""
        totals = _cumulate(counts.take(self._order, -1))
        return totals.take(self._below, -1) + totals.take(self._up_to, -1) - totals[..., -1:]


def auc(scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """The chance that a positive outscores a negative, with a tie counted as half.

    >>> float(auc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]))
    0.875
    """
    return Ranking(scores, labels).auc(weights)


def average_precision(
    scores: ArrayLike, labels: ArrayLike, weights: ArrayLike | None = None
) -> Any:
    """The mean, over the positives, of the precision among the pairs that score at least as high.

    >>> float(average_precision([4, 3, 2, 1], [True, False, False, True]))
    0.75
    """
    return Ranking(scores, labels).average_precision(weights)


def mean_average_precision(
    scores: Floats, labels: Bools, queries: Ints, weights: ArrayLike | None = None
) -> Any:
    """The mean of each query's average precision. A query weighs as much as its heaviest pair.

    >>> labels = np.array([True, False, False, True])
    >>> float(mean_average_precision(np.array([4, 3, 2, 1]), labels, np.array([0, 0, 1, 1])))
    0.75
    """
    counts = _counts(weights, len(scores))
    order = np.argsort(queries, kind="stable")
    total, weight = np.zeros((2, *counts.shape[:-1]))
    for rows in np.split(order, np.flatnonzero(np.diff(queries[order])) + 1):
        precision = average_precision(scores[rows], labels[rows], counts[..., rows])
        own = np.where(np.isnan(precision), 0, counts[..., rows].max(-1))
        total, weight = total + own * np.nan_to_num(precision), weight + own
    return _ratio(total, weight)


def mean(values: Floats, weights: ArrayLike | None = None) -> Any:
    counts = _counts(weights, len(values))
    return _ratio(counts @ values, counts.sum(-1))


def spearman(scores: ArrayLike, ratings: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """The correlation of ranks. Tied values share their mean rank.

    >>> float(spearman([1, 2, 3, 4], [10, 30, 20, 40]))
    0.8
    """
    return Ranks(scores).correlation(Ranks(ratings), weights)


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
    return Confusion(*outcomes @ _counts(weights, len(said)).T)


def weighted_f1(classes: Iterable[tuple[Bools, Bools]], weights: ArrayLike | None = None) -> Any:
    """The mean F1 of some classes, weighted by their sizes. Each is (decisions, labels)."""
    outcomes = [confusion(decisions, labels, weights) for decisions, labels in classes]
    sizes = np.array([each.hits + each.misses for each in outcomes])
    f1s = np.nan_to_num([each.f1 for each in outcomes])
    return _ratio((sizes * f1s).sum(0), sizes.sum(0))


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


def _counts(weights: ArrayLike | None, size: int) -> Floats:
    return np.ones(size) if weights is None else np.asarray(weights, float)


def _cumulate(counts: Floats) -> Floats:
    """The weight of the first 0, 1, 2, … pairs."""
    totals = np.empty((*counts.shape[:-1], counts.shape[-1] + 1))
    totals[..., 0] = 0
    np.cumsum(counts, axis=-1, out=totals[..., 1:])
    return totals


def _ratio(top: Floats, bottom: Floats) -> Any:
    with np.errstate(invalid="ignore", divide="ignore"):
        return top / bottom
