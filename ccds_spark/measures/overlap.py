"""One pass over two vectors' ranked features, for APinc and SAPinc.

Inclusion and Lin need no ranks, and cost less alone. Here they come for nothing.
"""

from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.jit import kernel

_FEW_ENTRIES = 5_000  # Python answers one question long before Numba could be loaded.
_SIGN = -1 << 63


class Overlap(NamedTuple):
    inclusion: Floats
    lin: Floats
    apinc: Floats
    sapinc: Floats


def overlap(u: Floats, v: Floats) -> Overlap:
    """The last axis holds the features, and others make a batch."""
    both = np.array(np.broadcast_arrays(u, v), np.float64)
    rows = np.arange(both.size // both.shape[-1]).reshape(both.shape[:-1])
    return overlap_of_rows(both.reshape(-1, both.shape[-1]), *rows)


def overlap_of_rows(vectors: Floats, premises: Ints, hypotheses: Ints) -> Overlap:
    """Compare rows of a float64 matrix, ranking each once. A zero row gives NaN."""
    premises, hypotheses = np.broadcast_arrays(premises, hypotheses)
    found = np.full((len(Overlap._fields), premises.size), np.nan)
    compare = _compare if premises.size * vectors.shape[1] < _FEW_ENTRIES else kernel(_compare)
    compare(vectors, _ranking(vectors), premises.flatten(), hypotheses.flatten(), found)
    return Overlap(*found.reshape(len(found), *premises.shape))


def _ranking(vectors: Floats) -> Ints:
    """Each row's dimensions from the largest weight down, with ties going by dimension."""
    bits, spare = vectors.view(np.int64), (1 << vectors.shape[1].bit_length()) - 1
    if np.bitwise_or.reduce(bits, axis=None) & (_SIGN | spare):
        return np.argsort(-vectors, kind="stable")
    # Non-negative floats sort as their bits do, and those from float32 have bits to spare. With
    # the dimension in these, a plain sort will do, and is ten times as fast.
    keys = np.arange(vectors.shape[1]) - bits
    keys.sort()
    keys &= spare
    return keys


def _compare(
    vectors: Floats, ranking: Ints, premises: Ints, hypotheses: Ints, found: Floats
) -> None:
    rows, size = vectors.shape
    ranks, features = np.empty((rows, size)), np.zeros(rows)
    for row in range(rows):
        count = 0
        for r in range(size):
            ranks[row, ranking[row, r]] = r + 1
            count += vectors[row, r] != 0
        features[row] = count
    inverse = 1 / np.arange(1, size + 1)
    for n in range(len(premises)):
        u, v = premises[n], hypotheses[n]
        if features[u] == 0 or features[v] == 0:
            continue
        shared = covered = 0  # so far, in the order of u's ranks
        weight = shared_weight = precisions = ranked_precisions = dense_precisions = 0.0
        for r in range(size):
            f = ranking[u, r]
            x, y = vectors[u, f], vectors[v, f]
            # Hits are multiplied in, as a branch on them would be mispredicted.
            hit, dense_hit = (x != 0) & (y != 0), x <= y
            shared += hit
            covered += dense_hit
            weight += x + y
            shared_weight += hit * (x + y)
            precision = hit * shared * inverse[r]
            precisions += precision
            ranked_precisions += precision * ranks[v, f]
            dense_precisions += dense_hit * covered * inverse[r]
        found[0, n] = shared == features[u]
        found[1, n] = shared_weight / weight if weight else np.nan
        found[2, n] = (precisions - ranked_precisions / (features[v] + 1)) / features[u]
        found[3, n] = dense_precisions / size
