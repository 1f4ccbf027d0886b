"""From pair counts to association weights."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints

Weighting: TypeAlias = Literal["ratio", "log-ratio", "ppmi", "lmi"]


def _ppmi(ratio: Floats) -> Floats:
    return np.log(np.maximum(ratio, 1))


WEIGHTINGS: dict[Weighting, Callable[[Floats, Floats], Floats]] = {
    "ratio": lambda counts, ratio: ratio,
    "log-ratio": lambda counts, ratio: np.log1p(ratio),
    "ppmi": lambda counts, ratio: _ppmi(ratio),
    "lmi": lambda counts, ratio: counts * _ppmi(ratio),
}


def weigh(counts: Floats, marginals: Ints, weighting: Weighting) -> Floats:
    """Weigh rows of pair counts by ratio = P(w, c) / (P(w) P(c)).

    `marginals` has each context's total over all targets. No weight is negative.

    >>> weigh(np.array([[3.0, 1.0]]), np.array([4, 4]), "ratio")
    array([[1.5, 0.5]], dtype=float32)
    """
    counts = counts.astype(np.float32, copy=False)
    # A word or context that is never seen in a window has weight 0, whatever divides it.
    per_context = (marginals.sum() / np.maximum(marginals, 1)).astype(np.float32)
    ratio = counts * per_context
    ratio /= np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return WEIGHTINGS[weighting](counts, ratio)
