"""Features against dense matrices, and the network against finite differences."""

from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from ccds_spark import Model
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import Pattern
from ccds_spark.relations import training
from ccds_spark.relations.classifier import compare
from ccds_spark.relations.evidence import groups
from ccds_spark.relations.features import features
from ccds_spark.relations.labels import CONVERSE, ENTAILING, Label
from ccds_spark.relations.network import shipped, softmax
from ccds_spark.relations.profiles import EXPECTED
from ccds_spark.relations.statistics import expectations
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.words import Relation
from tests.composition.memory_lexicon import MemoryLexicon
from tests.relations.memory_profiles import profiles_of

LEXICON = MemoryLexicon()
WORDS = np.arange(len(LEXICON.targets))
X, Y = np.array(list(product(WORDS, WORDS))).T
NAMES, FORWARD, BACKWARD = features(LEXICON.profiles, X, Y)


def dense(name):
    matrix = np.zeros((len(WORDS), len(WORDS)))
    rows, columns, weights = LEXICON.profiles.lists(name).of(WORDS)
    matrix[rows, columns] = weights
    return matrix


def test_list_features_against_dense_matrices():
    column = dict(zip(NAMES, FORWARD.T, strict=True))
    conjuncts = dense("conjuncts") / dense("conjuncts").sum(axis=1, keepdims=True)
    siblings = np.sqrt(conjuncts @ dense("hyponyms").T)
    assert column["conjuncts_in_hyponyms"] == pytest.approx(siblings.ravel(), abs=1e-5)

    meanings = LEXICON.profiles.vectors("meaning", WORDS)
    kernel = np.exp(12 * meanings @ meanings.T) * (1 - np.eye(len(WORDS)))
    usual = 100 * np.exp(LEXICON.profiles.column("crowding"))[:, None]
    near = np.log1p(kernel @ dense("hyponyms").T / usual)
    assert column["near_hyponyms"] == pytest.approx(near.ravel(), rel=1e-3)


def test_expected_statistics_against_scikit_learn():
    random = np.random.default_rng(0)
    meaning = random.normal(size=(60, 5)).astype(np.float32)
    statistics = {name: random.normal(size=60) for name in EXPECTED}
    nouns = np.arange(60) % 2 == 0
    found = expectations(statistics, meaning, [nouns, ~nouns])["expected_breadth"]
    ridge = Ridge(alpha=1).fit(meaning[nouns], statistics["breadth"][nouns])
    assert found[nouns] == pytest.approx(ridge.predict(meaning[nouns]), abs=1e-4)


def profiles_with(frequencies, either):
    """Words that nothing links, but for one count of "either X or Y" for each pair of rows."""
    size = len(frequencies)
    empty, cue = np.zeros((size, size)), np.zeros((size, size))
    for x, y in either:
        cue[x, y] += 1
    windows = np.random.default_rng(0).integers(5, size=(size, 6))
    tables = (dict.fromkeys(kinds, empty) for kinds in (Relation, Pattern))
    return profiles_of(frequencies, windows, *tables, dict.fromkeys(Cue, empty) | {Cue.EITHER: cue})


def test_a_contrast_between_nouns_counts_for_their_verbs():
    words = "create/VERB destruct/VERB creation/NOUN destruction/NOUN swim/VERB"
    profiles = profiles_with(dict.fromkeys(words.split(), 50), [(2, 3)] * 3 + [(3, 2)])
    names, rows, _ = features(profiles, np.array([0, 0, 2]), np.array([1, 4, 3]))
    assert np.expm1(rows[:, names.index("relatives_contrasted")]) == pytest.approx([4, 0, 0])


@pytest.mark.parametrize(("seen", "tag"), [(5, "PROPN"), (70, "PROPN"), (500, "NOUN")])
def test_a_noun_gives_way_to_a_far_commoner_name(seen, tag):
    profiles = profiles_with({"land/NOUN": 30_000, "china/PROPN": 20_000, "china/NOUN": seen}, [])
    assert compare(profiles, "china/NOUN", "land/NOUN").x == f"china/{tag}"


def test_a_match_counts_for_less_between_commoner_words():
    counts = {"hot/ADJ": 9000, "cold/ADJ": 9000, "wet/ADJ": 90, "dry/ADJ": 90}
    profiles = profiles_with(counts, [(0, 1), (2, 3)])
    names, rows, _ = features(profiles, np.array([0, 2]), np.array([1, 3]))
    common, rare = np.expm1(rows[:, names.index("either")])
    assert rare == pytest.approx(100 * common, rel=1e-4) and common > 0


def test_the_bands_add_up_to_the_cosine():
    column = dict(zip(NAMES, FORWARD.T, strict=True))
    parts = [
        column[f"band_{n}"] * column[f"length_{n}"] * column[f"reverse_length_{n}"]
        for n in range(7)
    ]
    assert sum(parts) == pytest.approx(column["cosine"], abs=1e-5)


def test_a_reversed_pairs_features_are_its_twins():
    assert shipped().features == NAMES
    assert pytest.approx(features(LEXICON.profiles, Y, X)[1], abs=1e-5) == BACKWARD
    assert pytest.approx(FORWARD[:, shipped().twins()]) == BACKWARD


def test_every_feature_has_a_group_that_explains_it():
    assert groups().keys() == {name.removeprefix("reverse_") for name in NAMES}


def test_a_relation_and_its_converse_agree_whatever_the_batch():
    pairs = list(product(LEXICON.targets, repeat=2))
    together = WordRelations(lambda: LEXICON.profiles).relate(pairs)
    for (x, y), relation in list(zip(pairs, together, strict=True))[::7]:
        [alone] = WordRelations(lambda: LEXICON.profiles).relate([(y, x)])
        assert relation.probabilities == pytest.approx(alone.probabilities[CONVERSE], abs=1e-5)
        assert relation.shown.sum() == pytest.approx(1, abs=1e-5)


def test_the_contributions_add_up_to_the_log_odds():
    network = shipped()

    def log_odds(forward, backward):
        entails = softmax(network.logits(forward[None], backward[None]))[0, ENTAILING].sum()
        return np.log(entails / (1 - entails))

    for row in 1, 15, 30:
        shares = network.contributions(FORWARD[row], BACKWARD[row], ENTAILING)
        gain = log_odds(FORWARD[row], BACKWARD[row]) - log_odds(network.means, network.means)
        assert shares.sum() == pytest.approx(gain, abs=0.05 * np.abs(shares).max() + 0.05)


def test_training_learns_a_rule_and_its_converse(monkeypatch):
    monkeypatch.setattr(training, "STEPS", 150)
    values = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    labels = np.where(values[:, 0] > values[:, 1], Label.HYPERNYM, Label.HYPONYM)
    examples = training.Examples(values, values[:, ::-1], np.eye(len(Label), dtype=bool)[labels])
    network = training.train(["size", "reverse_size"], examples.take(np.arange(1000)), seed=0)
    guesses = network.logits(values[1000:], values[1000:, ::-1]).argmax(axis=1)
    assert np.mean(guesses == labels[1000:]) > 0.95


PINNED = {
    ("teacher/NOUN", "worker/NOUN"): {
        "entails": 0.798,
        "sum": 149.926,
        "cosine": 0.319,
        "polarity": 1.298,
        "near_hyponyms": 0.0,
        "contrasted": 0.0,
    },
    ("raise/VERB", "cut/VERB"): {
        "entails": 0.105,
        "sum": 74.494,
        "cosine": 0.191,
        "polarity": -0.685,
        "near_hyponyms": 0.487,
        "contrasted": 0.0,
    },
    ("private/ADJ", "public/ADJ"): {
        "entails": 0.063,
        "sum": 80.216,
        "cosine": 0.18,
        "polarity": 0.243,
        "near_hyponyms": 1.54,
        "contrasted": 3.918,
    },
    ("health_care/NOUN", "program/NOUN"): {
        "entails": 0.205,
        "sum": 125.403,
        "cosine": 0.133,
        "polarity": -0.119,
        "near_hyponyms": 0.305,
        "contrasted": 0.0,
    },
}


def test_features_and_probabilities_on_real_text(real):
    """If these change, stores or weights are out of date: see `versions.py`."""
    relations = Model.open(real).meanings().relations
    for pair, expected in PINNED.items():
        found = relations.explain(*pair)
        values = {"entails": found.score, "sum": sum(found.features.values())} | found.features
        assert {key: values[key] for key in expected} == pytest.approx(expected, rel=0.01, abs=0.02)
