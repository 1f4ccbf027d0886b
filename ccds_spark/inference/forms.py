"""Logical forms: the normalised trees that inference works on.

*No old dog chased a cat* is `Negation(Clause(any old dog, chase(object: a cat)))`. Forms are plain
tuples, so two that are equal mean the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from ccds_spark.inference.signatures.determiners import Quantifier
from ccds_spark.inference.signatures.modifiers import NON_COMMITTAL, Mode
from ccds_spark.inference.signatures.prepositions import EXEMPLIFYING
from ccds_spark.inference.signatures.subordinators import Subordinator

Role: TypeAlias = Literal[
    "subject", "object", "recipient", "oblique", "complement", "purpose",
    "modifier", "relative", "aside", "possessor", "measure", "other",
]  # fmt: skip
"""A relative is said of its noun. An aside is a whole clause: *the town where he died*."""

Inflection: TypeAlias = Literal["", "singular", "plural", "comparative", "superlative"]
Tense: TypeAlias = Literal["", "past", "past progressive", "present", "future"]

_NO_PLACES = {"of", "for", *EXEMPLIFYING}


class Compound(NamedTuple):
    """A word of its own that a head makes with some of its modifiers: `hot_dog/NOUN`."""

    word: str
    modifiers: tuple[str, ...]  # their lemmas


class Term(NamedTuple):
    """A word with its dependents: a noun phrase if it has a quantifier, or else a predicate."""

    lemma: str
    tag: str
    text: str  # as written; in lower case, unless it is a name
    links: tuple[Link, ...] = ()
    quantifier: Quantifier | None = None
    inflection: Inflection = ""
    compound: Compound | None = None
    tense: Tense = ""
    voice: Role = "subject"  # the role of its clause's subject, which a passive makes the object

    @property
    def word(self) -> str:
        return f"{self.lemma}/{self.tag}"

    @property
    def whole_lemma(self) -> str:
        """With its particle, if it is a verb that has one: `give_up`."""
        for link in self.links if self.tag == "VERB" else ():
            if link.role == "modifier" and link.lemma in ("up", "on", "out", "off"):
                return f"{self.lemma}_{link.lemma}"
        return self.lemma

    def with_link(self, link: Link) -> Term:
        return self._replace(links=(*self.links, link))

    def without(self, *links: Link) -> Term:
        return self._replace(links=tuple([link for link in self.links if link not in links]))


class Link(NamedTuple):
    """A dependent of a term."""

    role: Role
    form: Form
    marker: str = ""  # a preposition
    fixed: bool = False  # whether dropping it would change the meaning of its head
    host: str = ""  # the noun from which a prepositional phrase was lifted to its verb
    is_tied: bool = False  # whether it can only be said of that noun

    @property
    def lemma(self) -> str:
        """That of its first main word."""
        return self.form.lemma if isinstance(self.form, Term) else heads(self.form)[0].lemma

    @property
    def is_predicative(self) -> bool:
        """Whether it could be said of its noun in a clause: *that barks*, *in the park*."""
        is_place = self.role == "oblique" and self.marker not in _NO_PLACES and not self.fixed
        return is_place or self.role == "relative"


class Clause(NamedTuple):
    """A noun phrase, and what is said of it, which is in its scope."""

    noun: Term
    body: Form
    role: Role = "subject"  # An object stands here if its scope is not upward, as with *few*.
    marker: str = ""


class Negation(NamedTuple):
    word: str
    body: Form


class Modal(NamedTuple):
    mode: Mode
    body: Form


class Subordination(NamedTuple):
    subordinator: Subordinator
    clause: Form
    body: Form  # the main clause


class Junction(NamedTuple):
    connective: Literal["and", "or"]
    parts: tuple[Form, ...]


Form: TypeAlias = Term | Clause | Negation | Modal | Subordination | Junction

AS_SUBJECT = ":"
"""Marks a complement that is, or may be written as, its predicate's subject."""

AS_GOING_ON = "on"
"""Marks the complement in *kept him waiting*, which holds, unlike that in *kept him from it*."""

BE = Term("be", "AUX", "be")


def join(connective: Literal["and", "or"], forms: Iterable[Form]) -> Form:
    """One form stands alone, and junctions of the same kind merge."""
    parts: list[Form] = []
    for form in forms:
        is_same = isinstance(form, Junction) and form.connective == connective
        parts += form.parts if isinstance(form, Junction) and is_same else (form,)
    return parts[0] if len(parts) == 1 else Junction(connective, tuple(parts))


def modifier(form: Form) -> Link:
    """A modifier, which cannot be dropped if it is one like *fake*."""
    word = heads(form)[0]
    return Link("modifier", form, "", word.lemma in NON_COMMITTAL or word.text in NON_COMMITTAL)


def conjuncts(form: Form) -> tuple[Form, ...]:
    return form.parts if isinstance(form, Junction) and form.connective == "and" else (form,)


def negate(word: str, form: Form) -> Form:
    """Two negations cancel, and *not (A or B)* is *not A and not B*."""
    if isinstance(form, Negation):
        return form.body
    if isinstance(form, Junction) and form.connective == "or":
        return join("and", [negate(word, part) for part in form.parts])
    return Negation(word, form)


def predicate(subject: Form, body: Form) -> Form:
    """Say `body` of a subject, which may be negative or coordinated."""
    if isinstance(subject, Term):
        return Clause(subject, body)
    if isinstance(subject, Junction):
        return join(subject.connective, [predicate(part, body) for part in subject.parts])
    if isinstance(subject, Negation):
        return negate(subject.word, predicate(subject.body, body))
    return Clause(Term("that", "PRON", "that", (Link("complement", subject, fixed=True),)), body)


def heads(form: Form) -> list[Term]:
    """A form's main words: its predicates, or the nouns of a noun phrase."""
    if isinstance(form, Term):
        return [form]
    if isinstance(form, Junction):
        return [head for part in form.parts for head in heads(part)]
    return heads(form.body)


def map_heads(form: Form, change: Callable[[Term], Form]) -> Form:
    if isinstance(form, Term):
        return change(form)
    if isinstance(form, Junction):
        return join(form.connective, [map_heads(part, change) for part in form.parts])
    return form._replace(body=map_heads(form.body, change))


def with_tense(form: Form, tense: Tense) -> Form:
    """Give a tense to each of a form's predicates that has none."""
    return map_heads(form, lambda word: word._replace(tense=word.tense or tense))


def spell(form: Form | Link) -> str:
    """A form in words, for a proof.

    >>> dogs = Term("dog", "NOUN", "dogs", (Link("modifier", Term("old", "ADJ", "old")),))
    >>> spell(Negation("not", Clause(dogs, Term("run", "VERB", "ran"))))
    'not: old dogs ran'
    """
    return " ".join(filter(None, _words(form)))


def _words(form: Form | Link) -> Iterator[str]:
    match form:
        case Term():
            yield from _term_words(form)
        case Link():
            is_agent = form.role == "subject"
            yield from ("by" if is_agent else form.marker, spell(form.form))
        case Clause(noun, body, "subject"):
            is_verbal = heads(body)[0].tag in ("VERB", "AUX")
            yield from (spell(noun), "" if is_verbal else "be", spell(body))
        case Clause():
            yield from (spell(form.body), form.marker, spell(form.noun))
        case Negation():
            yield f"not{':' * isinstance(form.body, Clause)} {spell(form.body)}"
        case Modal():
            yield from (form.mode.name, spell(form.body))
        case Subordination():
            yield from (spell(form.body), form.subordinator.name, spell(form.clause))
        case Junction():
            yield f" {form.connective} ".join(map(spell, form.parts))


def _term_words(term: Term) -> list[str]:
    roles = ("subject",) if term.voice == "other" else ()
    before = [
        link
        for link in term.links
        if link.role in ("possessor", *roles)
        or (link.role == "modifier" and term.tag not in ("VERB", "AUX"))
    ]
    measures = [link for link in term.links if link.role == "measure"]
    after = [link for link in term.links if link not in before and link not in measures]
    words = [*(spell(link.form) for link in before), term.text, *map(spell, after)]
    is_definite = term.tag in ("PROPN", "PRON") or any(x.role == "possessor" for x in before)
    determiner = term.quantifier.name if term.quantifier else ""
    if determiner == "the" and is_definite:
        determiner = ""
    elif determiner == "every" and term.inflection == "plural":
        determiner = "all"
    elif determiner == "a" and words[0].startswith(tuple("aeiou")):
        determiner = "an"
    return [*(f"{spell(link)} of" for link in measures), determiner, *words]
