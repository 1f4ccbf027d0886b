"""The `count.*` settings."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ccds_spark.errors import CcdsError
from ccds_spark.syntax.words import TAGS, split

MAX_WINDOW = 50
"""Triples grow with the square of the window."""


@dataclass(frozen=True)
class CountSettings:
    window: int = 5  # positions on each side of a word
    basis_size: int | Literal["all"] = 2000  # how many of the commonest content words are contexts
    min_count: int = 20  # a content word seen this often is a target
    triples: bool = True
    content_tags: tuple[str, ...] = ("NOUN", "VERB", "ADJ", "ADV")
    stop_lemmas: tuple[str, ...] = ("be", "have", "do")  # never content words
    basis: tuple[str, ...] = ()  # the user's own contexts, in place of basis_size
    targets: tuple[str, ...] = ()  # the user's own targets, in place of min_count

    def __post_init__(self) -> None:
        if not 1 <= self.window <= MAX_WINDOW:
            raise CcdsError(f"count.window must be from 1 to {MAX_WINDOW}, not {self.window}")
        if self.basis_size != "all" and self.basis_size < 1:
            raise CcdsError(f"count.basis_size must be at least 1, or all, not {self.basis_size}")
        if self.min_count < 1:
            raise CcdsError(f"count.min_count must be at least 1, not {self.min_count}")
        tags = [tag for tag in TAGS if tag != "PUNCT"]
        if not self.content_tags or not set(self.content_tags) <= set(tags):
            raise CcdsError(f"count.content_tags must be some of {', '.join(tags)}")
        for key, words in (("basis", self.basis), ("targets", self.targets)):
            for word, times in Counter(words).items():
                lemma, tag = split(word)
                if tag not in tags or lemma != lemma.lower():
                    raise CcdsError(f"count.{key}: write {word!r} as lemma/TAG, like dog/NOUN")
                if times > 1:
                    raise CcdsError(f"count.{key} lists {word!r} {times} times")
