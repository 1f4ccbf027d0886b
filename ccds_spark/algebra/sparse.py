"""Operations on the rows of sparse matrices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.jit import kernel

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
    return without_zeros(with_values(matrix, values))


def product(matrix: csr_array, dense: Floats) -> Floats:
    """matrix @ dense in single precision, twice as fast as SciPy's."""
    found = np.zeros((matrix.shape[0], dense.shape[1]), np.float32)
    # Each other type would be compiled anew.
    starts, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    dense = np.ascontiguousarray(dense, np.float32)
    kernel(add_product)(found, starts, columns, matrix.data, dense)
    return found


def add_product(total: Floats, starts: Ints, columns: Ints, values: Floats, dense: Floats) -> None:
    """A loop for `kernel`: total += sparse @ dense, given the compressed sparse rows."""
    for i in range(len(total)):
        row, start, stop = total[i], starts[i], starts[i + 1]
        for n in range(start, stop - 3, 4):  # Four at a time, so that the row is stored less often.
            a, b = dense[columns[n]], dense[columns[n + 1]]
            c, d = dense[columns[n + 2]], dense[columns[n + 3]]
            p, q, r, s = values[n], values[n + 1], values[n + 2], values[n + 3]
            for k in range(len(row)):
                row[k] += p * a[k] + q * b[k] + r * c[k] + s * d[k]
        for n in range(stop - (stop - start) % 4, stop):
            a, p = dense[columns[n]], values[n]
            for k in range(len(row)):
                row[k] += p * a[k]


def total(matrices: Iterable[csr_array]) -> csr_array:
    first, *others = matrices
    return sum(others, first).tocsr()


def both_ways(matrix: csr_array) -> csr_array:
    return (matrix + matrix.T).tocsr()


def without_columns(matrix: csr_array, dropped: Bools) -> csr_array:
    return without_zeros(with_values(matrix, matrix.data * ~dropped[matrix.indices]))


def without_zeros(matrix: csr_array) -> csr_array:
    kept = matrix.copy()  # Its indices may be another matrix's too.
    kept.eliminate_zeros()
    return kept


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    data = values.astype(np.float32, copy=False)
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int64), np.diff(matrix.indptr))
