"""Outside knowledge of how words relate: WordNet, or a table of the user's own."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.relations.labels import CONVERSE, ENTAILING, Label, certainly
from ccds_spark.relations.wordnet_relations import WordNetRelations
from ccds_spark.syntax.words import TAGS, split

LEAST_SHARE = 0.04
"""WordNet speaks only of senses this likely. A "dog" can be a person, but seldom is."""

LEAST_SIBLING_SHARE = 0.25
"""Siblings need more, as many a near synonym is a sibling in WordNet."""


class Knowledge(Protocol):
    name: str

    def knows(self, word: str) -> bool:
        """Whether it has a tagged word at all."""

    def relate(self, x: str, y: str) -> Floats | None:
        """The probability of each `Label`, or None if it says nothing of this pair."""


class WordNetKnowledge:
    name = "WordNet"

    def __init__(self, relations: WordNetRelations) -> None:
        self._relations = relations

    def knows(self, word: str) -> bool:
        return bool(self._relations.wordnet.senses(word))

    def relate(self, x: str, y: str) -> Floats | None:
        shares = np.zeros(len(Label))
        for label, share in self._relations.between(x, y).items():
            if share >= (LEAST_SIBLING_SHARE if label == Label.SIBLING else LEAST_SHARE):
                shares[label] = share
        return shares / shares.sum() if shares.any() else None


class TableKnowledge:
    """A word with no tag stands for any. Hypernyms and synonyms are followed from row to row.

    >>> rows = [("pug", "dog", Label.HYPERNYM), ("pet", "dog", Label.HYPONYM)]
    >>> table = TableKnowledge("mine", rows)
    >>> Label(table.relate("pug/NOUN", "pet/NOUN").argmax()).name
    'HYPERNYM'
    """

    def __init__(self, name: str, rows: Iterable[tuple[str, str, Label]]) -> None:
        self.name = name
        self._stated: dict[str, dict[str, Label]] = defaultdict(dict)
        for x, y, label in rows:
            self._stated[_key(x)][_key(y)] = label
            self._stated[_key(y)].setdefault(_key(x), Label(CONVERSE[label]))
        self._above = lru_cache(1 << 14)(self._entailed_by)

    def knows(self, word: str) -> bool:
        return any(key in self._stated for key in _keys(word))

    def relate(self, x: str, y: str) -> Floats | None:
        for first in _keys(x):
            for second in _keys(y):
                if second in self._stated.get(first, ()):
                    return certainly(self._stated[first][second])
        up, down = (not self._above(a).isdisjoint(_keys(b)) for a, b in ((x, y), (y, x)))
        if up and down:
            return certainly(Label.SYNONYM)
        return certainly(Label.HYPERNYM if up else Label.HYPONYM) if up or down else None

    def _entailed_by(self, word: str) -> set[str]:
        found, pending = set(_keys(word)), list(_keys(word))
        while pending:
            for other, label in self._stated.get(pending.pop(), {}).items():
                if label in ENTAILING and other not in found:
                    found.add(other)
                    pending.append(other)
        return found


def _key(text: str) -> str:
    """A cell as a word is spelt: "Hot dog" gives "hot_dog"."""
    lemma, _, tag = "_".join(text.split()).rpartition("/")
    tagged = lemma and tag.upper() in TAGS
    return f"{lemma.lower()}/{tag.upper()}" if tagged else "_".join(text.lower().split())


def _keys(word: str) -> tuple[str, str]:
    return word, split(word)[0]
