import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from ccds_spark.algebra.updates import fuzz, mult, phaser
from ccds_spark.measures.inclusion import clarke_de, inv_cl, weeds_precision
from ccds_spark.measures.order import k_ba, k_e, k_hyp


def positive(seed, rank=5):
    root = np.random.default_rng(seed).normal(size=(5, rank))
    return root @ root.T


@pytest.mark.parametrize("seed", range(5))
def test_k_e_and_k_ba_against_the_polar_decomposition(seed):
    a, b = positive(seed), positive(seed + 10)
    size = linalg.polar(b - a)[1]
    assert k_e(a, b) == pytest.approx(1 - linalg.norm((size - (b - a)) / 2) / linalg.norm(a))
    assert k_ba(a, b) == pytest.approx(np.trace(b - a) / np.trace(size))
    assert k_ba(a / a.trace(), b / b.trace()) == pytest.approx(0, abs=1e-12)
    assert [k_e(a, a + b), k_ba(a, a + b), k_e(a, a), k_ba(a, a)] == pytest.approx([1] * 4)


@pytest.mark.parametrize("rank", [1, 2, 5])
def test_k_hyp_is_the_largest_k_that_leaves_a_positive_matrix(rank):
    a = positive(0, rank)
    b = 3 * a + positive(1, 2)
    k = k_hyp(a, b)
    assert linalg.eigvalsh(b - k * a)[0] > -1e-9 > linalg.eigvalsh(b - 1.001 * k * a)[0]
    assert (k_hyp(b, a) == 0) == (rank < 5)


def test_the_updates_against_their_definitions():
    basis, n = linalg.qr(positive(0))[0], positive(1)
    spaces = {3.0: basis[:, :2], 0.5: basis[:, 2:4], 0.0: basis[:, 4:]}
    projectors = {value: span @ span.T for value, span in spaces.items()}
    v = sum(value * p for value, p in projectors.items())
    root = sum(value**0.5 * p for value, p in projectors.items())
    assert_allclose(mult(v, n), n * v)
    assert_allclose(phaser(v, n), root @ n @ root)
    assert_allclose(fuzz(v, n), sum(value * p @ n @ p for value, p in projectors.items()))


def test_weighted_inclusion_by_hand():
    u, v = np.array([4, 0, 2, 1, 0]), np.array([3, 5, 6, 0, 1])
    assert weeds_precision(u, v) == pytest.approx(6 / 7)
    assert clarke_de(np.array([u, v]), np.array([v, u])) == pytest.approx([5 / 7, 5 / 15])
    assert inv_cl(u, v) == pytest.approx((5 / 7 * 10 / 15) ** 0.5)
