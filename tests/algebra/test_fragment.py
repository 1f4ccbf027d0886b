import numpy as np
import pytest
from numpy.testing import assert_allclose

from ccds_spark.algebra import sets, skew
from ccds_spark.algebra.fragment import SKEW, interpret, parse
from ccds_spark.algebra.pregroup import Ungrammatical

CATEGORIES = {
    **dict.fromkeys(["John", "Mary", "people"], "NP"),
    **dict.fromkeys(["loves", "sees"], "V"),
    "sleeps": "VP",
    "lucky": "Adj",
    "deeply": "Adv",
}
WORLD = {
    "John": {"j"},
    "Mary": {"m"},
    "people": {"j", "m", "b"},
    "loves": sets.verb([("j", "m"), ("b", "m")]),
    "sees": sets.verb([("m", "j"), ("b", "b")]),
    "sleeps": {"m", "b"},
    "lucky": {"j", "m"},
    "deeply": {"m"},
}


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("John loves Mary", "j"),
        ("Mary loves John", ""),
        ("lucky people loves Mary", "j"),
        ("people sees lucky people", "m"),
        ("people sleeps deeply", "m"),
        ("people loves Mary and sleeps", "b"),
        ("John loves Mary or Mary sleeps", "jm"),
        ("people sees John or loves Mary and sleeps", "mb"),
    ],
)
def test_a_sentence_is_the_set_of_subjects_of_which_it_holds(text, subjects):
    assert interpret(parse(text.split(), CATEGORIES), WORLD, sets.SETS) == set(subjects)


def test_skew_semantics_is_the_product_of_the_dense_matrices():
    words = {
        "John": skew.noun(np.full(3, 2.0)),
        "Mary": skew.noun(np.full(3, 5.0)),
        "sleeps": skew.noun(np.array([1.0, 2.0, 3.0])),
        "loves": skew.verb(np.array([1, 0, 1])),
        "lucky": skew.adjective(3),
        "deeply": skew.adverb(3),
    }

    def product(text):
        return np.linalg.multi_dot([words[word].dense() for word in text.split()])

    def meaning(text):
        return interpret(parse(text.split(), CATEGORIES), words, SKEW).dense()

    first, second = "lucky John loves Mary", "Mary sleeps deeply"
    assert_allclose(meaning(f"{first} and {second}"), product(first) @ product(second))
    assert_allclose(meaning(f"{first} or {second}"), skew.nabla(product(first), product(second)))
    # Strong distributivity: a shared subject may be said twice.
    shared = meaning("John loves Mary or sleeps")
    assert_allclose(shared, meaning("John loves Mary or John sleeps"))


@pytest.mark.parametrize(
    ("text", "found"),
    [("John loves", "NP V"), ("John sleeps and", "NP VP 'and'"), ("", "nothing")],
)
def test_an_ungrammatical_string_shows_its_categories(text, found):
    with pytest.raises(Ungrammatical, match=f"got {found}$"):
        parse(text.split(), CATEGORIES)
