"""Density matrices by direct correlation, and the packed form in which matrices are stored."""

from functools import cache
from math import isqrt
from typing import Literal

import numpy as np

from ccds_spark._util.arrays import Floats, Ints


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
    from scipy.sparse import coo_array  # Slow to import, and most questions never need it.

    size = len(pairs)
    b = np.eye(size) if projection is None else projection
    i, j, counts = triples
    same = i == j
    apart = counts.astype(b.dtype)
    apart[same] = 0
    half = coo_array((apart, (i, j)), shape=(size, size))
    if kind == "gram":
        diagonal = pairs + 2 * np.bincount(i[same], counts[same], size)
    else:
        diagonal = np.maximum(pairs, half @ np.ones(size) + np.ones(size) @ half)
    matrix = b.T @ (half @ b + (diagonal / 2).astype(b.dtype)[:, None] * b)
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
