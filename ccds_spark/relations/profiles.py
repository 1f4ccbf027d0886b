"""What is known of each word, as `build` stored it. A word is a row number, from the commonest."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Floats, Ints, in_blocks, spans
from ccds_spark._util.arrow import from_numpy, to_numpy
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import HYPONYMY, Pattern
from ccds_spark.store.vocabulary import Vocabulary

LINKED_BY = (*(cue.name.lower() for cue in Cue), "such_as", "like", "is_a", "of", "compound", "by")
"""What is counted between two words: each cue, and then groups of patterns."""

PATTERN_GROUPS = {
    "such_as": HYPONYMY[: Pattern.LIKE],
    "like": (Pattern.LIKE, Pattern.EXCEPT, Pattern.CALLED, Pattern.USED_AS),
    "is_a": (Pattern.IS_A,),
    "of": (Pattern.OF,),
    "compound": (Pattern.COMPOUND,),
    "by": (Pattern.BY, Pattern.THEREBY),
}

TOPIC, SYNTAX = 160, 128
"""The dimensions of the two halves of a word's vector in the space "meaning"."""

FAMILY = {"NOUN": "noun_relative", "VERB": "verb_relative", "ADJ": "adjective_relative"}
"""For each tag, the column that has the commonest word with that tag and a word's stem."""

EXPECTED = (
    "frequency", "as_category", "as_example", "as_head", "as_modifier", "as_part", "as_whole",
    "as_alternative", "as_conjunct", "specificity", "breadth", "before_of", "after_of",
)  # fmt: skip
"""Each of these statistics has a twin, `expected_NAME`: what the word's vector predicts of it."""

SHARPNESS = 12
"""A neighbour counts for exp(SHARPNESS · cosine): some three times more for each 0.1."""

_ROW_BITS, _KIND_BITS, _COUNT_BITS = 20, 6, 16


class Lists:
    """For each word, a short list of other words with weights."""

    def __init__(self, others: pa.ListArray, weights: pa.ListArray) -> None:
        self._starts = to_numpy(others.offsets)
        self._others, self._weights = to_numpy(others.values), to_numpy(weights.values)

    def of(self, words: Ints) -> tuple[Ints, Ints, Floats]:
        """The entries of some words: which of them each is for, its other word, and its weight."""
        starts = self._starts[words]
        sizes = self._starts[words + 1] - starts
        entries = spans(starts, sizes)
        owners = np.repeat(np.arange(len(words)), sizes)
        return owners, self._others[entries], self._weights[entries]


class Profiles:
    def __init__(self, vocabulary: Vocabulary, read: Callable[[str], pa.Table]) -> None:
        self._vocabulary, self._read = vocabulary, read
        self.column, self.lists = cache(self._column), cache(self._lists)
        self._codes = cache(self._read_codes)

    def find(self, word: str) -> int | None:
        """The row of a tagged word or compound, if it has a profile."""
        if "_" in word and word in self.compounds:
            return self.compounds[word][0]
        found = self._vocabulary.find(word)
        return None if found is None or self._rows[found] < 0 else int(self._rows[found])

    def frequency(self, word: str) -> int:
        if "_" in word and word in self.compounds:
            return self.compounds[word][1]
        return self._vocabulary.frequency(word)

    def spell(self, words: Ints) -> list[str]:
        return self._words.take(from_numpy(words)).to_pylist()

    def vectors(self, space: str, words: Ints) -> Floats:
        """Each word's vector in a space, or zero if it has no evidence there."""
        return self._codes(space)[words] * self.column(f"{space}_scale")[words, None]

    def cosines(self, x: Ints, y: Ints) -> Floats:
        """For each pair, in the space of meanings. This is the main cost of comparing two words."""
        codes, scales = self._codes("meaning"), self.column("meaning_scale")
        blocks = zip(in_blocks(x), in_blocks(y), strict=True)
        products = np.concatenate(
            [np.einsum("ij,ij->i", codes[a], codes[b], dtype=np.int32) for a, b in blocks]
        )
        return (products * scales[x] * scales[y]).astype(np.float32)

    def compounds_of(self, head: int) -> Ints:
        """The compounds that have a word for their head."""
        heads, rows = self._by_head
        return rows[heads.searchsorted(head) : heads.searchsorted(head, "right")]

    def counts(self, x: Ints, y: Ints) -> Floats:
        """For each pair, how often each of `LINKED_BY` leads from x to y."""
        first = link_keys(x, y, 0, 0)
        starts = self._links.searchsorted(first)
        sizes = self._links.searchsorted(first + (1 << _KIND_BITS + _COUNT_BITS)) - starts
        kinds, counts = np.divmod(self._links[spans(starts, sizes)], 1 << _COUNT_BITS)
        found = np.zeros((len(x), len(LINKED_BY)), np.float32)
        found[np.repeat(np.arange(len(x)), sizes), kinds % (1 << _KIND_BITS)] = counts
        return found

    @cached_property
    def _by_head(self) -> tuple[Ints, Ints]:
        heads = self.column("head")
        rows = np.flatnonzero(heads >= 0)
        rows = rows[np.argsort(heads[rows])]
        return heads[rows], rows

    @cached_property
    def _links(self) -> Ints:
        return to_numpy(self._read("links")["key"])

    @cached_property
    def _words(self) -> pa.StringArray:
        return self._table["word"].combine_chunks()

    @cached_property
    def compounds(self) -> dict[str, tuple[int, int]]:
        """Each compound's row and frequency."""
        words, *columns = self._read("known_compounds").columns
        values = zip(*(to_numpy(column).tolist() for column in columns), strict=True)
        return dict(zip(words.to_pylist(), values, strict=True))

    @cached_property
    def _table(self) -> pa.Table:
        return self._read("profiles")

    @cached_property
    def _rows(self) -> Ints:
        """The row of each word id. The spare entry takes the compounds, whose id is -1."""
        rows = np.full(len(self._vocabulary) + 1, -1, np.int32)
        rows[self.column("id")] = np.arange(len(self._table))
        return rows

    def _column(self, name: str) -> np.ndarray:
        return to_numpy(self._table[name])

    def _lists(self, name: str) -> Lists:
        return Lists(*(self._table[key].combine_chunks() for key in (name, f"{name}_weights")))

    def _read_codes(self, space: str) -> Ints:
        column = self._table[space].combine_chunks()
        return np.frombuffer(column.buffers()[1], np.int8).reshape(len(column), -1)


def link_keys(x: Ints, y: Ints, kind: int, counts: Ints | int) -> Ints:
    """Links as integers that sort by x, then y, then kind. One search finds all of a pair's."""
    keys = (x.astype(np.int64) << _ROW_BITS | y) << _KIND_BITS | kind
    return keys << _COUNT_BITS | np.minimum(counts, (1 << _COUNT_BITS) - 1)


def encode(space: str, vectors: Floats) -> dict[str, pa.Array]:
    """The columns for a space: a byte for each entry, and a scale for each vector."""
    scales = np.abs(vectors).max(axis=1) / 127
    codes = np.rint(vectors / np.maximum(scales, 1e-12)[:, None]).astype(np.int8)
    buffers = [None, pa.py_buffer(codes.tobytes())]
    column = pa.Array.from_buffers(pa.binary(vectors.shape[1]), len(codes), buffers)
    return {space: column, f"{space}_scale": pa.array(scales.astype(np.float32))}


def unit(vectors: Floats) -> Floats:
    """Rows at length 1. A zero row stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)[..., None]
