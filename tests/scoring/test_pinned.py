"""The papers' models' scores on a small real text. A change to these is one that users will see."""

import pytest

from ccds_spark import Model

PAIRS = [
    ("raise tax", "change policy"),
    ("teacher", "worker"),
    ("family need job", "people want work"),
]
SCORES = {
    "frequency": [-0.8364, 0.7255, -0.0099],
    "verb-only": [0.1835, 0.4172, 0.2955],
    "additive": [0.4196, 0.317, 0.2046],
    "relational": [0.1265, 0.4172, 0.2013],
    "density-context": [0.4261, 0.8174, 0.7523],
    "density-correlation": [0.2029, 0.4951, 0.455],
    "hyponym-phaser": [0.2895, 1.0, 0.4398],
    "skew": [0.6473, 0.4222, 0.2697],
}


@pytest.mark.parametrize("name", SCORES)
def test_scores(real, name):
    assert Model.open(real).score_pairs(PAIRS, name) == pytest.approx(SCORES[name], abs=5e-3)
