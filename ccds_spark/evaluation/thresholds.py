"""From scores to decisions. A pair is said to entail when its score is at least the threshold."""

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
    best = int(gain.argmax())
    accepted, rejected = float(cuts[best]), float(cuts[min(best + 1, len(cuts) - 1)])
    middle = (accepted + rejected) / 2
    return middle if middle > rejected else accepted


def held_out_decisions(scores: Floats, labels: Bools, groups: Ints, seed: int) -> Bools:
    """Decide each fold of pairs with the best threshold of the other folds.

    The pairs of one group share a fold. There must be at least two groups.
    """
    distinct, members = np.unique(groups, return_inverse=True)
    folds = (np.random.default_rng(seed).permutation(len(distinct)) % FOLDS)[members]
    decisions = np.zeros(len(scores), bool)
    for fold in np.unique(folds):
        held = folds == fold
        decisions[held] = scores[held] >= best_threshold(scores[~held], labels[~held])
    return decisions
