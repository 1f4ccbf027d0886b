"""From pair counts to association weights."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.algebra.sparse import normalised, with_values

if TYPE_CHECKING:
    from scipy.sparse import csr_array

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


def ppmi(counts: "csr_array", smoothing: float = 1.0) -> "csr_array":
    """Positive PMI. `smoothing` below 1 flattens the columns' totals (Levy et al. 2015).

    The result has the entries of `counts`, in the same order, though some are now zero.
    """
    columns = np.bincount(counts.indices, counts.data, counts.shape[1]) ** smoothing
    shares = (columns / (columns.sum() or 1)).astype(np.float32)
    ratio = normalised(counts).data / shares[counts.indices]
    return with_values(counts, _ppmi(ratio))


def salience(counts: "csr_array") -> "csr_array":
    """PPMI · ln(1 + count), which trusts a link more for being seen again."""
    return with_values(counts, ppmi(counts).data * np.log1p(counts.data))
