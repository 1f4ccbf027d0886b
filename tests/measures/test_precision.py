"""Awkward matrices, against 60-digit arithmetic."""

import mpmath
import numpy as np
import pytest

from ccds_spark.algebra.closed_forms import conjugation
from ccds_spark.algebra.density import SINGLE, Density
from ccds_spark.errors import Unscorable
from ccds_spark.measures import quantum

D = 6
PRECISIONS = [(np.float64, 1e-9), (np.float32, 2e-4)]


@pytest.fixture(autouse=True)
def digits():
    with mpmath.workdps(60):
        yield


def exactly(root):
    """RRᵀ without rounding, so that its rank is truly that of R."""
    root = mpmath.matrix(root.tolist())
    matrix = root * root.T
    return matrix / sum(matrix[i, i] for i in range(D))


def stored(matrix, dtype, scale=1.0):
    return Density((scale * np.array(matrix.tolist(), float)).astype(dtype))


def reference(rho, sigma, smoothing=0):
    """Σ pᵢ ln pᵢ − Σ pᵢ |⟨i|j⟩|² ln qⱼ."""
    smoothing, zero = mpmath.mpf(smoothing), mpmath.mpf(10) ** -45
    (p, u), (q, v) = (
        mpmath.eigsy((1 - smoothing) * m + smoothing / D * mpmath.eye(D)) for m in (rho, sigma)
    )
    overlap = u.T * v
    total = sum(x * mpmath.log(x) for x in p if x > zero)
    for j in range(D):
        weight = sum(p[i] * overlap[i, j] ** 2 for i in range(D))
        if weight > zero:
            total -= weight * mpmath.log(q[j]) if q[j] > zero else -mpmath.inf
    return float(total)


def nested(seed, inner, outer):
    """Two matrices of these ranks, the first with its support inside the second's."""
    random = np.random.default_rng(seed)
    root = random.integers(-9, 10, (D, outer))
    return exactly(root @ random.integers(-9, 10, (outer, inner))), exactly(root)


@pytest.mark.parametrize(("dtype", "error"), PRECISIONS)
@pytest.mark.parametrize(("inner", "outer"), [(1, 2), (2, 2), (2, 4), (3, 5), (1, 6), (5, 6)])
def test_rank_deficient_matrices(dtype, error, inner, outer):
    small, large = nested(inner + outer, inner, outer)
    assert (stored(small, dtype).rank, stored(large, dtype).rank) == (inner, outer)
    assert np.isfinite(reference(small, large))
    assert np.isinf(reference(large, small)) == (inner < outer)
    for rho, sigma in [(small, large), (large, small)]:
        pair = stored(rho, dtype), stored(sigma, dtype)
        for smoothing in (0, 1e-3, 0.01):
            expected = reference(rho, sigma, smoothing)
            assert quantum.relative_entropy(*pair, smoothing) == pytest.approx(expected, rel=error)
        skewed = reference(rho, mpmath.mpf("0.99") * sigma + mpmath.mpf("0.01") * rho)
        assert quantum.alpha_skew(*pair) == pytest.approx(skewed, rel=10 * error)
        middle = (rho + sigma) / 2
        symmetric = (reference(rho, middle) + reference(sigma, middle)) / 2
        assert quantum.jensen_shannon(*pair) == pytest.approx(symmetric, rel=error)


@pytest.mark.parametrize(("dtype", "least"), [(np.float64, 1e-12), (np.float32, 1e-5)])
@pytest.mark.parametrize("rank", [4, D])
@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_eigenvalue_is_still_support(dtype, least, rank, seed):
    basis = np.linalg.qr(np.random.default_rng(seed).normal(size=(D, D)))[0][:, :rank]
    # Powers of two scale the columns exactly.
    sigma = exactly(basis * 2 ** np.linspace(0, np.log2(least) / 2, rank).round())
    for rho in (exactly(basis), exactly(basis[:, -1:])):
        found = quantum.relative_entropy(stored(rho, dtype), stored(sigma, dtype))
        assert found == pytest.approx(reference(rho, sigma), rel=1e-3)


@pytest.mark.parametrize(("dtype", "leak"), [(np.float64, 1e-12), (np.float32, 1e-4)])
def test_a_small_leak_out_of_the_support_is_seen(dtype, leak):
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(D, D)))[0]
    rho, sigma = exactly(basis[:, :3] * [1, 1, np.sqrt(leak)]), exactly(basis[:, :2])
    found = quantum.relative_entropy(stored(rho, dtype), stored(sigma, dtype))
    assert found == reference(rho, sigma) == np.inf


@pytest.mark.parametrize(
    ("dtype", "scale"),
    [(np.float32, 1e-30), (np.float32, 3e38), (np.float64, 1e-300), (np.float64, 1e300)],
)
def test_scale_does_not_matter(dtype, scale):
    rho, sigma = nested(0, 2, 4)
    found = quantum.relative_entropy(stored(rho, dtype, scale), stored(sigma, dtype, scale))
    assert found == pytest.approx(reference(rho, sigma), rel=1e-4)


def test_float32_sums_at_full_size_keep_their_rank():
    random = np.random.default_rng(0)
    contexts = (random.random((2000, 40)) @ random.random((40, 300)) ** 8).astype(np.float32)
    some, every = (Density(c.T @ c) for c in (contexts[:10], contexts))
    assert (some.rank, every.rank) == (10, 40)
    assert every.supports(some)
    assert not some.supports(every)


@pytest.mark.parametrize("fill", [0.0, np.nan, np.inf])
def test_a_zero_or_broken_matrix_has_no_score(fill):
    with pytest.raises(Unscorable):
        Density(np.full((3, 3), fill))


@pytest.mark.parametrize("seed", range(5))
def test_orthogonal_float32_matrices_compose_to_zero_not_to_noise(seed):
    basis = np.linalg.qr(np.random.default_rng(seed).normal(size=(D, D)))[0]
    verb, noun = ((x @ x.T).astype(np.float32).astype(float) for x in np.split(basis, 2, axis=1))
    assert (verb @ noun @ verb).any()
    assert not conjugation(verb, SINGLE).on_object(noun).any()
