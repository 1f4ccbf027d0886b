from itertools import product

import pytest

from ccds_spark.errors import Cause, Reason
from ccds_spark.inference.proofs import counterparts, prove
from ccds_spark.inference.reading import read_phrase
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Word, spell
from tests.composition.memory_lexicon import NOUNS, VERBS, MemoryLexicon

LEXICON = MemoryLexicon()
DOG, CAT, ANIMAL = (NounPhrase(noun) for noun in NOUNS[:3])
OLD_DOG = NounPhrase("dog/NOUN", ("old/ADJ",))
CHASE, FOLLOW = VERBS[:2]


def score(*phrases):
    relations = WordRelations(lambda: LEXICON.profiles)
    pair = tuple(read_phrase(phrase, spell(phrase), relations.knows) for phrase in phrases)
    [proof] = prove(relations, [pair])
    return proof if isinstance(proof, Reason) else proof.score


def test_words_are_aligned_by_role():
    chase = Clause(DOG, CHASE, CAT)
    swapped = {("dog/NOUN", "cat/NOUN"), ("cat/NOUN", "dog/NOUN")}
    assert set(counterparts((chase, Clause(CAT, CHASE, DOG)))) == swapped
    assert counterparts((chase, Clause(None, FOLLOW, CAT))) == [(CHASE, FOLLOW)]
    assert score(Clause(DOG, CHASE, None), Clause(None, CHASE, DOG)) < 0.2
    assert score(chase, Clause(ANIMAL, CHASE, CAT)) == score(DOG, ANIMAL)


def test_a_phrase_entails_what_it_elaborates_and_not_the_reverse():
    full = Clause(OLD_DOG, CHASE, CAT, ("fast/ADV",))
    for less in Clause(DOG, CHASE, CAT), Clause(OLD_DOG, CHASE, None), OLD_DOG, Word(CHASE):
        assert score(full, less) == score(less, less) == 1
        assert score(less, full) < 0.5


def test_a_fake_dog_is_not_thereby_a_dog():
    fake = NounPhrase("dog/NOUN", ("fake/ADJ",))
    for hedged in Clause(fake, CHASE, CAT), Clause(DOG, CHASE, CAT, ("allegedly/ADV",)):
        assert score(hedged, Clause(DOG, CHASE, CAT)) < 0.5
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
        assert (score(p, h) == 1) == valid, (p, h)


def test_a_phrase_is_never_surer_than_its_weakest_step():
    sides = (DOG, CHASE), (ANIMAL, FOLLOW)
    shares = [
        score(Clause(a, v, None), Clause(b, w, None)) / score(a, b) / score(Word(v), Word(w))
        for (a, v), (b, w) in (sides, sides[::-1])
    ]
    # One way round it is the product of its steps. The other way it is marked down as well.
    assert max(shares) == pytest.approx(1, 1e-4) and min(shares) < 1


def test_an_unknown_word_matters_only_if_it_must_be_compared():
    unicorn = Word("unicorn/NOUN")
    assert score(unicorn, ANIMAL) == Reason(Cause.NO_PROFILE, {"word": "unicorn/NOUN", "seen": 0})
    assert score(unicorn, unicorn) == 1
    assert score(Coordination(unicorn, "and", DOG), ANIMAL) == score(DOG, ANIMAL)
