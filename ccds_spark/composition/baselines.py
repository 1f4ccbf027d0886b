"""The models that ignore grammar. Their *and* and *or* are the element-wise minimum and maximum."""

import math
from functools import partial, reduce

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.closed_forms import hadamard
from ccds_spark.composition.connectives import Connectives
from ccds_spark.composition.derivations import Text
from ccds_spark.composition.meanings import NO_CONTENT, WordMeanings
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.syntax.phrases.tree import Clause, Coordination, Phrase

POINTWISE: Connectives[Floats] = Connectives(np.minimum, np.maximum)


def frequency(words: WordMeanings, phrase: Phrase) -> Floats:
    """The mean log frequency of the words, as a vector of one entry."""
    counts = [words.lexicon.frequency(word) for word in phrase.words]
    if 0 in counts:
        raise Unscorable(Cause.NOT_IN_CORPUS, word=phrase.words[counts.index(0)])
    logs = map(math.log, sorted(counts))  # Sorted, so that word order breaks no tie.
    return np.array([sum(logs) / len(counts)])


def verb_only(words: WordMeanings, phrase: Phrase) -> Floats:
    """The vector of the head: the verb, or the noun where there is no verb."""
    if isinstance(phrase, Coordination):
        return POINTWISE.apply(phrase, partial(verb_only, words))
    return words.vector(phrase.verb if isinstance(phrase, Clause) else phrase.words[-1])


def additive(words: WordMeanings, phrase: Text) -> Floats:
    if isinstance(phrase, Coordination):
        return POINTWISE.apply(phrase, partial(additive, words))
    if not phrase.words:
        raise Unscorable(NO_CONTENT)
    return reduce(np.add, map(words.vector, sorted(phrase.words)))


def multiplicative(words: WordMeanings, phrase: Phrase) -> Floats:
    if isinstance(phrase, Coordination):
        return POINTWISE.apply(phrase, partial(multiplicative, words))
    return reduce(hadamard, map(words.vector, sorted(phrase.words)))
