"""The `count.*` settings."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from ccds_spark._util.settings import Positive, Section, Words
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.words import TAGS, split

# Triples grow with the square of the window.
Window = Annotated[int, Meta(ge=1, le=50, description="a whole number from 1 to 50")]
BasisSize = Annotated[Positive | Literal["all"], Meta(description="a whole number above 0, or all")]


@dataclass(frozen=True)
class CountSettings(Section):
    window: Window = 5  # positions on each side of a word
    basis_size: BasisSize = 2000  # how many of the commonest content words are contexts
    min_count: Positive = 20  # a content word seen this often is a target
    triples: bool = True
    content_tags: Words = ("NOUN", "VERB", "ADJ", "ADV")
    stop_lemmas: Words = ("be", "have", "do")  # never content words
    basis: Words = ()  # the user's own contexts, in place of basis_size
    targets: Words = ()  # the user's own targets, in place of min_count

    def __post_init__(self) -> None:
        super().__post_init__()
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
