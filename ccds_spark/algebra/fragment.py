"""The fragment of English of Cvetko-Vah et al. (section 4), and its interpretation in any model.

    S → NP VP | S and S | S or S        VP → V NP | VP Adv | VP and VP | VP or VP        NP → Adj NP

A word is an NP, a VP (an intransitive verb), a V, an Adj or an Adv.

>>> categories = {"John": "NP", "Mary": "NP", "lucky": "Adj", "loves": "V", "sleeps": "VP"}
>>> print(parse("lucky John loves Mary and sleeps".split(), categories))
((lucky John) ((loves Mary) and sleeps))
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from ccds_spark.algebra import skew
from ccds_spark.algebra.pregroup import Ungrammatical

M = TypeVar("M")

RULES = {"S": [("NP", "VP")], "VP": [("V", "NP"), ("VP", "Adv")], "NP": [("Adj", "NP")]}
COORDINATED = ("S", "VP")


@dataclass(frozen=True)
class Tree:
    left: Tree | str
    right: Tree | str
    connective: str | None = None

    def __str__(self) -> str:
        return f"({' '.join(str(x) for x in (self.left, self.connective, self.right) if x)})"


class Semantics(NamedTuple, Generic[M]):
    """How a model combines two neighbours, and what it makes of *and* and *or*."""

    combine: Callable[[M, M], M]
    meet: Callable[[M, M], M]
    join: Callable[[M, M], M]


SKEW = Semantics(skew.meet, skew.meet, skew.join)
"""Definition 2: every rule but *or* is the matrix product."""


def parse(words: Sequence[str], categories: Mapping[str, str], goal: str = "S") -> Tree | str:
    """The tree of a string. Connectives bind loosest, *or* more so, and group from the left."""

    @cache
    def span(category: str, start: int, end: int) -> Tree | str | None:
        if end - start == 1 and categories.get(words[start]) == category:
            return words[start]
        rules = [(category, c, category) for c in ("or", "and") if category in COORDINATED]
        rules += [(left, "", right) for left, right in RULES.get(category, [])]
        for left, connective, right in rules:
            for cut in reversed(range(start + 1, end)):
                if connective in ("", words[cut]):
                    before, after = span(left, start, cut), span(right, cut + bool(connective), end)
                    if before and after:
                        return Tree(before, after, connective or None)
        return None

    if tree := span(goal, 0, len(words)):
        return tree
    found = " ".join(categories.get(word, f"'{word}'") for word in words)
    raise Ungrammatical(f"expected the category {goal}, got {found or 'nothing'}")


def interpret(tree: Tree | str, meanings: Mapping[str, M], semantics: Semantics[M]) -> M:
    """The meaning of a tree, from the meanings of its words."""
    if isinstance(tree, str):
        return meanings[tree]
    operations = {None: semantics.combine, "and": semantics.meet, "or": semantics.join}
    left, right = (interpret(side, meanings, semantics) for side in (tree.left, tree.right))
    return operations[tree.connective](left, right)
