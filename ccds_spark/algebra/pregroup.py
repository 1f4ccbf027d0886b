"""Lambek's pregroup grammar, over the noun phrase n and the sentence s.

>>> print(TRANSITIVE)
nʳ·s·nˡ
>>> reduce([n, TRANSITIVE, n]).cups
((0, 1), (3, 4))
>>> reduce([n, TRANSITIVE])
Traceback (most recent call last):
ccds_spark.algebra.pregroup.Ungrammatical: n | nʳ·s·nˡ does not reduce to s: s·nˡ is left over
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ccds_spark.errors import CcdsError

Cups: TypeAlias = tuple[tuple[int, int], ...]


class Ungrammatical(CcdsError):
    """A string that the grammar does not generate."""


class Wire(NamedTuple):
    """A basic type, after some right adjoints (or left ones, if the number is negative)."""

    name: str
    adjoints: int = 0

    def cancels(self, right: Wire) -> bool:
        """p·pʳ ≤ 1 and pˡ·p ≤ 1."""
        return right == Wire(self.name, self.adjoints + 1)

    def __str__(self) -> str:
        return self.name + "ʳ" * self.adjoints + "ˡ" * -self.adjoints


@dataclass(frozen=True)
class Type:
    """A product of wires. The empty product is the unit.

    >>> print((n @ s).r, (n @ s).r.l == n @ s)
    sʳ·nʳ True
    """

    wires: tuple[Wire, ...] = ()

    def __matmul__(self, other: Type) -> Type:
        return Type(self.wires + other.wires)

    @property
    def l(self) -> Type:  # noqa: E743
        return Type(tuple(Wire(name, z - 1) for name, z in reversed(self.wires)))

    @property
    def r(self) -> Type:
        return Type(tuple(Wire(name, z + 1) for name, z in reversed(self.wires)))

    def __str__(self) -> str:
        return "·".join(map(str, self.wires)) or "1"


n = Type((Wire("n"),))
s = Type((Wire("s"),))

ADJECTIVE = n @ n.l
INTRANSITIVE = n.r @ s
TRANSITIVE = n.r @ s @ n.l
ADVERB = s.r @ s
SUBJECT_PRONOUN = n.r @ n @ s.l @ n  # dogs *that* chase cats
OBJECT_PRONOUN = n.r @ n @ n.l.l @ s.l  # cats *that* dogs chase


def coordinator(conjunct: Type) -> Type:
    """The type of *and* between two phrases of one type."""
    return conjunct.r @ conjunct @ conjunct.l


class Reduction(NamedTuple):
    """The grammatical structure of a string. Wires are numbered from 0 across all of its words."""

    types: tuple[Type, ...]
    cups: Cups  # the wires that cancel; the others, in order, are the target


def reduce(types: Sequence[Type], target: Type = s) -> Reduction:
    """Cancel wires until only the target is left. Of several ways, this takes the shortest cups."""
    wires = [wire for each in types for wire in each.wires]
    spans = _cancelling_spans(wires)

    # For each prefix: the ways to leave a prefix of the target, and the least that can be left.
    matches: list[dict[int, Cups]] = [{0: ()}]
    least: list[tuple[Wire, ...]] = [()]
    for end, wire in enumerate(wires, 1):
        found = {k + 1: c for k, c in matches[-1].items() if target.wires[k : k + 1] == (wire,)}
        left_over = (*least[-1], wire)
        for start in range(end):
            if (start, end) in spans:
                found = {k: c + spans[start, end] for k, c in matches[start].items()} | found
                left_over = min(left_over, least[start], key=len)
        matches.append(found)
        least.append(left_over)

    if len(target.wires) not in matches[-1]:
        string = " | ".join(map(str, types)) or "the empty string"
        raise Ungrammatical(f"{string} does not reduce to {target}: {Type(least[-1])} is left over")
    return Reduction(tuple(types), tuple(sorted(matches[-1][len(target.wires)])))


def _cancelling_spans(wires: Sequence[Wire]) -> dict[tuple[int, int], Cups]:
    """Each (start, end) whose wires reduce to the unit, with cups that do it.

    Cancelling greedily is not enough: in nˡ·n·nʳ the middle wire could go either way.
    """
    spans: dict[tuple[int, int], Cups] = {(i, i): () for i in range(len(wires) + 1)}
    for start in reversed(range(len(wires))):
        for partner in range(start + 1, len(wires), 2):
            if wires[start].cancels(wires[partner]) and (start + 1, partner) in spans:
                cups = ((start, partner), *spans[start + 1, partner])
                for end in range(partner + 1, len(wires) + 1, 2):
                    if (partner + 1, end) in spans:
                        spans.setdefault((start, end), cups + spans[partner + 1, end])
    return spans
