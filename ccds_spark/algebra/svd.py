"""Truncated singular value decompositions."""

from functools import partial
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.sparse import product

_SPARE = 16  # More directions than are wanted make the wanted ones converge sooner.
_PASSES = 2


def exact_svd(matrix: Floats, rank: int, tolerance: float) -> tuple[Floats, Floats]:
    """Up to `rank` of the largest singular values, and their right vectors as columns.

    A value is left out if its square is less than `tolerance` times the largest's.
    """
    squares, vectors = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    rank = min(rank, int(np.sum(squares > tolerance * squares.max(initial=0))))
    return np.sqrt(squares[::-1][:rank]), vectors[:, ::-1][:, :rank]


def randomised_svd(matrix: Any, rank: int) -> tuple[Floats, Floats]:
    """The same, roughly, for a large matrix that may be sparse (Halko et al. 2011).

    There are always `rank` values and vectors: zeros make up for what the matrix lacks.
    """
    from scipy.linalg import qr  # Unlike NumPy's, it stays in single precision.

    times, transpose_times = (
        partial(np.matmul, side) if isinstance(side, np.ndarray) else partial(product, side.tocsr())
        for side in (matrix, matrix.T)
    )
    left = np.random.default_rng(0).standard_normal((matrix.shape[0], rank + _SPARE), np.float32)
    for _ in range(_PASSES if len(left) else 0):
        left = qr(times(transpose_times(left)), mode="economic")[0]
    right = transpose_times(left)
    values, rotation = exact_svd(right, rank, 1e-5)
    values, missing = values.astype(np.float32), (0, rank - len(values))
    vectors = right @ (rotation / values).astype(np.float32)
    return np.pad(values, missing), np.pad(vectors, [(0, 0), missing])
