"""Reduce weights over the basis to a few hundred dimensions: X ≈ W H.

`fit` finds H, whose rows have unit length and go from the heaviest to the lightest. `project`
then gives any word's row of W from H and that word's weights alone.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints, in_blocks
from ccds_spark._util.jit import kernel
from ccds_spark._util.threads import Map, threaded
from ccds_spark.algebra.sparse import add_product
from ccds_spark.algebra.svd import exact_svd
from ccds_spark.lexicon.settings import SpaceSettings

PROJECTION_SWEEPS = 50
"""Part of the store's format: a frame must always give a word the same vector."""

_SETTLED = 1e-8  # Steps this small beside a row's largest entry are below its rounding.
_BAND_ROWS = 250  # A thread takes this many rows at a time.
_TILE_COLUMNS = 800  # This many rows of a factor stay in the processor's cache.


class _Tile(NamedTuple):
    """A piece of X, as compressed sparse rows. Four in five weights are zero."""

    starts: Ints
    columns: Ints
    values: Floats


def fit(weights: Floats, settings: SpaceSettings, done: Callable[[int], object] = int) -> Floats:
    """The factor H. It has fewer rows than asked for if the weights cannot fill them.

    `done` is called with the number of each iteration that ends.
    """
    rank = min(settings.dimensions, *weights.shape)
    if settings.reduction == "svd":
        return _svd(weights, rank)
    w, h = nmf(weights, rank, settings.iterations, settings.seed, done)
    lengths = np.linalg.norm(h, axis=1)
    mass = np.linalg.norm(w, axis=0) * lengths
    order = np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]
    return h[order] / lengths[order, None]


def project(weights: Floats, factors: Floats, settings: SpaceSettings) -> Floats:
    """The least-squares W for a fixed H, non-negative under NMF."""
    products = weights @ factors.T
    if settings.reduction == "svd":
        return products
    vectors = np.zeros_like(products)
    _descend(vectors, products, factors @ factors.T, PROJECTION_SWEEPS)
    return vectors


def nmf(
    x: Floats, rank: int, iterations: int, seed: int, done: Callable[[int], object] = int
) -> tuple[Floats, Floats]:
    """Minimise ‖X - WH‖ over non-negative W and H by alternating coordinate descent (HALS)."""
    random = np.random.default_rng(seed)
    # Start from rows of X, drawn in proportion to their size. The jitter parts equal rows.
    sizes = np.einsum("ij,ij->i", x, x).astype(np.float64)
    rows = np.argsort(random.exponential(size=len(x)) / np.maximum(sizes, 1e-30))[:rank]
    h = (
        x[rows]
        + x[rows].mean(axis=1, keepdims=True) * random.random((rank, x.shape[1]), x.dtype) / 100
    )
    ht = np.ascontiguousarray(h.T)
    w = np.zeros((len(x), rank), x.dtype)
    with threaded() as each:
        by_word, by_context = (each(_tiles, in_blocks(side, _BAND_ROWS)) for side in (x, x.T))
        for iteration in range(iterations):
            _improve(each, w, by_word, ht, sweeps=2)
            _improve(each, ht, by_context, w, sweeps=4)
            done(iteration)
    return w, ht.T


def _improve(each: Map, w: Floats, x: list[list[_Tile]], ht: Floats, sweeps: int) -> None:
    """Lower ‖X - WH‖ by changing W in place. Its rows do not depend on one another."""
    gram = ht.T @ ht

    def improve(band: tuple[Floats, list[_Tile]]) -> None:
        rows, tiles = band
        slope = -(rows @ gram)
        for number, tile in enumerate(tiles):
            kernel(add_product)(slope, *tile, ht[number * _TILE_COLUMNS :])
        _descend(rows, slope, gram, sweeps)

    each(improve, zip(in_blocks(w, _BAND_ROWS), x, strict=True))


def _tiles(band: Floats) -> list[_Tile]:
    tiles = []
    for piece in np.hsplit(band, range(_TILE_COLUMNS, band.shape[1], _TILE_COLUMNS)):
        values = piece.ravel()
        cells = np.flatnonzero(values != 0)
        starts = cells.searchsorted(np.arange(len(piece) + 1) * piece.shape[1])
        tiles.append(_Tile(starts, (cells % piece.shape[1]).astype(np.uint16), values[cells]))
    return tiles


def _svd(x: Floats, rank: int) -> Floats:
    h = exact_svd(x, rank, float(np.finfo(x.dtype).eps))[1].T
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    signs = np.sign(h[np.arange(len(h)), np.abs(h).argmax(axis=1)])
    return (h * signs[:, None]).astype(x.dtype)


@kernel
def _descend(w: Floats, slope: Floats, gram: Floats, sweeps: int) -> None:
    """Improve each row of W in place. `slope` is XHᵀ - WHHᵀ, and `gram` is HHᵀ.

    Most entries of W stay at zero, and those cost nothing but a comparison.
    """
    rank = len(gram)
    for i in range(len(w)):
        row, gradient = w[i], slope[i]
        for _ in range(sweeps):
            largest = longest_step = 0.0
            for k in range(rank):
                if (row[k] > 0 or gradient[k] > 0) and gram[k, k] > 0:
                    step = max(gradient[k] / gram[k, k], -row[k])
                    row[k] += step
                    largest, longest_step = max(largest, row[k]), max(longest_step, abs(step))
                    for j in range(rank):
                        gradient[j] -= step * gram[k, j]
            if longest_step <= _SETTLED * largest:
                break
