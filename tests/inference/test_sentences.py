import re
from math import prod
from pathlib import Path

import pytest

from ccds_spark.answers.steps import worded
from ccds_spark.errors import Cause
from ccds_spark.inference.reading import MAX_CHARACTERS, read_sentences
from ccds_spark.syntax.parsers import load_parser
from tests.inference.taxonomy import Taxonomy, proofs

LABELS = {
    "=>": ["entailment"],
    "==": ["entailment", "entailment"],
    "=/": ["entailment", "neutral"],
    "><": ["contradiction", "contradiction"],
    "??": ["neutral"],
}
LINES = Path(__file__).with_name("sentences.txt").read_text().splitlines()
CASES = [re.split(r" (=>|==|=/|><|\?\?) ", line) for line in LINES if line and line[0] != "#"]


@pytest.mark.parametrize(("premise", "sign", "hypothesis"), CASES)
def test_labels(premise, sign, hypothesis):
    pairs = [(premise, hypothesis), (hypothesis, premise)][: len(LABELS[sign])]
    assert [proof.label for proof in proofs(pairs)] == LABELS[sign]


def test_the_steps_that_are_shown_multiply_to_the_score():
    for proof in proofs([(premise, hypothesis) for premise, _, hypothesis in CASES]):
        steps = [step.probability for step in worded(proof.steps, Taxonomy())]
        assert proof.score == pytest.approx(prod(steps))
        assert proof.score <= min(steps, default=1)
        assert proof.score + proof.contradiction <= 1 + 1e-12


def test_a_step_names_its_polarity_and_the_operator_that_set_it():
    [proof] = proofs([("Every animal ran in the park.", "Every old dog moved.")])
    steps = worded(proof.steps, Taxonomy())
    assert {(str(step), step.polarity, step.operator, step.relation) for step in steps} == {
        ("animal -> dog", "downward", "every", "hyponym"),
        ('insert "old"', "downward", "every", None),
        ("run -> move", "upward", None, "hypernym"),
        ('delete "in the park"', "upward", None, None),
    }


@pytest.mark.parametrize(
    ("premise", "hypothesis", "words"),
    [
        ("A poodle barked.", "A dog barked.", [("poodle/NOUN", "dog/NOUN")]),
        ("No dog barked.", "No poodle barked.", [("poodle/NOUN", "dog/NOUN")]),
        ("A poodle barked.", "A dog barked loudly.", []),
        ("Exactly two poodles barked.", "Exactly two dogs barked.", []),
    ],
)
def test_fitting_is_given_words_in_the_order_that_polarity_needs(premise, hypothesis, words):
    assert proofs([(premise, hypothesis)])[0].word_entailments() == words


def test_what_is_empty_or_too_long_has_a_reason():
    texts = ["", " ... ", "dog " * 251, "A dog ran. " * (MAX_CHARACTERS // 10)]
    texts.append("She saw a dog" + " that chased a cat" * 60)
    found = read_sentences([(text, "A dog ran.") for text in texts], load_parser("fast"), bool)
    empty, dots, sentence, text, deep = found
    assert "40 levels deep" in str(deep)
    assert empty.cause is dots.cause is Cause.EMPTY
    assert "250 tokens" in str(sentence) and "5,000 characters" in str(text)


def test_words_that_together_lead_the_wrong_way_are_marked_down():
    wrong, right, alone = proofs(
        [
            ("An animal moved.", "A dog ran."),
            ("A dog ran.", "An animal moved loudly."),
            ("An animal ran.", "A dog ran."),
        ]
    )
    *words, last = worded(wrong.steps, Taxonomy())
    assert str(last) == "animal, move -> dog, run"
    assert wrong.score < prod(step.probability for step in words)
    assert len(wrong.word_entailments()) == 2
    for proof in right, alone:
        assert not any("other way" in step.reason for step in worded(proof.steps, Taxonomy()))
