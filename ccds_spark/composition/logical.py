"""The Boolean, partial-function and skew models. In each, a phrase is the meet of its words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra import boolean, skew
from ccds_spark.algebra.partial import override, restriction
from ccds_spark.algebra.skew import Triangular
from ccds_spark.composition.connectives import Connectives
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase, Word

BOOLEAN = Connectives(boolean.meet, boolean.join, boolean.join)
PARTIAL = Connectives(restriction, override, override)
SKEW = Connectives(skew.meet, skew.join, skew.join)


def boolean_vector(words: WordMeanings, phrase: Phrase) -> Floats:
    """A word has the features that it meets more often than chance would have it."""
    if isinstance(phrase, Coordination):
        return BOOLEAN.apply(phrase, partial(boolean_vector, words))
    return reduce(boolean.meet, ((words.features(w, "ppmi") > 0) * 1.0 for w in phrase.words))


def partial_function(words: WordMeanings, phrase: Phrase) -> Floats:
    """The last word's weights, on the features where every word has some."""
    if isinstance(phrase, Coordination):
        return PARTIAL.apply(phrase, partial(partial_function, words))
    return reduce(restriction, map(words.features, phrase.words))


def skew_vector(words: WordMeanings, phrase: Phrase) -> Floats:
    """a and b of the phrase's matrix, since b alone ignores the subject."""
    lexicon = SkewLexicon(words.features, lambda verb: skew.verb(words.features(verb)))
    return lexicon.compose(phrase).both()


def weighted_skew_vector(words: WordMeanings, phrase: Phrase) -> Floats:
    """The same with real weights on each verb's diagonal. That leaves no join."""
    lexicon = SkewLexicon(
        words.features,
        lambda verb: skew.weighted_verb(words.features(verb)),
        Connectives(skew.meet),
    )
    return lexicon.compose(phrase).both()


@dataclass(frozen=True)
class SkewLexicon:
    """Definition 2, given the weights of any word and the matrix of a transitive verb."""

    weights: Callable[[str], Floats]
    transitive_verb: Callable[[str], Triangular]
    connectives: Connectives[Triangular] = SKEW

    def compose(self, phrase: Phrase) -> Triangular:
        match phrase:
            case Word(word):
                # Whatever its tag: as constants, all adjectives would mean the same.
                return skew.noun(self.weights(word))
            case NounPhrase(noun, adjectives):
                matrix = skew.noun(self.weights(noun))
                return skew.adjective(len(matrix.e)) @ matrix if adjectives else matrix
            case Clause(subject, verb, object_, adverbs):
                if object_:
                    matrix = self.transitive_verb(verb) @ self.compose(object_)
                else:
                    matrix = skew.noun(self.weights(verb))
                if adverbs:  # They are all one idempotent matrix, as are the adjectives.
                    matrix = matrix @ skew.adverb(len(matrix.e))
                return self.compose(subject) @ matrix if subject else matrix
            case Coordination():
                return self.connectives.apply(phrase, self.compose)
