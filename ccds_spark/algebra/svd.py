"""Truncated singular value decompositions."""

from collections.abc import Callable
from operator import matmul
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats

_SPARE = 16  # More directions than are wanted make the wanted ones converge sooner.
_PASSES = 2


def exact_svd(matrix: Floats, rank: int, tolerance: float) -> tuple[Floats, Floats]:
    """Up to `rank` of the largest singular values, and their right vectors as columns.

    A value is left out if its square is less than `tolerance` times the largest's.
    """
    squares, vectors = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    rank = min(rank, int(np.sum(squares > tolerance * squares.max(initial=0))))
    return np.sqrt(squares[::-1][:rank]), vectors[:, ::-1][:, :rank]


def randomised_svd(
    matrix: Any, rank: int, times: Callable[[Any, Floats], Floats] = matmul
) -> tuple[Floats, Floats]:
    """The same, roughly, for a large sparse matrix (Halko et al. 2011).

    There are always `rank` values and vectors: zeros make up for what the matrix lacks. `times`
    multiplies a sparse matrix by a dense one.
    """
    transpose = matrix.T.tocsr()
    left = np.random.default_rng(0).standard_normal((matrix.shape[0], rank + _SPARE), np.float32)
    for _ in range(_PASSES):
        left = np.linalg.qr(times(matrix, times(transpose, left)))[0]
    right = times(transpose, left)
    values, rotation = exact_svd(right, rank, 1e-5)
    values, missing = values.astype(np.float32), (0, rank - len(values))
    vectors = right @ (rotation / values).astype(np.float32)
    return np.pad(values, missing), np.pad(vectors, [(0, 0), missing])
