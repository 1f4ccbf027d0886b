"""Laws that must hold of any sentence, tried on generated ones."""

import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tests.inference.taxonomy import proofs
from tests.inference.test_sentences import CASES

# Each takes the number of things in the restrictor, and how many of those are in the scope.
QUANTIFIERS = {
    "some": lambda size, both: both > 0,
    "all": lambda size, both: both == size,
    "no": lambda size, both: both == 0,
    "not all": lambda size, both: both < size,
    "most": lambda size, both: 2 * both > size,
    "at least two": lambda size, both: both >= 2,
    "more than two": lambda size, both: both > 2,
    "at most two": lambda size, both: both <= 2,
    "exactly two": lambda size, both: both == 2,
}
NOUNS = ["poodle", "dog", "animal", "cat"]
PAST = {"run": "ran", "move": "moved", "sleep": "slept", "chase": "chased", "follow": "followed"}
INTRANSITIVE, TRANSITIVE = ["run", "move", "sleep"], ["chase", "follow"]
CHOICES = {
    "quantifier": list(QUANTIFIERS),
    "adjective": ["", "black"],
    "noun": NOUNS,
    "relative": ["", "", "sleep", "run", "move"],
    "negated": [False, False, True],
    "verb": INTRANSITIVE + TRANSITIVE,
    "connective": ["", "", "and", "or"],
    "object_quantifier": ["some", "all", "no", "at most two", "at least two"],
    "object": NOUNS,
}


class Sentence(NamedTuple):
    quantifier: str
    adjective: str
    noun: str
    relative: str
    negated: bool
    verb: str
    connective: str  # before "barked", after an intransitive verb
    object_quantifier: str
    object: str

    def __str__(self):
        words = [self.quantifier, self.adjective, f"{self.noun}s"]
        words += ["that", PAST[self.relative]] if self.relative else []
        words += ["did not", self.verb] if self.negated else [PAST[self.verb]]
        if self.verb in TRANSITIVE:
            words += [self.object_quantifier, f"{self.object}s"]
        elif self.connective:
            words += [self.connective, "bark" if self.negated else "barked"]
        return " ".join(filter(None, words))


class Worlds:
    """Many small worlds at once. A set is an array of worlds by things."""

    def __init__(self, count=30_000, size=5):
        rng = np.random.default_rng(0)

        def some(*shape):
            return rng.random((count, *shape)) < rng.random((count, *[1] * len(shape))) * 1.2

        sets = {name: some(size) for name in ("animal", "move", "sleep", "bark", "black")}
        sets["dog"] = sets["animal"] & some(size)
        sets["poodle"] = sets["dog"] & some(size)
        sets["cat"] = sets["animal"] & ~sets["dog"] & some(size)
        sets["run"] = sets["move"] & some(size)
        sets["follow"] = some(size, size)
        sets["chase"] = sets["follow"] & some(size, size)
        self.sets = sets | {"": np.ones((count, size), bool)}

    def subjects(self, sentence):
        return (
            self.sets[sentence.noun] & self.sets[sentence.adjective] & self.sets[sentence.relative]
        )

    def presupposed(self, sentence):
        """A noun phrase takes it for granted that there are such things."""
        return self.subjects(sentence).any(axis=1) & self.sets[sentence.object].any(axis=1)

    def truth(self, sentence):
        scope = self.sets[sentence.verb]
        if sentence.verb in TRANSITIVE:
            objects = self.sets[sentence.object][:, None, :]
            scope = QUANTIFIERS[sentence.object_quantifier](
                objects.sum(2), (scope & objects).sum(2)
            )
        elif sentence.connective:
            combine = np.logical_and if sentence.connective == "and" else np.logical_or
            scope = combine(scope, self.sets["bark"])
        subjects = self.subjects(sentence)
        both = subjects & (scope ^ sentence.negated)
        return QUANTIFIERS[sentence.quantifier](subjects.sum(1), both.sum(1))


def generated_pairs(count):
    """Each hypothesis is its premise with up to three changes."""
    rng, pairs = random.Random(0), []
    for _ in range(count):
        premise = Sentence(**{name: rng.choice(values) for name, values in CHOICES.items()})
        names = rng.sample(list(CHOICES), rng.randint(1, 3))
        hypothesis = premise._replace(**{name: rng.choice(CHOICES[name]) for name in names})
        pairs += [(premise, hypothesis)] if str(premise) != str(hypothesis) else []
    return pairs


def written(sentence, prefix=""):
    return f"{prefix}{sentence}.".capitalize()


def test_no_entailment_or_contradiction_has_a_countermodel():
    pairs, worlds = generated_pairs(3000), Worlds()
    labels = [proof.label for proof in proofs([tuple(map(written, pair)) for pair in pairs])]
    wrong = []
    for (premise, hypothesis), label in zip(pairs, labels, strict=True):
        if label != "neutral":
            possible = worlds.presupposed(premise) & worlds.presupposed(hypothesis)
            follows = worlds.truth(hypothesis)[possible & worlds.truth(premise)]
            if not (follows == (label == "entailment")).all():
                wrong.append(f"{premise} | {hypothesis} | {label}")
    assert not wrong
    assert labels.count("entailment") > 300 and labels.count("contradiction") > 40


def test_negating_both_sides_reverses_an_entailment():
    pairs = generated_pairs(600)
    plain = proofs([tuple(map(written, pair)) for pair in pairs])
    entailments = [pair for pair, x in zip(pairs, plain, strict=True) if x.label == "entailment"]
    denied = [
        (written(h, "it is not true that "), written(p, "it is not true that "))
        for p, h in entailments
    ]
    failed = [
        pair for pair, x in zip(denied, proofs(denied), strict=True) if x.label != "entailment"
    ]
    assert len(entailments) > 60 and not failed


def test_a_sentence_entails_itself_even_if_it_is_nonsense():
    rng = random.Random(0)
    texts = [text for premise, _, hypothesis in CASES for text in (premise, hypothesis)]
    words = " ".join(texts).split()
    texts += [" ".join(rng.choices(words, k=rng.randint(1, 30))) for _ in range(500)]
    assert {proof.score for proof in proofs([(text, text) for text in texts])} == {1}
    assert all(0 <= proof.score <= 1 for proof in proofs(list(pairwise(texts))))


def test_the_order_of_conjuncts_changes_nothing():
    rng = random.Random(0)
    have = ["a poodle", "a car", "a rifle", "an apple", "a man", "a cat", "a book", "a hat"]
    want = ["a dog", "a vehicle", "a weapon", "a fruit", "a person", "a book"]

    def sentence(nouns):
        *first, last = rng.sample(nouns, len(nouns))
        return f"She saw {', '.join(first)} and {last}."

    found = proofs([(sentence(have), sentence(want)) for _ in range(30)])
    assert {round(proof.score, 9) for proof in found} == {round(0.97**5, 9)}
