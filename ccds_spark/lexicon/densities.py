"""Density matrices by direct correlation, and the packed form in which matrices are stored."""

from functools import cache
from math import isqrt
from typing import TYPE_CHECKING, Literal

import numpy as np

from ccds_spark.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import coo_array


def correlation(
    pairs: Floats,
    triples: tuple[Ints, Ints, Ints],
    kind: Literal["correlation", "gram"],
    projection: Floats | None = None,
) -> Floats:
    """A word's matrix M over some basis words, or BᵀMB if given the projection B.

    `pairs` has the word's count with each basis word. `triples` has columns i, j and count, with
    each unordered (i, j) in one order. Off the diagonal M holds the triples. Its diagonal makes
    it positive: for "correlation" by dominating its row, and for "gram" by making it Σ xxᵀ.

    >>> triples = np.array([0]), np.array([1]), np.array([67])
    >>> correlation(np.array([1390.0, 468.0]), triples, "correlation").tolist()
    [[1390.0, 67.0], [67.0, 468.0]]
    """
    size = len(pairs)
    i, j, counts = triples
    apart = np.where(i != j, counts, 0)
    if kind == "gram":
        diagonal = pairs + 2 * np.bincount(i, counts - apart, size)
    else:
        diagonal = np.maximum(pairs, np.bincount(i, apart, size) + np.bincount(j, apart, size))
    every = np.arange(size)
    half = _sparse(np.append(apart, diagonal / 2), np.append(i, every), np.append(j, every), size)
    if projection is None:
        matrix = half.toarray()
    else:
        matrix = projection.T @ (half.astype(projection.dtype) @ projection)
    return matrix + matrix.T


def pack(matrix: Floats) -> Floats:
    """A symmetric matrix's upper triangle, row by row."""
    return matrix.take(_triangle(len(matrix))[0])


def unpack(triangle: Floats) -> Floats:
    """
    >>> unpack(np.array([1.0, 2.0, 3.0])).tolist()
    [[1.0, 2.0], [2.0, 3.0]]
    """
    return triangle.take(_triangle(isqrt(2 * len(triangle)))[1])


@cache
def _triangle(size: int) -> tuple[Ints, Ints]:
    """Where each packed entry is in the matrix, and where each matrix entry is packed."""
    rows, columns = np.triu_indices(size)
    packed = np.empty((size, size), np.intp)
    packed[rows, columns] = packed[columns, rows] = np.arange(len(rows))
    return rows * size + columns, packed


def _sparse(values: Floats, rows: Ints, columns: Ints, size: int) -> "coo_array":
    from scipy.sparse import coo_array  # Slow to import, and most questions never need it.

    return coo_array((values, (rows, columns)), shape=(size, size))
