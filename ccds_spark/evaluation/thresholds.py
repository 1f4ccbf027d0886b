"""From scores to decisions. A pair is said to entail when its score is at least the threshold."""

from collections.abc import Callable

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints

FOLDS = 10


def best_threshold(scores: Floats, labels: Bools) -> float:
    """The threshold of greatest informedness on these pairs; the highest, if several tie.

    It lies midway between two scores, or at the lowest score if every pair is accepted.

    >>> best_threshold(np.array([1.0, 2.0, 4.0, 5.0]), np.array([False, False, True, True]))
    3.0
    """
    cuts = np.unique(scores)[::-1]
    positives, negatives = np.sort(scores[labels]), np.sort(scores[~labels])
    # Informedness times both class sizes: integers, so that ties are exact.
    gain = negatives.searchsorted(cuts) * len(positives)
    gain -= positives.searchsorted(cuts) * len(negatives)
    return _below(cuts, int(gain.argmax()))


def most_accurate_threshold(scores: Floats, gains: Ints) -> float:
    """The threshold that decides most pairs rightly. It is infinite if none should be accepted.

    A pair's gain is 1 if yes is right, -1 if no is right, and 0 if neither is.

    >>> most_accurate_threshold(np.array([1.0, 2.0, 4.0, 5.0]), np.array([-1, 1, -1, 1]))
    4.5
    """
    cuts, places = np.unique(scores, return_inverse=True)
    total = np.bincount(places, gains)[::-1].cumsum()
    if total.max() <= 0:
        return np.inf
    best = int(total.argmax())
    return -np.inf if best == len(cuts) - 1 else _below(cuts[::-1], best)


def _below(cuts: Floats, best: int) -> float:
    accepted, rejected = float(cuts[best]), float(cuts[min(best + 1, len(cuts) - 1)])
    middle = (accepted + rejected) / 2
    return middle if middle > rejected else accepted


def held_out_decisions(
    scores: Floats,
    labels: np.ndarray,
    groups: Ints,
    seed: int,
    choose: Callable[..., float] = best_threshold,
) -> Bools:
    """Decide each fold of pairs with the threshold that `choose` takes from the other folds.

    The pairs of one group share a fold. There must be at least two groups.
    """
    distinct, members = np.unique(groups, return_inverse=True)
    folds = (np.random.default_rng(seed).permutation(len(distinct)) % FOLDS)[members]
    decisions = np.zeros(len(scores), bool)
    for fold in np.unique(folds):
        held = folds == fold
        decisions[held] = scores[held] >= choose(scores[~held], labels[~held])
    return decisions
