"""A built store's meanings, against the definitions applied to its exported tokens."""

import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.optimize import nnls

from ccds_spark import CcdsError, Model, Unscorable
from ccds_spark.stages.pipeline import Pipeline
from tests import slow
from tests.conftest import SMALL


@pytest.fixture(scope="module")
def model(built):
    return Model.open(built)


@pytest.fixture(scope="module")
def sentences(model):
    return model.table("tokens")["words"].to_pylist()


@pytest.fixture(scope="module")
def projection(model):
    return np.array(model.table("projection")["factors"].to_pylist())


def test_every_target_has_the_vector_that_fits_its_lmi(model, sentences, projection):
    pairs, _ = slow.windows(sentences, model.basis, 5)
    counts = np.array([[pairs[w, c] for c in model.basis] for w in model.targets], float)
    ratio = counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0).clip(1))
    lmi = counts * np.log(ratio.clip(1))
    for word, weights, ratios in zip(model.targets, lmi, ratio, strict=True):
        assert model.weights(word, "ratio") == pytest.approx(ratios, rel=1e-4)
        assert model.vector(word) == pytest.approx(nnls(projection, weights)[0], rel=1e-3, abs=0.01)


def test_every_frequent_target_has_the_sum_of_its_contexts(model, sentences):
    vectors = {word: model.vector(word) for word in model.targets}
    frequent = [word for word in model.targets if model.frequency(word) >= 10]
    assert sorted(model.table("densities")["word"].to_pylist()) == sorted(frequent)
    for word in frequent:
        expected = slow.context_sum(sentences, word, vectors)
        assert model.density(word, normalise=False) == pytest.approx(expected, rel=1e-4, abs=1e-4)
    assert model.density("dog/NOUN").trace() == pytest.approx(1)


def test_direct_correlation_is_projected_after_its_diagonal_is_set(model, sentences, projection):
    pairs, triples = slow.windows(sentences, model.basis, 5)

    def matrix(basis):
        m = np.array(
            [[a != b and triples["dog/NOUN", *sorted([a, b])] for b in basis] for a in basis]
        )
        return m + np.diag(np.maximum([pairs["dog/NOUN", a] for a in basis], m.sum(1)))

    found = model.density("dog/NOUN", "correlation", normalise=False)
    assert found == pytest.approx(projection.T @ matrix(model.basis) @ projection, rel=1e-4)
    some = ["chase/VERB", "old/ADJ", "cat/NOUN"]
    assert np.array_equal(model.correlations("dog/NOUN", some), matrix(some))


def test_a_verb_tensor_sums_over_the_verbs_arguments(model):
    objects = [
        (model.vector(row["noun"]).astype(float), row["count"])
        for row in model.table("arguments").to_pylist()
        if (row["predicate"], row["relation"]) == ("sign/VERB", 1) and row["noun"] in model.targets
    ]
    assert len(objects) >= 6
    expected = np.diag(model.vector("sign/VERB")) @ sum(n * np.outer(v, v) for v, n in objects)
    assert model.tensor("sign/VERB", "object") == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("ask", "word", "reason"),
    [
        ("vector", "zyzzyva/NOUN", "not in the corpus"),
        ("vector", "aardvark/NOUN", "too rare for a vector: seen 1, needs 5"),
        ("density", "yak/NOUN", "too rare for a density matrix: seen 7, needs 10"),
        ("vector", "the/DET", "not a content word"),
    ],
)
def test_a_word_with_no_meaning_says_why(model, ask, word, reason):
    with pytest.raises(Unscorable, match=reason):
        getattr(model, ask)(word)


def test_a_second_store_of_the_same_text_has_the_same_frame(built, model, tmp_path):
    Pipeline(tmp_path / "store", SMALL).run(built.parent / "text.txt")
    again = Model.open(tmp_path / "store")
    assert again.provenance["frame"] == model.provenance["frame"]
    assert again.table("vectors") == model.table("vectors")


def test_a_changed_setting_redoes_only_the_stages_that_it_affects(built, model, tmp_path):
    store = shutil.copytree(built, tmp_path / "store")

    def same(other, table):
        return other.snapshot.files(table) == model.snapshot.files(table)

    denser = Pipeline(store, {"density.min_count": 7}).build()
    assert same(denser, "contexts") and denser.density("yak/NOUN").shape == (8, 8)
    with pytest.raises(CcdsError, match=r"density\.stored_words=all"):
        denser.files("densities")
    stored = Pipeline(store, {"density.stored_words": "all"}).build()
    assert same(stored, "contexts") and stored.table("densities") == denser.table("densities")
    assert pq.read_table(stored.files("densities")).num_rows == len(stored.table("densities"))
    fewer = Pipeline(store, {"density.stored_words": 3}).build()
    assert pq.read_table(fewer.files("densities")).num_rows == 3
    smaller = Pipeline(store, {"space.dimensions": 4, "count.min_count": 1}).build()
    assert same(smaller, "triples") and smaller.vector("aardvark/NOUN").shape == (4,)
    assert smaller.settings.density.min_count == 7
    with pytest.raises(CcdsError, match="run `ccds-spark count`"):
        Pipeline(store, {"count.window": 2}).build()
    narrower = Pipeline(store, {"count.window": 2, "count.triples": False}).count()
    assert same(narrower, "tokens") and not same(narrower, "pairs")
    assert list(Model.open(store).snapshot.stages) == ["ingest", "count"]
    with pytest.raises(CcdsError, match=r"count\.triples is false"):
        narrower.triple_count("dog/NOUN", "cat/NOUN", "old/ADJ")
