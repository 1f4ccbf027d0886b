"""A compound against its head, on profiles whose cosines are set by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from ccds_spark.relations.heads import called_by_head
from ccds_spark.relations.labels import Label, WordRelation, believed, certainly

# Each word's frequency, and the angle of its vector in degrees
WORDS = {
    "court/NOUN": (9000, 0),
    "tennis_court/NOUN": (300, 85),
    "squash_court/NOUN": (40, 95),
    "kangaroo_court/NOUN": (300, 200),
    "mock_court/NOUN": (5, 280),
    "york/PROPN": (900, 0),
    "new_york/PROPN": (800, 0),
    "alvin_york/PROPN": (10, 0),
    "alvin/PROPN": (200, 0),
    "new/PROPN": (800, 0),
    "new/ADJ": (9000, 0),
}
SPELLINGS = list(WORDS)
ANGLES = np.radians([angle for _, angle in WORDS.values()])
HEADS = np.array([SPELLINGS.index(w.split("_")[1]) if "_" in w else -1 for w in WORDS])
PROFILES = SimpleNamespace(
    compounds={w: (row, WORDS[w][0]) for row, w in enumerate(WORDS) if "_" in w},
    column={"head": HEADS}.get,
    compounds_of=lambda head: np.flatnonzero(head == HEADS),
    cosines=lambda x, y: np.cos(ANGLES[x] - ANGLES[y]),
    spell=lambda rows: [SPELLINGS[row] for row in rows],
    frequency=lambda word: WORDS.get(word, (0,))[0],
)


def relate(x, y, classified=0.2):
    found = WordRelation(x, y, believed(certainly(Label.SYNONYM), classified))
    return called_by_head(PROFILES, found)


def test_a_compound_that_is_like_another_with_its_head_is_a_kind_of_that():
    found = relate("tennis_court/NOUN", "court/NOUN")
    assert (found.entails, found.entailed) == pytest.approx((0.95, 0))
    assert found.why.endswith("a cosine of 0.98 with those of squash court")
    assert relate("court/NOUN", "tennis_court/NOUN").entailed == pytest.approx(0.95)


def test_a_common_compound_that_is_like_none_is_left_to_the_classifier():
    found = relate("kangaroo_court/NOUN", "court/NOUN")
    assert (found.entails, found.why) == (pytest.approx(0.2), "")


def test_a_rare_compound_is_not_taken_for_an_idiom():
    assert relate("mock_court/NOUN", "court/NOUN").entails == pytest.approx(0.95 * 30 / 35)


def test_only_a_first_name_may_be_left_out():
    assert "first name" in relate("alvin_york/PROPN", "york/PROPN", classified=0.99).why
    assert not relate("new_york/PROPN", "york/PROPN").why
