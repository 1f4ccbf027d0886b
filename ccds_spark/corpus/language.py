"""Tell whether the text that the English annotator has read is English.

`common_words.txt` has the 3,000 commonest lemmas of a large English corpus, apart from names and
the short words, such as "die" and "no", that are commoner still in another language.
"""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.strings import mask, matches
from ccds_spark.syntax.sentences import Sentences

_LEAST_SHARE = 0.25  # English prose has about 0.7, and other languages under 0.15.
_UNMISTAKABLE = ["the", "and", "that", "with"]  # These count twice: even jargon is full of them.
# Less text than this may be English and have no common word.
_LEAST_LETTERS, _LEAST_DISTINCT = 100, 5
_SAMPLE = 20_000  # tokens of a batch


@dataclass
class Evidence:
    """Counts from some annotated text."""

    tokens: int = 0
    words: int = 0  # the tokens that are spelt with letters
    common: int = 0
    letters: int = 0
    distinct: int = 0  # in the batch that had most

    @classmethod
    def of(cls, sentences: Sentences) -> "Evidence":
        tokens = sentences.tokens
        step = -(-len(tokens) // _SAMPLE)  # One token in each stretch of this many stands for all.
        starts = np.arange(len(tokens) // step) * step
        sample = tokens[starts + np.random.default_rng(0).integers(step, size=len(starts))]
        seen, counts = np.unique(sample, return_counts=True)
        lemmas = pc.list_element(pc.split_pattern(sentences.vocabulary.take(seen), "/"), 0)
        counts *= step * matches(lemmas, r"^[\pL\pM]+$")
        letters = pc.binary_length(lemmas).to_numpy()
        # Where a script has no spaces, one token is several words.
        words = 1 + (letters - pc.utf8_length(lemmas).to_numpy()) // 4
        return cls(
            len(sentences.tokens),
            int(counts @ words),
            sum(int(counts @ mask(pc.is_in(lemmas, known))) for known in _known_words()),
            int(counts @ letters),
            int(np.count_nonzero(counts)),
        )

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.tokens + other.tokens,
            self.words + other.words,
            self.common + other.common,
            self.letters + other.letters,
            max(self.distinct, other.distinct),
        )

    @property
    def is_foreign(self) -> bool:
        enough = self.letters >= _LEAST_LETTERS and self.distinct >= _LEAST_DISTINCT
        return enough and self.common < _LEAST_SHARE * self.words


@cache
def _known_words() -> list[pa.StringArray]:
    common = resources.files(__package__).joinpath("common_words.txt").read_text().split()
    return [pa.array(common), pa.array(_UNMISTAKABLE)]
