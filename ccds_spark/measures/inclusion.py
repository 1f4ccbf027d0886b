"""How far v includes the features of u (Cvetko-Vah et al., appendix).

The features F(u) are the non-zero entries along the last axis; other axes make a batch. Ranks run
from the largest weight, and ties go by dimension.

>>> u, v = np.array([4, 0, 2, 1, 0]), np.array([3, 5, 6, 0, 1])
>>> {name: round(float(score), 3) for name, score in all_five(u, v).items()}
{'inclusion': 0.0, 'apinc': 0.4, 'bapinc': 0.522, 'sapinc': 0.32, 'sbapinc': 0.467}
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.measures.overlap import Overlap, overlap
from ccds_spark.measures.similarity import lin, require_features

Similarity: TypeAlias = Callable[[Floats, Floats], Floats]


def inclusion(u: Floats, v: Floats) -> Floats:
    """1 if F(u) ⊆ F(v), and otherwise 0."""
    require_features(u, v)
    return np.all((u == 0) | (v != 0), axis=-1).astype(np.float64)


def apinc(u: Floats, v: Floats) -> Floats:
    """The average precision of u's features in F(v), each weighted by its rank in v."""
    require_features(u, v)
    return overlap(u, v).apinc


def sapinc(u: Floats, v: Floats) -> Floats:
    """APinc for dense vectors: every dimension is ranked, and is a hit where u ≤ v."""
    require_features(u, v)
    return overlap(u, v).sapinc


def bapinc(u: Floats, v: Floats, similarity: Similarity = lin) -> Floats:
    """APinc, balanced by a symmetric measure."""
    return _balance(similarity(u, v), apinc(u, v))


def sbapinc(u: Floats, v: Floats, similarity: Similarity = lin) -> Floats:
    """SAPinc, balanced by a symmetric measure."""
    return _balance(similarity(u, v), sapinc(u, v))


def weeds_precision(u: Floats, v: Floats) -> Floats:
    """The share of u's weight that lies on features of v (Weeds and Weir 2003)."""
    require_features(u, v)
    return (u * (v != 0)).sum(axis=-1) / u.sum(axis=-1)


def clarke_de(u: Floats, v: Floats) -> Floats:
    """The share of u's weight that v covers (Clarke 2009)."""
    require_features(u, v)
    return np.minimum(u, v).sum(axis=-1) / u.sum(axis=-1)


def inv_cl(u: Floats, v: Floats) -> Floats:
    """High if v covers u and u does not cover v (Lenci and Benotto 2012)."""
    return np.sqrt(clarke_de(u, v) * (1 - clarke_de(v, u)))


def all_five(u: Floats, v: Floats) -> dict[str, Floats]:
    """The five measures, for the cost of one."""
    require_features(u, v)
    return by_name(overlap(u, v))


def by_name(found: Overlap) -> dict[str, Floats]:
    return {
        "inclusion": found.inclusion,
        "apinc": found.apinc,
        "bapinc": _balance(found.lin, found.apinc),
        "sapinc": found.sapinc,
        "sbapinc": _balance(found.lin, found.sapinc),
    }


def _balance(similarity: Floats, precision: Floats) -> Floats:
    return np.sqrt(similarity * precision)
