"""Parsed sentences: their types, their diagrams, and their closed forms against the contraction."""

import random
from functools import partial

import numpy as np
import pytest
from discopy import tensor
from discopy.grammar.pregroup import Category, Ty
from numpy.testing import assert_allclose

from ccds_spark import Model, Unscorable
from ccds_spark.algebra import cpm, frobenius, fvect, pregroup
from ccds_spark.composition.diagrams import diagram
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.reductions import reduction
from ccds_spark.composition.sentences import _ROLES, from_tree, read_texts
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.composition.verbs import verb_matrix
from ccds_spark.scoring.builtin_models import MODELS
from ccds_spark.syntax.parsers import load_parser
from ccds_spark.syntax.trees import Tree
from ccds_spark.syntax.universal import projectivise
from ccds_spark.syntax.words import Relation
from tests.composition.memory_lexicon import MemoryLexicon

SIZE = 3
LEXICON = MemoryLexicon(dimensions=SIZE)
WORDS = WordMeanings(LEXICON, ScoreSettings())
SUBJECT, OBJECT, MODIFIED = Relation
spider = partial(frobenius.spider, SIZE)


def parsed(text):
    return read_texts([text], load_parser("fast"))[text]


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("Dogs chase cats.", "n nʳ·s·nˡ n"),
        ("The dog is old", "n·nˡ n nʳ·s·nˡ n"),
        ("a dog with a ball", "n·nˡ n nʳ·n·nˡ n·nˡ n"),
        ("Dogs that chase cats sleep", "n nʳ·n·sˡ·n nʳ·s·nˡ n nʳ·s"),
        ("I saw cats that dogs chased", "n nʳ·s·nˡ n nʳ·n·nˡˡ·sˡ n nʳ·s·nˡ"),
        ("Dogs and cats are sleeping", "n nʳ·n·nˡ n nʳ·s·sˡ·n nʳ·s"),
        ("She sang and danced", "n nʳ·s sʳ·nʳʳ·nʳ·s·sˡ·n nʳ·s"),
    ],
)
def test_words_get_their_usual_types(text, types):
    assert " ".join(map(str, reduction(parsed(text))[1].types)) == types


def test_any_projective_tree_reduces():
    """DisCoPy checks each cup, and `reduce` finds a reduction without them."""
    chance = random.Random(0)
    labels = [*_ROLES, "acl:relcl", "obl", "cop", "cc", "conj"]
    for _ in range(200):
        order = chance.sample(range(7), 7)
        heads = {each: chance.choice(order[:i] or [-1]) for i, each in enumerate(order)}
        lemmas = chance.choices(["that", "not", "dog"], k=7)
        tags = chance.choices(["NOUN", "VERB", "ADJ"], k=7)
        heads = projectivise([heads[each] for each in range(7)])
        tree = Tree(list("abcdefg"), lemmas, tags, tags, heads, chance.choices(labels, k=7))
        derivation = from_tree(tree)
        forms, (types, _) = reduction(derivation)
        assert forms == tree.forms
        assert diagram(derivation).cod == Ty(derivation.category)
        if sum(len(each.wires) for each in types) < 60:
            pregroup.reduce(types, getattr(pregroup, derivation.category))


def matrix(word, *relations):
    return verb_matrix(LEXICON, word, relations)


def full_tensors(state, acting):
    """For some texts, each word's tensor. `acting` gives a verb's or an adjective's matrix."""
    dog, cat, man, ball = (state(f"{noun}/NOUN") for noun in ("dog", "cat", "man", "ball"))
    old, sleep = acting("old/ADJ", MODIFIED), acting("sleep/VERB", SUBJECT).T
    chase = frobenius.copy_subject_cube(acting("chase/VERB", SUBJECT, OBJECT))
    the, spider3 = np.eye(SIZE), spider(3)
    with_object = frobenius.copy_subject_cube(acting("chase/VERB", OBJECT))
    with_subject = frobenius.copy_object_cube(acting("chase/VERB", SUBJECT).T)
    who, which = frobenius.subject_pronoun(SIZE, SIZE), frobenius.object_pronoun(SIZE, SIZE)
    return {
        "The old dog chased a cat": [the, old, [dog], chase, the, [cat]],
        "The man with the ball slept": [the, [man], spider3, the, [ball], sleep],
        "The dog and the cat slept": [the, [dog], spider3, the, [cat], sleep],
        "The dog slept with a ball": [the, [dog], sleep, spider3, the, [ball]],
        "a dog that chased a cat": [the, [dog], who, with_object, the, [cat]],
        "cat/NOUN that dog/NOUN chase/VERB": [[cat], which, [dog], with_subject],
    }


def test_the_closed_forms_on_vectors_are_the_contraction():
    for text, tensors in full_tensors(WORDS.vector, matrix).items():
        tensors = [each[0] if isinstance(each, list) else each for each in tensors]
        expected = fvect.contract(reduction(parsed(text))[1], tensors)
        assert_allclose(MODELS["relational-copy-subject"].compose(WORDS, parsed(text)), expected)


def test_the_closed_forms_on_density_matrices_are_the_contraction():
    for text, tensors in full_tensors(WORDS.density, lambda word, *_: WORDS.density(word)).items():
        states = [each[0] if isinstance(each, list) else cpm.double(each) for each in tensors]
        expected = cpm.contract(reduction(parsed(text))[1], states)
        found = MODELS["density-context-copy-subject"].compose(WORDS, parsed(text))
        assert_allclose(found.matrix, expected / expected.trace(), rtol=1e-6)


def test_discopy_evaluates_a_diagram_to_the_same_vector():
    text = "a dog that chased a cat"
    drawn = diagram(parsed(text))
    arrays = dict(zip(drawn.boxes, full_tensors(WORDS.vector, matrix)[text], strict=False))
    functor = tensor.Functor({Ty("n"): SIZE, Ty("s"): SIZE}, arrays, dom=Category(), dtype=float)
    assert_allclose(functor(drawn).array, MODELS["relational"].compose(WORDS, parsed(text)))


def test_negation_is_the_complement():
    plain, negated = (
        MODELS["relational"].compose(WORDS, parsed(text))
        for text in ("The dog slept", "The dog did not sleep")
    )
    assert_allclose(plain + negated, plain.max())


def test_a_store_scores_sentences_or_says_why_not(built):
    model = Model.open(built)
    premise = "The old dog chased a cat in the garden"
    for name in "relational", "density-context", "additive", "density":
        assert model.entails(premise, premise, name).score == pytest.approx(1)
    for name in "density-context", "additive", "lexical-function", "density":
        assert model.entails(premise, "The farmer signed a letter in the city", name).score < 1
    with pytest.raises(Unscorable, match="unicorn/NOUN is not in the corpus"):
        model.entails(premise, "A unicorn chased a cat in the garden", "relational")
    with pytest.raises(Unscorable, match="no content word"):
        model.entails(premise, "It is in it.", "relational")


@pytest.mark.parametrize(
    ("text", "reason"), [("", "empty"), ("?!", "empty"), ("Dogs bark. " * 60, "over 150 tokens")]
)
def test_a_text_with_no_diagram_has_a_reason(built, text, reason):
    with pytest.raises(Unscorable, match=reason):
        Model.open(built).diagram(text)
