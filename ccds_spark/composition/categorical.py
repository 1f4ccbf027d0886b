"""The categorical models: one walk over a phrase, for vectors and for density matrices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.closed_forms import Transitive, Verb, conjugation, hadamard
from ccds_spark.algebra.density import SINGLE, Density, unit_trace
from ccds_spark.algebra.updates import Update
from ccds_spark.composition.connectives import Connectives
from ccds_spark.composition.meanings import WordMeanings, require_nonzero
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase, Word
from ccds_spark.syntax.words import Relation


@dataclass(frozen=True)
class Tensors:
    """What each part of speech is, in one family of models."""

    state: Callable[[str], Floats]
    predicate: Callable[[str, tuple[Relation, ...]], Verb]  # a verb or an adjective
    adverb: Callable[[str, Floats], Floats]
    connectives: Connectives[Floats]

    def compose(self, phrase: Phrase, transitive: Transitive) -> Floats:
        match phrase:
            case Word(word):
                return self.state(word)
            case NounPhrase():
                return self._noun_phrase(phrase)
            case Clause():
                meaning = self._clause(phrase, transitive)
                for adverb in phrase.adverbs:
                    meaning = self.adverb(adverb, meaning)
                return meaning
            case Coordination():
                return self.connectives.apply(phrase, lambda part: self.compose(part, transitive))

    def _noun_phrase(self, phrase: NounPhrase) -> Floats:
        meaning = self.state(phrase.noun)
        for adjective in reversed(phrase.adjectives):
            meaning = self.predicate(adjective, (Relation.MODIFIED,)).on_object(meaning)
        return meaning

    def _clause(self, clause: Clause, transitive: Transitive) -> Floats:
        subject, object_ = clause.subject, clause.object
        if subject and object_:
            verb = self.predicate(clause.verb, (Relation.SUBJECT, Relation.OBJECT))
            return transitive(verb, self._noun_phrase(subject), self._noun_phrase(object_))
        if subject:
            verb = self.predicate(clause.verb, (Relation.SUBJECT,))
            return verb.on_subject(self._noun_phrase(subject))
        if object_:
            verb = self.predicate(clause.verb, (Relation.OBJECT,))
            return verb.on_object(self._noun_phrase(object_))
        return self.state(clause.verb)


def relational(words: WordMeanings, phrase: Phrase, transitive: Transitive) -> Floats:
    """Vectors, with verbs and adjectives as in equation 14."""
    return _vectors(words, words.relational).compose(phrase, transitive)


def original_relational(words: WordMeanings, phrase: Phrase, transitive: Transitive) -> Floats:
    """Vectors, with each verb as Σ subj objᵀ. Adjectives are still as in equation 14."""

    def predicate(word: str, relations: tuple[Relation, ...]) -> Verb:
        if Relation.MODIFIED in relations:
            return words.relational(word, relations)
        return words.original_relational(word)

    return _vectors(words, predicate).compose(phrase, transitive)


def density(
    words: WordMeanings, phrase: Phrase, transitive: Transitive, kind: DensityKind
) -> Density:
    """Density matrices. A verb, an adjective or an adverb v takes n to vᵀ n v."""

    def operator(word: str) -> Verb:
        return conjugation(words.density(word, kind), SINGLE)

    tensors = Tensors(
        state=lambda word: words.density(word, kind),
        predicate=lambda word, _: operator(word),
        adverb=lambda word, clause: operator(word).on_subject(clause),
        connectives=Connectives(hadamard, lambda x, y: unit_trace(x) + unit_trace(y)),
    )
    matrix = tensors.compose(phrase, transitive)
    require_nonzero(matrix, phrase)
    # vᵀ n v cubes the spread of the eigenvalues, so that real ones sink below the tolerance. But
    # conjugation, ⊙ and + keep matrices definite, so the words can vouch for the support.
    return Density(matrix, SINGLE, lambda: all(words.is_definite(w, kind) for w in phrase.words))


def updated(words: WordMeanings, phrase: Phrase, update: Update) -> Density:
    """Hyponym matrices. A verb acts on its object, and the result acts on the subject."""

    def state(word: str) -> Floats:
        return words.lexicon.density(word, "hyponym").astype(np.float64)

    tensors = Tensors(
        state=state,
        predicate=lambda word, _: Verb(*[partial(update, state(word))] * 2),
        adverb=lambda word, clause: update(state(word), clause),
        connectives=Connectives(hadamard, np.add),
    )
    matrix = tensors.compose(phrase, lambda verb, s, o: update(verb.on_object(o), s))
    require_nonzero(matrix, phrase)
    return Density(matrix, SINGLE, has_scale=True)


def _vectors(
    words: WordMeanings, predicate: Callable[[str, tuple[Relation, ...]], Verb]
) -> Tensors:
    return Tensors(
        state=words.vector,
        predicate=predicate,
        # No arguments are counted for an adverb, so its matrix is the Frobenius copy of its vector.
        adverb=lambda word, clause: hadamard(clause, words.vector(word)),
        connectives=Connectives(hadamard, np.add),
    )
