import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from ccds_spark.counting.text import Text
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon import contexts, densities, reduction
from ccds_spark.lexicon.settings import SpaceSettings
from ccds_spark.measures.association import weigh
from tests import slow


def test_weights_follow_their_definitions():
    counts = np.array([[8.0, 1, 0, 0], [2, 6, 3, 0], [0, 0, 0, 0]])
    total = counts.sum()
    found = {
        name: weigh(counts, counts.sum(0), name) for name in ("ratio", "log-ratio", "ppmi", "lmi")
    }
    for (w, c), n in np.ndenumerate(counts):
        ratio = n and (n / total) / (counts[w].sum() / total * counts[:, c].sum() / total)
        ppmi = max(math.log(ratio), 0) if n else 0
        expected = {"ratio": ratio, "log-ratio": math.log(1 + ratio), "ppmi": ppmi, "lmi": n * ppmi}
        assert {name: each[w, c] for name, each in found.items()} == pytest.approx(
            expected, rel=1e-5
        )


@pytest.fixture(scope="module")
def weights():
    random = np.random.default_rng(0)
    sparse = lambda *shape: random.random(shape) * (random.random(shape) < 0.25)  # noqa: E731
    return (sparse(200, 12) @ sparse(12, 60) + sparse(200, 60) / 10).astype(np.float32)


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
def test_nmf_fits_as_well_as_scikit_learn(weights):
    settings = SpaceSettings(dimensions=12)
    factors = reduction.fit(weights, settings)
    vectors = reduction.project(weights, factors, settings)
    theirs = NMF(12, max_iter=200, random_state=0).fit(weights).reconstruction_err_
    assert np.linalg.norm(weights - vectors @ factors) <= 1.05 * theirs
    assert factors.min() >= 0 and vectors.min() >= 0
    assert np.linalg.norm(factors, axis=1) == pytest.approx(1, rel=1e-5)
    assert np.all(np.diff(np.linalg.norm(vectors, axis=0)) <= 0.05)


def test_a_vector_is_the_least_squares_fit_whatever_words_come_with_it(weights):
    settings = SpaceSettings(dimensions=12)
    factors = reduction.fit(weights, settings)
    vectors = reduction.project(weights, factors, settings)
    for row in 0, 57, 199:
        assert vectors[row] == pytest.approx(nnls(factors.T, weights[row])[0], abs=1e-4)
        alone = reduction.project(weights[row : row + 1], factors, settings)[0]
        assert alone == pytest.approx(vectors[row], abs=1e-5)


def test_neither_tiles_nor_threads_change_the_factors(weights, monkeypatch):
    whole = reduction.nmf(weights, 12, 5, seed=0)[1]
    monkeypatch.setattr(reduction, "_BAND_ROWS", 17)
    monkeypatch.setattr(reduction, "_TILE_COLUMNS", 23)
    with threadpool_limits(1):
        alone = reduction.nmf(weights, 12, 5, seed=0)[1]
    with threadpool_limits(3):
        assert np.array_equal(reduction.nmf(weights, 12, 5, seed=0)[1], alone)
    assert alone == pytest.approx(whole, abs=1e-3)


def test_the_seed_decides_the_factors(weights):
    one, again, other = (
        reduction.fit(weights, SpaceSettings(dimensions=6, seed=s)) for s in (1, 1, 2)
    )
    assert np.array_equal(one, again) and not np.array_equal(one, other)


def test_svd_gives_the_best_approximation_of_its_rank(weights):
    settings = SpaceSettings(reduction="svd", dimensions=5)
    factors = reduction.fit(weights, settings)
    u, s, vt = np.linalg.svd(weights, full_matrices=False)
    best = u[:, :5] * s[:5] @ vt[:5]
    assert reduction.project(weights, factors, settings) @ factors == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("method", ["nmf", "svd"])
def test_degenerate_weights_give_fewer_factors_and_no_nan(method):
    weights = np.array([[1, 2, 0, 0]] * 3 + [[0, 0, 0, 0]], np.float32)
    settings = SpaceSettings(reduction=method)
    factors = reduction.fit(weights, settings)
    assert len(factors) <= 4
    assert reduction.project(weights, factors, settings) @ factors == pytest.approx(
        weights, abs=0.02
    )


@given(st.lists(st.lists(st.integers(0, 3), min_size=4, max_size=4), min_size=1, max_size=6))
def test_direct_correlations_against_the_windows_that_made_them(windows):
    x = np.array(windows, float)
    gram = x.T @ x
    i, j = np.triu_indices(4)
    triples = i, j, np.where(i == j, (x * (x - 1) / 2).sum(0)[i], gram[i, j])
    assert np.array_equal(densities.correlation(x.sum(0), triples, "gram"), gram)

    expected = gram - np.diag(gram.diagonal())
    expected += np.diag(np.maximum(x.sum(0), expected.sum(1)))
    assert np.array_equal(densities.correlation(x.sum(0), triples, "correlation"), expected)
    assert np.linalg.eigvalsh(expected)[0] > -1e-9
    b = np.random.default_rng(0).random((4, 2))
    assert densities.correlation(x.sum(0), triples, "correlation", b) == pytest.approx(
        b.T @ expected @ b
    )


def test_packing_keeps_the_upper_triangle_row_by_row():
    matrix = np.array([[1.0, 2, 3], [2, 4, 5], [3, 5, 6]])
    assert densities.pack(matrix).tolist() == [1, 2, 3, 4, 5, 6]
    assert np.array_equal(densities.unpack(densities.pack(matrix)), matrix)


@given(
    st.lists(st.lists(st.integers(0, 6), max_size=11), min_size=2, max_size=10),
    st.sampled_from([1, 400]),
)
def test_context_sums_equal_the_slow_ones_by_scan_and_by_index(sentences, repeats):
    # One word is a million times longer than the rest, as frequent words are under LMI.
    scale = np.array([1e6, 1, 1, 1, 0])[:, None]
    vectors = (np.random.default_rng(0).random((5, 3)) * scale).astype(np.float32)
    # Word 4 is a target with no vector, and the last two are not coded at all.
    words, repeated = np.arange(5), sentences * repeats
    ids = np.array([word for sentence in repeated for word in sentence], np.int32)
    line = contexts.encode(Text(ids, np.cumsum([0, *map(len, repeated)])), words)
    sums = contexts.ContextSums(line, words, np.pad(vectors, [(1, 0), (0, 0)]))
    scanned = list(map(sums.of, words))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contexts, "_FEW_WORDS", 0)
        patch.setattr(contexts, "_MEMORY_BYTES", 20)  # The index of a longer line goes to a file.
        assert np.array_equal(list(map(sums.of, words)), scanned)
    for word, total in zip(words, scanned, strict=True):
        expected = slow.context_sum(sentences, word, dict(enumerate(vectors))) + np.zeros((3, 3))
        assert total / repeats == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_a_temporary_folder_that_cannot_hold_the_index_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(contexts, "_FEW_WORDS", 0)
    monkeypatch.setattr(contexts, "_MEMORY_BYTES", 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    sums = contexts.ContextSums(np.array([0, 1, 0]), np.array([0]), np.ones((2, 1), np.float32))
    with pytest.raises(CcdsError, match=r"1 MB more in .*gone: .*TMPDIR"):
        sums.of(0)
