"""The categorical models: one walk over a derivation, for vectors and for density matrices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.closed_forms import Transitive, Verb, conjugation, hadamard
from ccds_spark.algebra.density import SINGLE, Density, unit_trace
from ccds_spark.algebra.updates import Update
from ccds_spark.composition.connectives import Connectives
from ccds_spark.composition.derivations import (
    ARGUMENTS,
    Derivation,
    Link,
    Role,
    Text,
    connective,
    derive,
    is_negative,
)
from ccds_spark.composition.meanings import NO_CONTENT, WordMeanings, require_nonzero
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.syntax.words import Relation


@dataclass(frozen=True)
class Tensors:
    """What each kind of word does, in one family of models."""

    state: Callable[[str], Floats]
    predicate: Callable[[str, tuple[Relation, ...]], Verb]  # a verb or an adjective
    adverb: Callable[[str, Floats], Floats]
    connectives: Connectives[Floats]
    negation: Callable[[Floats], Floats]

    def compose(self, text: Text, transitive: Transitive) -> Floats:
        """Contract a text's reduction, a word at a time, by the closed forms."""
        meaning = _Contraction(self, transitive, isinstance(text, Derivation)).phrase(derive(text))
        if meaning is None:
            raise Unscorable(NO_CONTENT)
        return meaning


@dataclass(frozen=True)
class _Contraction:
    """A function word has no state. It is the unit of the Frobenius merge, written None here."""

    tensors: Tensors
    transitive: Transitive
    # If so, function words are passed over, and so is an adjective or adverb with no meaning.
    is_parsed: bool

    def phrase(self, head: Derivation) -> Floats | None:
        subject, object_, complement = (
            _merge(*map(self.phrase, head.dependents(role))) for role in ARGUMENTS
        )
        return self._modified(_merge(self._applied(head, subject, object_), complement), head)

    def _applied(
        self, head: Derivation, subject: Floats | None, object_: Floats | None
    ) -> Floats | None:
        """A word, given its arguments. One that is no verb, such as "be", merges them."""
        verb = partial(self.tensors.predicate, head.word)
        if head.tag == "VERB":
            if subject is not None and object_ is not None:
                return self.transitive(verb((Relation.SUBJECT, Relation.OBJECT)), subject, object_)
            if subject is not None:
                return verb((Relation.SUBJECT,)).on_subject(subject)
            if object_ is not None:
                return verb((Relation.OBJECT,)).on_object(object_)
        state = self.tensors.state(head.word) if self._has_state(head) else None
        return _merge(subject, state, object_)

    def _has_state(self, word: Derivation) -> bool:
        return word.is_content or not self.is_parsed

    def _modified(self, meaning: Floats | None, head: Derivation) -> Floats | None:
        """A meaning, after a word's modifiers, then its negation, and then its conjuncts."""
        for link in head.links:
            if link.role in (Role.ADJECTIVE, Role.MODIFIER, Role.ADJUNCT):
                meaning = self._modifier(meaning, link)

        negations = len(head.dependents(Role.NEGATION))
        negations += sum(map(is_negative, head.dependents(*ARGUMENTS, Role.ADJUNCT)))
        if self.is_parsed and meaning is not None and negations % 2:
            meaning = self.tensors.negation(meaning)

        for link in head.links:
            if link.role is Role.CONJUNCT:
                operation = self.tensors.connectives.operation(connective(link))
                other = self.phrase(link.dependent)
                if meaning is None or other is None:
                    meaning = _merge(meaning, other)
                else:
                    meaning = operation(meaning, other)
        return meaning

    def _modifier(self, meaning: Floats | None, link: Link) -> Floats | None:
        word = link.dependent
        is_simple = self._has_state(word) and not word.dependents(*ARGUMENTS)
        if meaning is None or link.role is Role.ADJUNCT or not is_simple:
            # A preposition or a relative pronoun merges the two phrases that it joins.
            other = self.phrase(word)
            if other is not None and link.marker and link.marker.lemma == "without":
                other = self.tensors.negation(other)
            return _merge(meaning, other)
        try:
            if link.role is Role.ADJECTIVE:
                meaning = self.tensors.predicate(word.word, (Relation.MODIFIED,)).on_object(meaning)
            else:
                meaning = self.tensors.adverb(word.word, meaning)
        except Unscorable:
            if not self.is_parsed:
                raise
        return self._modified(meaning, word)


def _merge(*meanings: Floats | None) -> Floats | None:
    present = [meaning for meaning in meanings if meaning is not None]
    return reduce(hadamard, present) if present else None


def _vector_negation(vector: Floats) -> Floats:
    return vector.max() - vector


def _matrix_negation(matrix: Floats) -> Floats:
    return np.linalg.eigvalsh(matrix)[-1] * np.eye(len(matrix)) - matrix


def relational(words: WordMeanings, phrase: Text, transitive: Transitive) -> Floats:
    """Vectors, with verbs and adjectives as in equation 14."""
    return _vectors(words, words.relational).compose(phrase, transitive)


def original_relational(words: WordMeanings, phrase: Text, transitive: Transitive) -> Floats:
    """Vectors, with each verb as Σ subj objᵀ. Adjectives are still as in equation 14."""

    def predicate(word: str, relations: tuple[Relation, ...]) -> Verb:
        if Relation.MODIFIED in relations:
            return words.relational(word, relations)
        return words.original_relational(word)

    return _vectors(words, predicate).compose(phrase, transitive)


def density(
    words: WordMeanings, phrase: Text, transitive: Transitive, kind: DensityKind
) -> Density:
    """Density matrices. A verb, an adjective or an adverb v takes n to vᵀ n v."""

    def state(word: str) -> Floats:
        try:
            return words.density(word, kind)
        except Unscorable as error:
            if not (isinstance(phrase, Derivation) and error.reason.cause is Cause.TOO_RARE):
                raise
        # So that one rare word does not cost a sentence its score, it is its vector's pure state.
        return unit_trace(np.outer(words.vector(word), words.vector(word)))

    def operator(word: str) -> Verb:
        return conjugation(state(word), SINGLE)

    tensors = Tensors(
        state=state,
        predicate=lambda word, _: operator(word),
        adverb=lambda word, clause: operator(word).on_subject(clause),
        connectives=Connectives(hadamard, lambda x, y: unit_trace(x) + unit_trace(y)),
        negation=_matrix_negation,
    )
    matrix = tensors.compose(phrase, transitive)
    require_nonzero(matrix, phrase)
    # vᵀ n v cubes the spread of the eigenvalues, so that real ones sink below the tolerance. But
    # conjugation, ⊙ and + keep matrices definite, so the words can vouch for the support.
    # A sentence may have a negation or a pure state, which do not.
    if isinstance(phrase, Derivation):
        return Density(matrix, SINGLE)
    return Density(matrix, SINGLE, lambda: all(words.is_definite(w, kind) for w in phrase.words))


def updated(words: WordMeanings, phrase: Text, update: Update) -> Density:
    """Hyponym matrices. A verb acts on its object, and the result acts on the subject."""

    def state(word: str) -> Floats:
        return words.lexicon.density(word, "hyponym").astype(np.float64)

    tensors = Tensors(
        state=state,
        predicate=lambda word, _: Verb(*[partial(update, state(word))] * 2),
        adverb=lambda word, clause: update(state(word), clause),
        connectives=Connectives(hadamard, np.add),
        negation=_matrix_negation,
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
        negation=_vector_negation,
    )
