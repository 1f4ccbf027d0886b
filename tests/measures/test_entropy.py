import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import linalg, stats
from scipy.spatial.distance import jensenshannon

from ccds_spark.algebra.density import Density, mixture
from ccds_spark.errors import Unscorable
from ccds_spark.measures import entropy, quantum
from ccds_spark.measures.entropy import kl_divergence, representativeness
from tests.algebra.strings import seeds


def r_n(rho, sigma, smoothing=0.0):
    return representativeness(quantum.relative_entropy(Density(rho), Density(sigma), smoothing))


def sparse_pair(random):
    vectors = random.random((2, 6)) * (random.random((2, 6)) < 0.8)
    vectors[:, 0] = 1
    return vectors


def test_goldfish_and_cat():
    found = representativeness(kl_divergence([0, 1, 1], [1, 1, 1]))
    assert found == pytest.approx(1 / (1 + np.log(1.5))) == pytest.approx(0.711508, abs=5e-7)
    a, p, f = np.eye(3)
    goldfish, cat = mixture(np.array([a, p + f])), mixture(np.array([p, f]))
    assert r_n(cat, goldfish) == r_n(goldfish, cat) == 0
    with pytest.raises(Unscorable, match="negative eigenvalue"):
        Density(np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]]))


def test_evidence_and_cigarette():
    evidence, cigarette = np.array([[1390, 67], [67, 468]]), np.diag([4429, 121])
    assert r_n(evidence, cigarette) == pytest.approx(0.728741, abs=5e-7)
    diagonals = kl_divergence(np.diag(evidence), np.diag(cigarette))
    assert representativeness(diagonals) == pytest.approx(0.730260, abs=5e-7)


def test_off_diagonal_shares():
    evidence, cigarette = np.array([[1390, 67], [67, 468]]), np.diag([4429, 121])
    car, animal = np.array([[81, 11], [11, 332]]), np.array([[389, 1], [1, 44]])
    assert quantum.off_diagonal_shares(evidence, cigarette) == (1, 0)
    assert quantum.off_diagonal_shares(car, animal) == (11 / 12, 1 / 12)
    assert quantum.off_diagonal_shares(cigarette, cigarette) is None


@given(seeds)
def test_vector_measures_agree_with_scipy(random):
    u, v = np.array([sparse_pair(random) for _ in range(3)]).swapaxes(0, 1)
    p, q = u / u.sum(1, keepdims=True), v / v.sum(1, keepdims=True)
    assert_allclose(entropy.shannon_entropy(u), stats.entropy(u, axis=1))
    assert_allclose(kl_divergence(u, v), stats.entropy(u, v, axis=1))
    smoothed = stats.entropy(0.7 * p + 0.05, 0.7 * q + 0.05, axis=1)
    assert_allclose(kl_divergence(u, v, 0.3), smoothed)
    assert_allclose(entropy.jensen_shannon(u, v), jensenshannon(u, v, axis=1) ** 2)
    assert_allclose(entropy.alpha_skew(u, v), stats.entropy(p, 0.99 * q + 0.01 * p, axis=1))


@given(seeds)
def test_diagonal_matrices_give_the_vector_result_in_any_basis(random):
    u, v = sparse_pair(random)
    for basis in (np.eye(6), np.linalg.qr(random.normal(size=(6, 6)))[0]):
        rho, sigma = (Density(basis * x @ basis.T) for x in (u, v))
        assert_allclose(quantum.von_neumann_entropy(rho), entropy.shannon_entropy(u))
        for smoothing in (0, 0.01):
            found = quantum.relative_entropy(rho, sigma, smoothing)
            assert_allclose(found, kl_divergence(u, v, smoothing))
        assert_allclose(quantum.jensen_shannon(rho, sigma), entropy.jensen_shannon(u, v))
        assert_allclose(quantum.alpha_skew(rho, sigma), entropy.alpha_skew(u, v))


@given(seeds)
def test_matrix_measures_agree_with_logm_at_full_rank(random):
    def divergence(a, b):
        return np.trace(a @ (linalg.logm(a) - linalg.logm(b)))

    a, b = (x @ x.T / np.sum(x**2) for x in random.normal(size=(2, 4, 8)))
    rho, sigma, middle = Density(7 * a), Density(b / 7), (a + b) / 2
    assert_allclose(quantum.relative_entropy(rho, sigma), divergence(a, b))
    assert_allclose(quantum.alpha_skew(rho, sigma), divergence(a, 0.99 * b + 0.01 * a))
    both = divergence(a, middle) + divergence(b, middle)
    assert_allclose(quantum.jensen_shannon(rho, sigma), both / 2)


@given(seeds)
def test_smoothing_only_raises_a_score_and_tends_to_the_exact_one(random):
    a, b = (x @ x.T for x in random.normal(size=(2, 4, 8)))
    scores = [r_n(a, b, smoothing) for smoothing in (0, 1e-10, 0.01, 0.5)]
    assert scores == sorted(scores)
    assert scores[1] == pytest.approx(scores[0])


@pytest.mark.parametrize("smoothing", [0, 1e-12, 0.01])
@given(random=seeds)
def test_a_meaning_scores_one_against_itself(smoothing, random):
    root = random.normal(size=(6, 3)).astype(np.float32)
    assert r_n(root @ root.T, root @ root.T, smoothing) == 1
    u, _ = sparse_pair(random)
    assert kl_divergence(u, u, smoothing) == 0


@pytest.mark.parametrize(("vector", "reason"), [([0, 0], "zero"), ([2, -1], "negative")])
def test_what_is_no_distribution_has_no_score(vector, reason):
    with pytest.raises(Unscorable, match=reason):
        kl_divergence([1, 1], vector, 0.01)
