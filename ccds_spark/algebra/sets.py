"""The set-theoretic Boolean model of Cvetko-Vah et al. (section 4).

A transitive verb is a binary relation. Every other word, and every phrase, is a set of
individuals. A sentence is the set of its subjects of which it holds.

>>> from ccds_spark.algebra.fragment import interpret, parse
>>> categories = {"men": "NP", "Mary": "NP", "love": "V"}
>>> meanings = {"men": {"John", "Bill"}, "Mary": {"Mary"}, "love": verb([("John", "Mary")])}
>>> interpret(parse("men love Mary".split(), categories), meanings, SETS)
{'John'}
"""

import operator
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass
from typing import Any

from ccds_spark.algebra.fragment import Semantics


@dataclass(frozen=True)
class BinaryRelation:
    pairs: frozenset[tuple[Hashable, Hashable]]


def verb(facts: Iterable[tuple[Hashable, Hashable]]) -> BinaryRelation:
    """A verb, from (subject, object) facts. It meets its object first, so it runs from objects."""
    return BinaryRelation(frozenset((object_, subject) for subject, object_ in facts))


def image(relation: BinaryRelation | Set[Hashable], argument: Set[Hashable]) -> Set[Hashable]:
    """R(A): the forward image under a binary relation, or the intersection with a unary one."""
    if isinstance(relation, BinaryRelation):
        return {y for x, y in relation.pairs if x in argument}
    return relation & argument


SETS: Semantics[Any] = Semantics(image, operator.and_, operator.or_)
