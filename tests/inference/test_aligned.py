from itertools import product

import numpy as np
import pytest

from ccds_spark.errors import Cause, Reason
from ccds_spark.inference.alignment import alignments
from ccds_spark.inference.proofs import UNSUPPORTED, explain, prove
from ccds_spark.relations import features
from ccds_spark.relations.features import FEATURES, WordPairs
from ccds_spark.relations.weights import MAX_SUPPORT, Weights
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Word
from tests.composition.memory_lexicon import NOUNS, VERBS, MemoryLexicon

LEXICON = MemoryLexicon()
DOG, CAT, ANIMAL = (NounPhrase(noun) for noun in NOUNS[:3])
OLD_DOG = NounPhrase("dog/NOUN", ("old/ADJ",))
CHASE, FOLLOW = VERBS[:2]


def score(premise, hypothesis):
    [proof] = prove(LEXICON.profiles, [(premise, hypothesis)])
    return proof if isinstance(proof, Reason) else proof.score


def test_words_are_aligned_by_role():
    chase = Clause(DOG, CHASE, CAT)
    assert alignments(chase, Clause(CAT, CHASE, DOG)) == [
        (("dog/NOUN", "cat/NOUN"), ("cat/NOUN", "dog/NOUN"))
    ]
    assert alignments(chase, Clause(None, FOLLOW, CAT)) == [((CHASE, FOLLOW),)]
    assert alignments(Clause(DOG, CHASE, None), Clause(None, CHASE, DOG)) == [((None, "dog/NOUN"),)]
    assert score(chase, Clause(ANIMAL, CHASE, CAT)) == score(DOG, ANIMAL)


def test_a_phrase_entails_what_it_elaborates_and_not_the_reverse():
    full = Clause(OLD_DOG, CHASE, CAT, ("fast/ADV",))
    for less in Clause(DOG, CHASE, CAT), Clause(OLD_DOG, CHASE, None), OLD_DOG, Word(CHASE):
        assert score(full, less) == score(less, less) == 1
        assert score(less, full) <= UNSUPPORTED


def test_a_fake_dog_is_not_thereby_a_dog():
    fake = NounPhrase("dog/NOUN", ("fake/ADJ",))
    for hedged in Clause(fake, CHASE, CAT), Clause(DOG, CHASE, CAT, ("allegedly/ADV",)):
        assert score(hedged, Clause(DOG, CHASE, CAT)) <= UNSUPPORTED
        assert score(hedged, hedged) == 1


def test_connectives_agree_with_truth_tables():
    atoms = [Word(noun) for noun in NOUNS[:3]]
    pairs = [Coordination(a, c, b) for a, c, b in product(atoms, ["and", "or"], atoms) if a != b]
    nested = [Coordination(a, c, atoms[2]) for a, c in product(pairs[:4], ["and", "or"])]
    phrases = atoms + pairs + nested

    def holds(phrase, world):
        if isinstance(phrase, Word):
            return world[atoms.index(phrase)]
        combine = all if phrase.connective == "and" else any
        return combine([holds(phrase.left, world), holds(phrase.right, world)])

    for p, h in product(phrases, phrases):
        valid = all(holds(h, w) for w in product([False, True], repeat=3) if holds(p, w))
        assert (alignments(p, h) == [()]) == valid, (p, h)


def test_the_formula_by_hand_and_the_weakest_steps_veto():
    weights, owners = Weights({}, slope=1, intercept=0, length=0), np.array([0, 0, 2, 2])
    relatedness, direction = np.log([1, 3, 1e9, 1e9]), np.log([2, 2, 1e-3, 1e9])
    both, none, vetoed = weights.probability(relatedness, direction, owners, 3)
    assert (both, none) == (pytest.approx(1 / 2 * 3 / 4 * 4 / 5), 1)
    assert vetoed / (1 - vetoed) == pytest.approx(1e-3 * np.exp(MAX_SUPPORT))


def test_smoothed_evidence_against_dense_matrices(monkeypatch):
    monkeypatch.setattr(features, "_BLOCK", 7)
    profiles, words = LEXICON.profiles, np.arange(len(LEXICON.targets))
    pairs = WordPairs(profiles, *np.array(list(product(words, words))).T)

    def dense(table):
        matrix = np.zeros((len(words), len(words)))
        rows, columns, weights = profiles.links(table).rows(words)
        matrix[rows, columns] = weights
        return matrix

    conjuncts = dense("coordinates") / dense("coordinates").sum(axis=1, keepdims=True)
    siblings = np.sqrt(conjuncts @ dense("associations").T)
    net = (siblings - siblings.T).ravel()
    assert FEATURES["siblings"].of(pairs) == pytest.approx(net, abs=1e-6)

    meanings, landmarks = profiles.meanings(words), profiles.landmarks[0]
    kernel = np.exp(12 * meanings @ meanings.T) * (1 - np.eye(len(words)))
    usual = (1 + kernel[:, landmarks].sum(axis=1, keepdims=True)) / (1 + len(landmarks))
    expected = np.log1p(kernel @ dense("members").T / usual / len(landmarks) * 10)
    assert FEATURES["neighbours"].of(pairs) == pytest.approx(expected.ravel(), rel=1e-4)


def test_the_explanation_adds_up_to_the_score():
    [proof] = prove(LEXICON.profiles, [(Clause(DOG, CHASE, CAT), Clause(ANIMAL, CHASE, None))])
    [step] = (explain(LEXICON.profiles, *each) for each in proof.steps)
    assert (step.premise, step.hypothesis) == ("dog/NOUN", "animal/NOUN")
    assert step.score == pytest.approx(score(DOG, ANIMAL))
    for gate, shares in step.contributions.items():
        assert step.gates[gate] == pytest.approx(1 / (1 + np.exp(-sum(shares.values()))))


def test_an_unknown_word_matters_only_if_it_must_be_compared():
    unicorn = Word("unicorn/NOUN")
    assert score(unicorn, ANIMAL) == Reason(Cause.NO_PROFILE, {"word": "unicorn/NOUN", "seen": 0})
    assert score(unicorn, unicorn) == 1
    assert score(Coordination(unicorn, "and", DOG), ANIMAL) == score(DOG, ANIMAL)
