"""Entropy measures on vectors, in nats.

Each function scales its inputs to sum 1 along the last axis. Other axes make a batch.

>>> cat, goldfish = np.array([0, 1, 1]), np.array([1, 1, 1])
>>> print(representativeness(kl_divergence(cat, goldfish)).round(6))
0.711508
>>> print(representativeness(kl_divergence(goldfish, cat)))
0.0
"""

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Unscorable

ALPHA = 0.99
"""Lee's weight for the α-skew divergence."""


def distribution(vector: Floats, smoothing: float = 0.0) -> Floats:
    """A vector scaled to sum 1, then mixed with a share `smoothing` of the uniform distribution."""
    vector = np.asarray(vector, dtype=np.float64)
    if (vector < 0).any():
        raise Unscorable("a vector with negative entries is not a distribution")
    total = vector.sum(axis=-1, keepdims=True)
    if not total.all():
        raise Unscorable("a zero vector is not a distribution")
    return (1 - smoothing) * (vector / total) + smoothing / vector.shape[-1]


def shannon_entropy(vector: Floats) -> Floats:
    """−Σ p ln p."""
    p = distribution(vector)
    return -np.vecdot(p, _log(p))


def kl_divergence(u: Floats, v: Floats, smoothing: float = 0.0) -> Floats:
    """Σ p (ln p − ln q). Unsmoothed, it is infinite when v is zero somewhere that u is not.

    Support needs no tolerance here: however small an entry is, it has its own exponent.
    """
    p, q = distribution(u, smoothing), distribution(v, smoothing)
    divergence = np.maximum(np.vecdot(p, _log(p) - _log(q)), 0)
    return np.where(((p > 0) & (q == 0)).any(axis=-1), np.inf, divergence)


def jensen_shannon(u: Floats, v: Floats) -> Floats:
    """The mean divergence of p and of q from their midpoint. It is symmetric and at most ln 2."""
    middle = distribution(u) + distribution(v)
    return (kl_divergence(u, middle) + kl_divergence(v, middle)) / 2


def alpha_skew(u: Floats, v: Floats, alpha: float = ALPHA) -> Floats:
    """KL(p ‖ αq + (1 − α)p), which is finite for α < 1."""
    return kl_divergence(u, alpha * distribution(v) + (1 - alpha) * distribution(u))


def representativeness(divergence: Floats | float) -> Floats:
    """R = 1 / (1 + divergence): 1 for equal meanings, and 0 for an infinite divergence."""
    return 1 / (1 + np.asarray(divergence))


def _log(p: Floats) -> Floats:
    """ln p, with 0 for ln 0, so that 0 ln 0 = 0."""
    return np.log(np.where(p > 0, p, 1))
