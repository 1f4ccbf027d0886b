"""Symmetric measures on vectors. The last axis holds the features, and others make a batch.

>>> u, v = np.array([4, 0, 2, 1, 0]), np.array([3, 5, 6, 0, 1])
>>> print(lin(u, v) == 15 / 22)
True
"""

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Unscorable


def require_features(*vectors: Floats) -> None:
    """Refuse a zero vector, where a measure would be 0/0 or vacuous."""
    if not all(np.any(vector, axis=-1).all() for vector in vectors):
        raise Unscorable("a zero vector has no features to compare")


def lin(u: Floats, v: Floats) -> Floats:
    """The share of all the weight that lies on shared features. No weight may be negative."""
    require_features(u, v)
    total = np.add(u, v, dtype=np.float64)
    return (total * ((u != 0) & (v != 0))).sum(axis=-1) / total.sum(axis=-1)


def cosine(u: Floats, v: Floats) -> Floats:
    require_features(u, v)
    # Scaled first, so that the squares stay in range.
    u, v = (x / np.abs(x).max(axis=-1, keepdims=True).astype(np.float64) for x in (u, v))
    return np.clip(np.vecdot(u, v) / np.sqrt(np.vecdot(u, u) * np.vecdot(v, v)), -1, 1)


def euclidean_distance(u: Floats, v: Floats) -> Floats:
    return np.hypot.reduce(np.subtract(u, v, dtype=np.float64), axis=-1, initial=0)
