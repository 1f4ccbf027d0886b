"""Operations on the rows of sparse matrices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints

if TYPE_CHECKING:  # SciPy is slow to import, and questions need none of it.
    from scipy.sparse import csr_array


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


def total(matrices: Iterable[csr_array]) -> csr_array:
    first, *others = matrices
    return sum(others, first).tocsr()


def both_ways(matrix: csr_array) -> csr_array:
    return (matrix + matrix.T).tocsr()


def without_columns(matrix: csr_array, dropped: Bools) -> csr_array:
    kept = with_values(matrix, matrix.data * ~dropped[matrix.indices]).copy()
    kept.eliminate_zeros()
    return kept


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    data = values.astype(np.float32, copy=False)
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int64), np.diff(matrix.indptr))
