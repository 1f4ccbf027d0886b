"""A text's grammatical structure: which word takes or modifies which, and in what order.

`reductions` writes a derivation out as pregroup types and cups, and the models fold over it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal, TypeAlias

from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase, Word
from ccds_spark.syntax.words import split

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")


class Role(Enum):
    """What a dependent is to its head. The subject of a passive is an object."""

    SUBJECT = auto()
    OBJECT = auto()
    COMPLEMENT = auto()  # any other argument: a second object, a clause, or what follows "be"
    ADJECTIVE = auto()
    MODIFIER = auto()  # an adverb, a number, or the first noun of a compound
    ADJUNCT = auto()  # a prepositional phrase, or a relative or adverbial clause
    CONJUNCT = auto()
    NEGATION = auto()
    FUNCTION = auto()  # a determiner, an auxiliary or the like, which passes its head's meaning on


ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.COMPLEMENT)


@dataclass(frozen=True)
class Link:
    """A dependent, with the preposition, relative pronoun or conjunction that brings it in."""

    role: Role
    dependent: Derivation
    before: bool = False  # whether it stands before its head
    marker: Derivation | None = None  # It stands first.
    # The argument that a relative clause lacks, or that a conjoined verb shares with its head.
    gap: Role | None = None


@dataclass(frozen=True)
class Derivation:
    """A word, and its dependents in the order in which it meets them: nearest first on a side."""

    form: str  # as written
    word: str  # as a store spells it
    category: Literal["n", "s"] = "n"
    links: tuple[Link, ...] = ()

    @property
    def lemma(self) -> str:
        return split(self.word)[0]

    @property
    def tag(self) -> str | None:
        return split(self.word)[1]

    @property
    def is_content(self) -> bool:
        return self.tag in CONTENT_TAGS

    @property
    def words(self) -> tuple[str, ...]:
        """The content words, as a phrase's `words` are."""
        words: tuple[str, ...] = (self.word,) if self.is_content else ()
        for link in self.links:
            words = link.dependent.words + words if link.before else words + link.dependent.words
        return words

    def dependents(self, *roles: Role) -> list[Derivation]:
        return [link.dependent for link in self.links if link.role in roles]

    def linked(self, *links: Link) -> Derivation:
        """The same, with more dependents."""
        return replace(self, links=self.links + links)


Text: TypeAlias = Phrase | Derivation
"""What a model that reads sentences is given."""

TextPair: TypeAlias = tuple[Text, Text]


def derive(text: Text) -> Derivation:
    """A phrase's derivation.

    >>> found = derive(Clause(None, "sign/VERB", NounPhrase("contract/NOUN", ("new/ADJ",))))
    >>> found.word, found.links[0].role.name, found.words
    ('sign/VERB', 'OBJECT', ('sign/VERB', 'new/ADJ', 'contract/NOUN'))
    """
    match text:
        case Derivation():
            return text
        case Word(word):
            return leaf(word)
        case NounPhrase(noun, adjectives):
            links = [Link(Role.ADJECTIVE, leaf(each), before=True) for each in reversed(adjectives)]
            return leaf(noun).linked(*links)
        case Clause(subject, verb, object_, adverbs):
            links = [Link(Role.OBJECT, derive(object_))] if object_ else []
            links += [Link(Role.SUBJECT, derive(subject), before=True)] if subject else []
            return leaf(verb).linked(*links, *(Link(Role.MODIFIER, leaf(each)) for each in adverbs))
        case Coordination(left, connective, right):
            marker = leaf(f"{connective}/CCONJ")
            return derive(left).linked(Link(Role.CONJUNCT, derive(right), marker=marker))


def leaf(word: str) -> Derivation:
    """A tagged word on its own."""
    lemma, tag = split(word)
    return Derivation(lemma, word, "s" if tag == "VERB" else "n")


def connective(link: Link) -> str:
    """What joins a conjunct to its head. A comma or "but" counts as "and"."""
    lemma = link.marker.lemma if link.marker else "and"
    return lemma if lemma in ("or", "or else", "unless") else "and"


def is_negative(noun: Derivation) -> bool:
    """Whether an argument negates its clause, as "no dog" and "nobody" do."""
    lemmas = {noun.lemma, *(each.lemma for each in noun.dependents(Role.FUNCTION))}
    return not lemmas.isdisjoint(("no", "neither", "nobody", "nothing", "none"))
