"""A derivation as pregroup types, with the cups that reduce them.

A word has its own type, and an adjoint for each argument. A modifier takes what its head has on
that side, and gives it back. So the types reduce by construction, however long the sentence.

>>> from ccds_spark.composition.derivations import derive
>>> from ccds_spark.syntax.phrases.tree import Clause, NounPhrase
>>> phrase = Clause(NounPhrase("dog/NOUN", ("old/ADJ",)), "bark/VERB", None)
>>> forms, found = reduction(derive(phrase))
>>> forms, [str(each) for each in found.types], found.cups
(['old', 'dog', 'bark'], ['n·nˡ', 'n', 'nʳ·s'], ((1, 2), (0, 3)))
"""

from itertools import count
from typing import NamedTuple

from ccds_spark.algebra.pregroup import Reduction, Type, Wire, n, s
from ccds_spark.composition.derivations import ARGUMENTS, Derivation, Link, Role
from ccds_spark.errors import Unscorable

MAX_WIRES = 128
"""Of one word. A modifier of a modifier has twice its wires, so a chain of them must end."""


class _End(NamedTuple):
    """One wire of one word."""

    number: int
    wire: Wire


class _Span(NamedTuple):
    """Some neighbouring words, their cups, and the wires that are still open."""

    words: list[tuple[str, list[_End]]]
    cups: list[tuple[_End, _End]]
    open: list[_End]

    def join(self, right: "_Span", size: int) -> "_Span":
        """With the next span, and so many cups between the two."""
        cups = zip(reversed(self.open[-size:]), right.open[:size], strict=True)
        open_ = self.open[:-size] + right.open[size:]
        return _Span(self.words + right.words, [*self.cups, *right.cups, *cups], open_)


def reduction(derivation: Derivation) -> tuple[list[str], Reduction]:
    """The words as written, and their reduction to s or n. Inner cups come first."""
    span = _Builder().phrase(derivation, _category(derivation))
    places = {end: place for place, end in enumerate(e for _, ends in span.words for e in ends)}
    types = tuple(_type(ends) for _, ends in span.words)
    cups = tuple((places[left], places[right]) for left, right in span.cups)
    return [form for form, _ in span.words], Reduction(types, cups)


class _Builder:
    def __init__(self) -> None:
        self._numbers = count()

    def phrase(self, head: Derivation, output: Type) -> _Span:
        """A word and its dependents, with the wires of `output` left open."""
        left = right = Type()  # the adjoints that still wait for an argument
        for link in head.links:
            if link.role in ARGUMENTS and link.before:
                left = left @ _category(link.dependent).r
            elif link.role in ARGUMENTS:
                right = _category(link.dependent).l @ right
        span = self._word(head.form, left @ output @ right)
        waiting_left, waiting_right = len(left.wires), len(right.wires)

        for link in head.links:
            if link.role in ARGUMENTS:
                other, size = self.phrase(link.dependent, _category(link.dependent)), 1
                waiting_left -= link.before
                waiting_right -= not link.before
            elif link.before:
                taken = _type(span.open[: len(span.open) - waiting_right])
                other, size = self._modifier(link, taken @ taken.l), len(taken.wires)
            else:
                # A conjoined verb that has no subject of its own takes its head's.
                shared = link.role is Role.CONJUNCT and link.gap and waiting_left
                taken = _type(span.open[waiting_left - bool(shared) :])
                other, size = self._modifier(link, taken.r @ taken), len(taken.wires)
            span = other.join(span, size) if link.before else span.join(other, size)
        return span

    def _modifier(self, link: Link, output: Type) -> _Span:
        if link.marker is None:
            return self.phrase(link.dependent, output)
        gaps = {Role.SUBJECT: n.r @ s, Role.OBJECT: s @ n.l}
        taken = gaps[link.gap] if link.gap else _category(link.dependent)
        marker = self._word(link.marker.form, output @ taken.l)
        return marker.join(self.phrase(link.dependent, taken), len(taken.wires))

    def _word(self, form: str, type_: Type) -> _Span:
        if len(type_.wires) > MAX_WIRES:
            raise Unscorable(f"the type of '{form}' would have over {MAX_WIRES} wires")
        ends = [_End(next(self._numbers), wire) for wire in type_.wires]
        return _Span([(form, ends)], [], ends)


def _category(derivation: Derivation) -> Type:
    return s if derivation.category == "s" else n


def _type(ends: list[_End]) -> Type:
    return Type(tuple(end.wire for end in ends))
