"""Weighting and reduction for sparse matrices of counts."""

import numpy as np
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Floats, Ints

_SPARE = 16  # More directions than are wanted make the wanted ones converge sooner.
_PASSES = 2


def ppmi(counts: csr_array, smoothing: float = 1.0) -> csr_array:
    """Positive PMI. `smoothing` below 1 flattens the columns' totals (Levy et al. 2015).

    The result has the entries of `counts`, in the same order, though some are now zero.
    """
    columns = np.bincount(counts.indices, counts.data, counts.shape[1]) ** smoothing
    shares = (columns / (columns.sum() or 1)).astype(np.float32)
    ratio = normalised(counts).data / shares[counts.indices]
    return with_values(counts, np.log(np.maximum(ratio, 1)))


def salience(counts: csr_array) -> csr_array:
    """PPMI · ln(1 + count), which trusts a link more for being seen again."""
    return with_values(counts, ppmi(counts).data * np.log1p(counts.data))


def normalised(matrix: csr_array) -> csr_array:
    """Each row scaled to sum 1, unless it is zero."""
    totals = np.maximum(matrix.sum(axis=1), 1e-9)
    return with_values(matrix, matrix.data / np.repeat(totals, np.diff(matrix.indptr)))


def strongest(matrix: csr_array, keep: int) -> csr_array:
    """The largest positive entries of each row. Ties go to the earlier column."""
    rows = row_numbers(matrix)
    # Non-negative floats sort as their bits do, so one integer key orders rows and values.
    order = np.argsort((rows << 32) - matrix.data.view(np.int32), kind="stable")
    values = matrix.data.copy()
    values[order[np.arange(len(rows)) - matrix.indptr[rows] >= keep]] = 0
    kept = with_values(matrix, values).copy()
    kept.eliminate_zeros()
    return kept


def truncated_svd(matrix: csr_array | Floats, rank: int) -> tuple[Floats, Floats]:
    """The largest singular values, and their right vectors as columns (Halko et al. 2011).

    There are always `rank` of each: zeros make up for what the matrix lacks.
    """
    left = np.random.default_rng(0).standard_normal((matrix.shape[0], rank + _SPARE), np.float32)
    for _ in range(_PASSES):
        left = np.linalg.qr(matrix @ (matrix.T @ left))[0]
    right = matrix.T @ left
    squares, rotation = np.linalg.eigh((right.T @ right).astype(np.float64))
    found = min(rank, int(np.sum(squares > 1e-5 * squares.max(initial=0))))
    values, vectors = np.zeros(rank, np.float32), np.zeros((len(right), rank), np.float32)
    values[:found] = np.sqrt(squares[::-1][:found])
    vectors[:, :found] = right @ (rotation[:, ::-1][:, :found] / values[:found]).astype(np.float32)
    return values, vectors


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    data = values.astype(np.float32, copy=False)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int64), np.diff(matrix.indptr))
