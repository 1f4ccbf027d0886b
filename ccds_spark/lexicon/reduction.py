"""Reduce weights over the basis to a few hundred dimensions: X ≈ W H.

`fit` finds H, whose rows have unit length and go from the heaviest to the lightest. `project`
then gives any word's row of W from H and that word's weights alone.
"""

import numpy as np

from ccds_spark.arrays import Floats
from ccds_spark.jit import kernel
from ccds_spark.lexicon.settings import SpaceSettings

PROJECTION_SWEEPS = 50
"""Part of the store's format: a frame must always give a word the same vector."""


def fit(weights: Floats, settings: SpaceSettings) -> Floats:
    """The factor H. It has fewer rows than asked for if the weights cannot fill them."""
    rank = min(settings.dimensions, *weights.shape)
    if settings.reduction == "svd":
        return _svd(weights, rank)
    w, h = nmf(weights, rank, settings.iterations, settings.seed)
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


def nmf(x: Floats, rank: int, iterations: int, seed: int) -> tuple[Floats, Floats]:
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
    for _ in range(iterations):
        _descend(w, x @ ht - w @ (gram := ht.T @ ht), gram, 2)
        _descend(ht, x.T @ w - ht @ (gram := w.T @ w), gram, 4)
    return w, ht.T


def _svd(x: Floats, rank: int) -> Floats:
    values, vectors = np.linalg.eigh((x.T @ x).astype(np.float64))
    rank = min(rank, int(np.sum(values > values[-1] * np.finfo(x.dtype).eps)))
    h = vectors.T[::-1][:rank]
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    signs = np.sign(h[np.arange(rank), np.abs(h).argmax(axis=1)])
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
            for k in range(rank):
                if (row[k] > 0 or gradient[k] > 0) and gram[k, k] > 0:
                    step = max(gradient[k] / gram[k, k], -row[k])
                    row[k] += step
                    for j in range(rank):
                        gradient[j] -= step * gram[k, j]
