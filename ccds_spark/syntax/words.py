"""A word is a lower-case lemma with a coarse Universal Dependencies tag: `sign/VERB`."""

from enum import IntEnum
from typing import Protocol

TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip

PARTICLES = ("up", "down", "out", "off", "away", "back", "over", "apart", "along", "aside", "forth")


class Relation(IntEnum):
    """What a noun is to the word that takes it as an argument. Stores hold these numbers."""

    SUBJECT = 0  # of a verb
    OBJECT = 1  # of a verb; the subject of a passive is an object
    MODIFIED = 2  # by an adjective


class WordCounts(Protocol):
    """What a corpus can say to settle how a phrase is read."""

    def frequency(self, word: str) -> int:
        """How often a word occurs; 0 if never."""

    def argument_count(self, predicate: str, relation: Relation, noun: str) -> int:
        """How often a verb or adjective takes a noun; 0 if never."""


def split(word: str) -> tuple[str, str | None]:
    """A word's lemma, and its tag if it has one.

    >>> split("sign/VERB"), split("and/or")
    (('sign', 'VERB'), ('and/or', None))
    """
    lemma, _, tag = word.rpartition("/")
    return (lemma, tag) if lemma and tag in TAGS else (word, None)
