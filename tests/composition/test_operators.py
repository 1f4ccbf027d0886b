"""The laws of the model `density`, on random operators and parsed sentences."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ccds_spark import Model, Unscorable
from ccds_spark.algebra.operators import Operator, as_matrix, blocks, join, saturated
from ccds_spark.composition.operators import operator
from ccds_spark.export import export_densities
from ccds_spark.measures.order import covering, k_fit
from tests.composition.test_sentences import parsed

SIZE = 6
SEEDS = st.integers(0, 10**6)
UPWARD = [
    "The old dog chased a cat",
    "A big old dog that chased a cat is sleeping in the park",
    "The dog or the cat was chased by a man and a woman",
    "Two men sang and danced",
]
DOWNWARD = [
    "No old dog chased a cat",
    "There is no dog in the park",
    "Nobody has chased a cat or a dog",
]


def evidence(random):
    root = random.normal(size=(SIZE, 2))
    return root @ root.T


def lexicons(seed):
    """Two sets of words. Each word of the second lies above the same word of the first."""
    random, found = np.random.default_rng(seed), {}

    def words(side):
        def of(word):
            low = evidence(random)
            return found.setdefault(word, [saturated(low), saturated(low + evidence(random))])[side]

        profiles, operators = SimpleNamespace(find=lambda _: 0), SimpleNamespace(of=of)
        return SimpleNamespace(lexicon=SimpleNamespace(profiles=profiles, operators=operators))

    return words(0), words(1)


def is_below(a, b):
    differences = (as_matrix(y, SIZE) - as_matrix(x, SIZE) for x, y in blocks(a, b))
    return all(np.linalg.eigvalsh(each)[0] > -1e-8 for each in differences)


@given(SEEDS, st.sampled_from(UPWARD + DOWNWARD))
def test_composition_stays_between_zero_and_the_identity(seed, text):
    meaning = operator(lexicons(seed)[0], parsed(text))
    assert is_below(Operator().negated(), meaning) and is_below(meaning, Operator())


@given(SEEDS, st.sampled_from(UPWARD + DOWNWARD))
def test_the_order_of_words_gives_that_of_sentences_and_negation_reverses_it(seed, text):
    low, high = (operator(words, parsed(text)) for words in lexicons(seed))
    if text in DOWNWARD:
        low, high = high, low
    assert is_below(low, high) and not is_below(high, low)
    assert covering(low, high) > 1 > covering(high, low)
    assert covering(high.negated(), low.negated()) == pytest.approx(covering(low, high))


@given(SEEDS)
def test_or_pools_the_evidence(seed):
    random = np.random.default_rng(seed)
    a, b = evidence(random), evidence(random)
    found = join(Operator(saturated(a)), Operator(saturated(b)))
    assert_allclose(found.head, saturated(a + b), atol=1e-8)


@given(SEEDS)
def test_k_fit_is_the_least_squares_multiple(seed):
    random = np.random.default_rng(seed)
    a, b = saturated(evidence(random)), saturated(evidence(random))
    assert k_fit(a, b) == pytest.approx(np.linalg.lstsq(a.reshape(-1, 1), b.ravel())[0][0])


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("The old dog chased a cat in the park", "The dog chased a cat"),
        ("A cat was chased by the old dog", "The dog chased a cat"),
        ("The dog did not chase a cat", "The dog did not chase an old cat"),
        ("A dog is sleeping", "A dog or a cat is sleeping"),
        ("Every dog is sleeping", "Every old dog is sleeping"),
        ("A man without a hat is sleeping", "A man without a red hat is sleeping"),
        ("Two dogs are sleeping", "Dogs are sleeping"),
    ],
)
def test_grammar_alone_gives_these_one_way(premise, hypothesis):
    words = lexicons(0)[0]
    a, b = operator(words, parsed(premise)), operator(words, parsed(hypothesis))
    assert is_below(a, b) and not is_below(b, a)


def test_on_a_store(real, tmp_path):
    model = Model.open(real)
    pairs = [("teacher", "worker"), ("family need job", "job need family"), ("job", "job")]
    related, swapped, same = model.score_pairs(pairs, "density")
    assert related > 0 and swapped < same == 1
    with pytest.raises(Unscorable, match="zyzzyva"):
        model.entails("zyzzyva/NOUN", "job/NOUN", "density")

    export_densities(model, ["job", "need/VERB", "new/ADJ"], tmp_path / "out.npz", "operator")
    for word, matrix in np.load(tmp_path / "out.npz").items():
        assert_allclose(matrix, model.density(word, "operator", normalise=False))
        values = np.linalg.eigvalsh(matrix)
        assert values[0] > -1e-6 and 0 < values[-1] < 1
