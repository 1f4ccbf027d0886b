"""Each named model, against its formula written out with dense matrices."""

import numpy as np
import pytest
from numpy.linalg import multi_dot
from numpy.testing import assert_allclose

from ccds_spark.algebra.skew import nabla
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.composition.verbs import original_verb_matrix, verb_matrix
from ccds_spark.errors import Unscorable
from ccds_spark.scoring.builtin_models import MODELS
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Word
from ccds_spark.syntax.words import Relation
from tests.composition.memory_lexicon import MemoryLexicon

LEXICON = MemoryLexicon()
SUBJECT, OBJECT, MODIFIED = Relation
DOG, CAT, CHASE = "dog/NOUN", "cat/NOUN", "chase/VERB"
BIG, OLD, FAST = "big/ADJ", "old/ADJ", "fast/ADV"

SV = Clause(NounPhrase(DOG), CHASE, None)
VO = Clause(None, CHASE, NounPhrase(CAT))
SVO = Clause(NounPhrase(DOG), CHASE, NounPhrase(CAT))
MODIFIERS = Clause(NounPhrase(DOG, (BIG, OLD)), CHASE, None, (FAST,))


def meaning(model, phrase, **settings):
    return MODELS[model].compose(WordMeanings(LEXICON, ScoreSettings(**settings)), phrase)


def check(model, phrase, expected, **settings):
    found = meaning(model, phrase, **settings)
    if MODELS[model].kind == "density":
        found, expected = found.matrix, expected / np.trace(expected)
    assert_allclose(found, expected, rtol=1e-9)


def check_transitive(model, first, second, **settings):
    check(f"{model}-copy-subject", SVO, first, **settings)
    check(f"{model}-copy-object", SVO, second, **settings)
    check(f"{model}-copy-product", SVO, first * second, **settings)
    check(model, SVO, first + second, **settings)


def vector(word):
    return LEXICON.vectors[word].astype(float)


def test_baselines():
    dog, chase, cat = map(vector, SVO.words)
    check("verb-only", SVO, chase)
    check("verb-only", NounPhrase(DOG, (BIG,)), dog)
    check("additive", SVO, dog + chase + cat)
    check("multiplicative", SVO, dog * chase * cat)
    check("additive", Coordination(SV, "and", VO), chase + np.minimum(dog, cat))
    check("additive", Coordination(SV, "or", VO), chase + np.maximum(dog, cat))
    check("frequency", SV, np.log(1000 * 142) / 2)


@pytest.mark.parametrize("weighting", ["token", "type"])
def test_relational(weighting):
    def matrix(word, *relations):
        nouns = [item for r in relations for item in LEXICON.arguments[word, r].items()]
        terms = (
            np.outer(vector(n), vector(n)) * (c if weighting == "token" else 1) for n, c in nouns
        )
        expected = np.diag(vector(word)) @ sum(terms)
        assert_allclose(verb_matrix(LEXICON, word, relations, weighting), expected)
        return expected

    settings, dog, cat = {"argument_weighting": weighting}, vector(DOG), vector(CAT)
    sv, vo = matrix(CHASE, SUBJECT) @ dog, matrix(CHASE, OBJECT) @ cat
    check("relational", Word(CHASE), vector(CHASE), **settings)
    check("relational", SV, sv, **settings)
    check("relational", VO, vo, **settings)
    check("relational", Coordination(SV, "and", VO), sv * vo, **settings)
    check("relational", Coordination(SV, "or", VO), sv + vo, **settings)
    chain = matrix(CHASE, SUBJECT), matrix(BIG, MODIFIED), matrix(OLD, MODIFIED), dog
    check("relational", MODIFIERS, vector(FAST) * multi_dot(chain), **settings)
    both = matrix(CHASE, SUBJECT, OBJECT)
    check_transitive("relational", both @ cat * dog, both @ dog * cat, **settings)


def test_original_relational():
    matrix = sum(count * np.outer(vector(s), vector(o)) for s, o, count in LEXICON.clauses[CHASE])
    assert_allclose(original_verb_matrix(LEXICON, CHASE), matrix)
    dog, cat = vector(DOG), vector(CAT)
    check("original-relational", SV, matrix.T @ dog)
    check("original-relational", VO, matrix @ cat)
    check_transitive("original-relational", matrix @ cat * dog, matrix.T @ dog * cat)


def test_lexical_function():
    matrix = original_verb_matrix(LEXICON, CHASE)
    terms = vector(DOG), matrix.T @ vector(DOG), matrix @ vector(CAT), vector(CAT)
    check("lexical-function", SVO, sum(term / np.linalg.norm(term) for term in terms))


@pytest.mark.parametrize("kind", ["context", "correlation", "gram"])
def test_densities(kind):
    matrices = (LEXICON.densities[w, kind].astype(float) for w in (*SVO.words, BIG, OLD, FAST))
    dog, chase, cat, big, old, fast = (matrix / np.trace(matrix) for matrix in matrices)
    model, sv, vo = f"density-{kind}", chase @ dog @ chase, chase @ cat @ chase
    check(model, Word(DOG), dog)
    check(model, SV, sv)
    check(model, VO, vo)
    check(model, MODIFIERS, multi_dot([fast, chase, big, old, dog, old, big, chase, fast]))
    check(model, Coordination(SV, "and", VO), sv * vo)
    check(model, Coordination(SV, "or", VO), sv / np.trace(sv) + vo / np.trace(vo))
    check_transitive(model, dog * vo, sv * cat)
    check(f"{model}-merged-arguments", SVO, chase @ (dog * cat) @ chase)


def test_boolean_and_partial():
    dog, chase, cat = (LEXICON.weights(word, "ratio") for word in SVO.words)
    check("boolean", Coordination(SV, "and", VO), (dog > 1) & (chase > 1) & (cat > 1))
    check("boolean", Coordination(SV, "unless", VO), (chase > 1) & ((dog > 1) | (cat > 1)))
    check("partial", SVO, cat * (dog > 0) * (chase > 0))
    first = [x or y for x, y in zip(dog, cat, strict=True)]
    check("partial", Coordination(Word(DOG), "or else", Word(CAT)), first)
    check("partial", Coordination(Word(CAT), "unless", Word(DOG)), first)


def test_skew():
    k = 8

    def dense(e, a=0, b=0):
        matrix = np.diag(np.r_[0, e * np.ones(k), 0])
        matrix[0, 1:-1], matrix[1:-1, -1], matrix[0, -1] = a, b, np.sum(np.multiply(a, b))
        return matrix

    def check_skew(phrase, matrix, model="skew"):
        found = meaning(model, phrase, skew_features=k, skew_weighting="ppmi")
        assert_allclose(found, np.r_[matrix[0, 1:-1], matrix[1:-1, -1]], atol=1e-12)

    weights = [LEXICON.weights(word, "ppmi")[:k].astype(float) for word in SVO.words]
    dog, intransitive, cat = (dense(1, each, each) for each in weights)
    chase, adjective, adverb = dense(weights[1] > 0), dense(1, a=1), dense(1, b=1)
    sv, vo = dog @ intransitive, chase @ cat
    check_skew(Word(DOG), dog)
    check_skew(SV, sv)
    check_skew(VO, vo)
    check_skew(SVO, dog @ chase @ cat)
    check_skew(MODIFIERS, adjective @ adjective @ sv @ adverb)
    check_skew(Coordination(SV, "and", VO), sv @ vo)
    check_skew(Coordination(SV, "or", VO), nabla(sv, vo))
    check_skew(Coordination(SV, "or else", VO), nabla(sv, vo))
    check_skew(Coordination(SV, "unless", VO), nabla(vo, sv))
    check_skew(SVO, dog @ dense(weights[1]) @ cat, "skew-weighted")


@pytest.mark.parametrize(
    ("model", "phrase", "reason"),
    [
        ("additive", Coordination(SV, "or else", VO), "no meaning for 'or else'"),
        ("density-gram", Coordination(SV, "unless", VO), "no meaning for 'unless'"),
        ("skew-weighted", Coordination(SV, "or", VO), "no meaning for 'or'"),
        ("relational", Clause(None, "sleep/VERB", NounPhrase(DOG)), "never seen with an object"),
        ("original-relational", Clause(NounPhrase(DOG), "sleep/VERB", None), "both a subject"),
        ("frequency", Word("unicorn/NOUN"), "unicorn/NOUN is not in the corpus"),
    ],
)
def test_a_model_says_what_it_has_no_meaning_for(model, phrase, reason):
    with pytest.raises(Unscorable, match=reason):
        meaning(model, phrase)
