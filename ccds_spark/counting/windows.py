"""Windows, and the pairs and triples in them.

A window travels between tasks as one short list of contexts. It becomes pairs and triples only
in the task that counts its word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel
from ccds_spark.counting.tally import Packing
from ccds_spark.counting.text import Text, narrow


class Windows(NamedTuple):
    """Occurrences of words, each with the basis words that stand in its window."""

    words: Ints
    sizes: Ints
    contexts: Ints  # those of the first occurrence, then those of the second, and so on


class WindowReader:
    """The windows of a text in which every token takes a position."""

    def __init__(self, text: Text, contexts: Ints, window: int) -> None:
        """`contexts` has each token's word id if that is a basis word, and otherwise -1."""
        # Blanks between the sentences keep each window inside its own.
        self._place = np.arange(len(text.words)) + window * (text.sentence_of() + np.int64(1))
        self._line = np.full(len(text.words) + window * len(text.offsets), -1, np.int32)
        self._line[self._place] = contexts
        self._words = text.words
        self._window = window

    def at(self, positions: Ints) -> Windows:
        sizes = np.empty(len(positions), np.uint8)
        contexts = np.empty(len(positions) * 2 * self._window + 1, np.int32)
        end = _read(self._line, self._place[positions], self._window, sizes, contexts)
        return Windows(narrow(self._words[positions]), sizes, narrow(contexts[:end]))


def join(windows: Sequence[Windows]) -> Windows:
    return Windows(*(np.concatenate(part, dtype=np.int32) for part in zip(*windows, strict=True)))


def pair_keys(windows: Windows, packing: Packing) -> Ints:
    """(word, context) for each position of a window."""
    return packing.pack(np.repeat(windows.words, windows.sizes), windows.contexts)


def triple_keys(windows: Windows, packing: Packing) -> Ints:
    """(word, first, second), with first ≤ second, for each unordered pair of positions."""
    sizes = windows.sizes.astype(np.int64)
    keys = np.empty(int(sizes @ (sizes - 1)) // 2, np.int64)
    _triples(packing.pack(windows.words), sizes, windows.contexts, packing.bits, keys)
    return keys


@kernel
def _read(line: Ints, places: Ints, window: int, sizes: Ints, contexts: Ints) -> int:
    end = 0
    for n in range(len(places)):
        start = end
        for p in range(places[n] - window, places[n] + window + 1):
            # Write always and advance sometimes: a branch here would be mispredicted.
            contexts[end] = line[p]
            end += (line[p] >= 0) & (p != places[n])
        sizes[n] = end - start
    return end


@kernel
def _triples(words: Ints, sizes: Ints, contexts: Ints, bits: int, keys: Ints) -> None:
    start = k = 0
    for n in range(len(words)):
        stop = start + sizes[n]
        for i in range(start, stop):
            for j in range(i + 1, stop):
                first, second = min(contexts[i], contexts[j]), max(contexts[i], contexts[j])
                keys[k] = (words[n] << bits | first) << bits | second
                k += 1
        start = stop
