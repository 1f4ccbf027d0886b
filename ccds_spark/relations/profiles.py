"""What the default scorer knows of each word, as `build` stored it. Words are row numbers."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.counting.text import spans
from ccds_spark.store.reading import numbers
from ccds_spark.store.vocabulary import Vocabulary

SPACES = {"topic": 160, "syntax": 128, "below": 48, "above": 48}
"""The dimensions of a profile's vectors. Each is stored as a direction, a byte to an entry."""

LANDMARKS = 2000


class Links:
    """A sparse matrix between words. SciPy's would take longer to import than a question takes."""

    def __init__(self, words: Ints, others: Ints, weights: Floats) -> None:
        """Entries are sorted by word, then by other."""
        self._words, self._others, self._weights = words, others, weights

    def rows(self, words: Ints) -> tuple[Ints, Ints, Floats]:
        """The entries of some words: which of them each is for, its other word, and its weight."""
        starts, stops = np.searchsorted(self._words, np.array([words, words + 1], np.int32))
        entries = spans(starts, stops - starts)
        owners = np.repeat(np.arange(len(words)), stops - starts)
        return owners, self._others[entries], self._weights[entries]

    def between(self, words: Ints, others: Ints) -> Floats:
        """The weight from each word to its other, or 0."""
        if not len(self._weights):
            return np.zeros(len(words), np.float32)
        keys = words.astype(np.int64) << 32 | others
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[at] == keys, self._weights[at], 0)

    @cached_property
    def _keys(self) -> Ints:
        return self._words.astype(np.int64) << 32 | self._others


class Profiles:
    def __init__(self, vocabulary: Vocabulary, read: Callable[[str], pa.Table]) -> None:
        self._vocabulary, self._read = vocabulary, read
        self.frequency = vocabulary.frequency
        self._profiles = read("profiles")
        self.ids: Ints = numbers(self._profiles["word"])  # each row's id in the store
        self._rows = np.full(len(vocabulary), -1, np.int32)
        self._rows[self.ids] = np.arange(len(self.ids))
        self.trait, self.links = cache(self._trait), cache(self._links)
        self._codes = cache(self._read_codes)

    def find(self, word: str) -> int | None:
        """A word's row, if it has a profile."""
        found = self._vocabulary.find(word)
        return None if found is None or self._rows[found] < 0 else int(self._rows[found])

    def vectors(self, space: str, words: Ints) -> Floats:
        """Unit vectors, or zero for a word with no evidence in that space."""
        return unit(self._codes(space)[words].astype(np.float32))

    def meanings(self, words: Ints) -> Floats:
        """Vectors whose inner product is the mean of the cosines in topic and in syntax."""
        return unit(np.hstack([self.vectors("topic", words), self.vectors("syntax", words)]))

    @cached_property
    def landmarks(self) -> tuple[Ints, Floats]:
        """A fixed sample of the nouns that occur in hyponymy patterns, and their meanings."""
        nouns = np.flatnonzero(self.trait("matches"))
        nouns = nouns[np.argsort(self.trait("rank")[nouns])][: 2 * LANDMARKS : 2]
        return nouns, self.meanings(nouns)

    def _trait(self, name: str) -> Floats:
        return numbers(self._profiles[name])

    def _links(self, table: str) -> Links:
        words, others, weights = map(numbers, self._read(table).columns)
        return Links(self._rows[words], self._rows[others], weights)

    def _read_codes(self, space: str) -> Ints:
        column = self._profiles[f"{space}_vector"].combine_chunks()
        return np.frombuffer(column.buffers()[1], np.int8).reshape(-1, SPACES[space])


def encode(vectors: Floats) -> pa.Array:
    """A column with the direction of each row."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    codes = np.rint(vectors * (127 / np.maximum(largest, 1e-9))).astype(np.int8)
    kind = pa.binary(vectors.shape[1])
    return pa.Array.from_buffers(kind, len(codes), [None, pa.py_buffer(codes.tobytes())])


def unit(vectors: Floats) -> Floats:
    """Rows at length 1. A zero row stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)[..., None]
