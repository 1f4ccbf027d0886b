"""The corpus's own sentences, and the index from words to them.

Each file of `text` has a file of `index`, at the same place in its list. An entry of the index says
that a word is in a row of that text, and where it stands among the sentence's indexed words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints, runs_of
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.strings import matches
from ccds_spark.counting.text import Text
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File
from ccds_spark.store.writing import write_table

NEGATIONS = ("not", "no", "never", "neither", "nobody", "none", "nothing")

_POSITION_BITS = 6  # Words further on share the last position.
_ROW_BITS = 26


class Entries(NamedTuple):
    """Some entries of one index file, sorted by word and then by row."""

    words: Ints
    rows: Ints
    positions: Ints

    @classmethod
    def from_gaps(cls, words: Ints, gaps: Ints, positions: Ints) -> "Entries":
        """A file has a row as its gap from the word's last, which compresses well."""
        sums = np.cumsum(gaps, dtype=np.int64)
        firsts = np.flatnonzero(np.diff(words, prepend=-1))
        before = np.repeat(sums[firsts] - gaps[firsts], np.diff(firsts, append=len(words)))
        return cls(words, sums - before, positions)


class IndexedText:
    """One text file, and its index."""

    def __init__(self, root: str, text: File, index: File) -> None:
        self.rows = text.rows
        self._text = TableReader(root, "text", [text])
        self._index = TableReader(root, "index", [index])

    def entries(self, words: Ints) -> Entries:
        """Those of some sorted word ids."""
        found, gaps, positions = map(to_numpy, self._index.among(words).columns)
        wanted = runs_of(found, words)[0]
        return Entries.from_gaps(found[wanted], gaps[wanted], positions[wanted])

    def sentences(self, rows: Ints) -> list[tuple[str, str, str]]:
        """The source, document and text of some sorted rows."""
        columns = (column.to_pylist() for column in self._text.take(rows).columns)
        return list(zip(*columns, strict=True))


def is_indexed(words: pa.StringArray) -> Bools:
    """The words that tell sentences apart. Pronouns, prepositions and "also" would only cost room.

    >>> is_indexed(pa.array(["dog/NOUN", "the/DET", "not/PART", "have/VERB"])).tolist()
    [True, False, True, False]
    """
    wanted = rf"/(NOUN|PROPN|VERB|ADJ|NUM)$|ly/ADV$|^({'|'.join(NEGATIONS)})/[A-Z]+$"
    return matches(words, wanted) & ~matches(words, "^(be|have|do)/VERB$")


def index_sentences(root: str, parts: Sequence[Text]) -> File:
    """Write the index of some sentences, given only their indexed words."""
    words = np.concatenate([part.words for part in parts])
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    positions = np.arange(len(words), dtype=np.int32)
    positions -= np.repeat((np.cumsum(lengths) - lengths).astype(np.int32), lengths)
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return _write(root, Entries(words, rows, positions.clip(max=(1 << _POSITION_BITS) - 1)))


def filter_index(root: str, index: File, kept: Bools) -> File:
    """The index of a text file that has lost all but some of its rows."""
    words, rows, positions = _read(root, index)
    stay = kept[rows]
    return _write(root, Entries(words[stay], (np.cumsum(kept) - 1)[rows[stay]], positions[stay]))


def join_indexes(root: str, texts: Sequence[File], indexes: Sequence[File]) -> File:
    """The index of some text files that have been put end to end."""
    parts, start = [], 0
    for text, index in zip(texts, indexes, strict=True):
        entries = _read(root, index)
        parts.append(entries._replace(rows=entries.rows + start))
        start += text.rows
    return _write(root, Entries(*map(np.concatenate, zip(*parts, strict=True))))


def _read(root: str, index: File) -> Entries:
    return Entries.from_gaps(*map(to_numpy, TableReader(root, "index", [index]).all().columns))


def _write(root: str, entries: Entries) -> File:
    """The entries may come in any order. They are sorted as 64-bit keys, with the word on top."""
    places = entries.rows.astype(np.uint32) << _POSITION_BITS | entries.positions.astype(np.uint32)
    keys = entries.words.astype(np.int64) << _ROW_BITS + _POSITION_BITS | places
    keys.sort()
    words, places = (keys >> _ROW_BITS + _POSITION_BITS).astype(np.int32), keys.astype(np.uint32)
    rows = (places >> _POSITION_BITS).astype(np.int32)
    gaps = rows.copy()
    gaps[1:] -= rows[:-1] * (words[1:] == words[:-1])
    positions = (places & (1 << _POSITION_BITS) - 1).astype(np.int8)
    return write_table(root, "index", [words, gaps, positions])
