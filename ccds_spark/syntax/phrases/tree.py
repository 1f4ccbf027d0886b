"""The shapes of phrase. Every word is tagged: `sign/VERB`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

Connective: TypeAlias = Literal["and", "or", "or else", "unless"]


@dataclass(frozen=True)
class Word:
    """A word on its own, of any tag."""

    word: str

    @property
    def words(self) -> tuple[str, ...]:
        return (self.word,)


@dataclass(frozen=True)
class NounPhrase:
    """A noun, after any adjectives. Outside a clause, a bare noun is a `Word`."""

    noun: str
    adjectives: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.adjectives, self.noun)


@dataclass(frozen=True)
class Clause:
    """A verb with a subject, an object, adverbs, or several of these."""

    subject: NounPhrase | None
    verb: str
    object: NounPhrase | None
    adverbs: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        before = self.subject.words if self.subject else ()
        after = self.object.words if self.object else ()
        return (*before, self.verb, *after, *self.adverbs)


@dataclass(frozen=True)
class Coordination:
    """Two phrases and the connective between them."""

    left: Phrase
    connective: Connective
    right: Phrase

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.left.words, *self.right.words)


Phrase: TypeAlias = Word | NounPhrase | Clause | Coordination

PhrasePair: TypeAlias = tuple[Phrase, Phrase]
"""A premise and a hypothesis."""


def spell(phrase: Phrase) -> str:
    """A phrase as tagged text.

    >>> spell(Clause(None, "sign/VERB", NounPhrase("contract/NOUN")))
    'sign/VERB contract/NOUN'
    """
    if isinstance(phrase, Coordination):
        return f"{spell(phrase.left)} {phrase.connective} {spell(phrase.right)}"
    return " ".join(phrase.words)
