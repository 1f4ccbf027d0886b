"""Features and scores on a small real text. A change to these is one that users will see."""

import pytest

from ccds_spark import Model

PAIRS = [
    ("raise tax", "change policy"),
    ("teacher", "worker"),
    ("family need job", "people want work"),
]
SCORES = {
    "aligned": [0.128, 0.9639, 0.445],
    "frequency": [-0.8364, 0.7255, -0.0099],
    "verb-only": [0.1835, 0.4172, 0.2955],
    "additive": [0.4196, 0.317, 0.2046],
    "relational": [0.1265, 0.4172, 0.2013],
    "density-context": [0.4261, 0.8174, 0.7523],
    "density-correlation": [0.2029, 0.4951, 0.455],
    "hyponym-phaser": [0.2895, 1.0, 0.4398],
    "skew": [0.6473, 0.4222, 0.2697],
}
VERB_FEATURES = {
    "bias": 1.0,
    "topic": -0.042,
    "syntax": 0.263,
    "conjuncts": 0.0,
    "inclusion": 0.003,
    "specificity": -0.054,
    "subjects": 0.446,
    "objects": -0.387,
    "as_end": 0.0,
    "as_means": 0.693,
}
NOUN_FEATURES = {
    "bias": 1.0,
    "topic": -0.069,
    "syntax": 0.172,
    "syntax_squared": 0.03,
    "neighbours": 0.454,
    "matches": 0.0,
    "low_rank_cosine": 0.0,
    "y_as_example": 0.0,
    "y_after_of": 0.693,
    "match_lead": 0.0,
    "low_rank": 0.0,
    "siblings": 0.0,
    "inclusion": 0.0,
    "frequency": -1.756,
    "specificity": 0.879,
    "breadth": 0.6,
    "as_category": 1.099,
    "as_head": 0.511,
    "as_modifier": -2.398,
    "after_of": -1.253,
    "subjects": 0.357,
    "x_crowding": 1.508,
    "y_crowding": 1.266,
    "x_as_example": 0.0,
    "x_name": 0.0,
    "y_name": 0.0,
}


@pytest.mark.parametrize("name", SCORES)
def test_scores(real, name):
    assert Model.open(real).score_pairs(PAIRS, name) == pytest.approx(SCORES[name], abs=5e-3)


def test_the_default_scorers_features(real):
    verbs, nouns = Model.open(real).entails(*PAIRS[0]).evidence
    assert verbs.features == pytest.approx(VERB_FEATURES, abs=5e-3)
    assert nouns.features == pytest.approx(NOUN_FEATURES, abs=5e-3)
