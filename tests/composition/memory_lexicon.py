"""A small random lexicon, held in memory."""

from collections import Counter
from functools import cached_property

import numpy as np

from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import Pattern
from ccds_spark.errors import Unscorable
from ccds_spark.lexicon.operators import WordOperators
from ccds_spark.syntax.words import Relation
from tests.relations.memory_profiles import profiles_of

NOUNS = [f"{lemma}/NOUN" for lemma in ("dog", "cat", "animal", "ball", "toy", "man")]
VERBS = [f"{lemma}/VERB" for lemma in ("chase", "follow", "see", "sleep")]
OTHERS = ["big/ADJ", "old/ADJ", "fast/ADV"]


class MemoryLexicon:
    """Every verb but `sleep` takes objects. `reads` counts the density matrices handed out."""

    def __init__(self, dimensions=5, features=12, scale=1.0):
        random = np.random.default_rng(0)
        self.targets = NOUNS + VERBS + OTHERS
        self.basis = [f"context{i}/NOUN" for i in range(features)]
        self.frequencies = {word: 1000 // rank for rank, word in enumerate(self.targets, 1)}
        self.vectors, self.ratios, self.densities, self.reads = {}, {}, {}, Counter()
        for word in self.targets:
            self.vectors[word] = np.float32(scale * random.random(dimensions))
            self.ratios[word] = 3 * random.random(features) * (random.random(features) < 0.85)
            for kind in ("context", "correlation", "gram", "hyponym"):
                root = random.random((dimensions, 2 * dimensions)) ** 4
                self.densities[word, kind] = np.float32(scale * (root @ root.T) / root.size)

        def some_nouns():
            return {NOUNS[i]: int(random.integers(1, 9)) for i in random.permutation(6)[:3]}

        self.arguments = {(verb, Relation.SUBJECT): some_nouns() for verb in VERBS}
        self.arguments |= {(verb, Relation.OBJECT): some_nouns() for verb in VERBS[:-1]}
        self.arguments |= {(word, Relation.MODIFIED): some_nouns() for word in OTHERS[:2]}
        self.clauses = {
            verb: list(zip(some_nouns(), some_nouns(), (1, 2, 5), strict=True))
            for verb in VERBS[:-1]
        }

    @cached_property
    def profiles(self):
        random, size = np.random.default_rng(1), len(self.targets)

        def counts():
            return random.integers(4, size=(size, size)) * (1 - np.eye(size))

        arguments = {relation: counts() for relation in Relation}
        patterns = {pattern: counts() for pattern in Pattern}
        return profiles_of(
            self.frequencies, counts(), arguments, patterns, {c: counts() for c in Cue}
        )

    @cached_property
    def operators(self):
        return WordOperators(self.profiles)

    def frequency(self, word):
        return self.frequencies.get(word, 0)

    def argument_count(self, predicate, relation, noun):
        return self.arguments.get((predicate, relation), {}).get(noun, 0)

    def weights(self, word, weighting):
        ratio = self.ratios[self._known(word)]
        ppmi = np.log(np.maximum(ratio, 1))
        forms = {"ratio": ratio, "log-ratio": np.log1p(ratio), "ppmi": ppmi, "lmi": ratio * ppmi}
        return _frozen(forms[weighting])

    def vector(self, word):
        return _frozen(self.vectors[self._known(word)])

    def density(self, word, kind):
        self.reads[word] += 1
        return _frozen(self.densities[self._known(word), kind])

    def argument_vectors(self, predicate, relation):
        counts = self.arguments.get((predicate, relation), {})
        return self._rows(counts), np.array(list(counts.values()), int)

    def clause_vectors(self, verb):
        subjects, objects, counts = ([c[i] for c in self.clauses.get(verb, [])] for i in range(3))
        return self._rows(subjects), self._rows(objects), np.array(counts, int)

    def _rows(self, nouns):
        rows = [self.vectors[noun] for noun in nouns]
        return _frozen(rows).reshape(len(rows), len(self.vectors[NOUNS[0]]))

    def _known(self, word):
        if word not in self.vectors:
            raise Unscorable(f"{word} has no vector")
        return word


def _frozen(values):
    array = np.array(values, np.float32)
    array.flags.writeable = False
    return array
