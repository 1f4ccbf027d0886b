"""Rank a corpus's sentences by the words that they have, and by how close together those stand."""

from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from functools import cached_property, partial
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints, runs_of
from ccds_spark._util.threads import meanwhile
from ccds_spark.corpus.blocks import file_name
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.text import Entries, IndexedText
from ccds_spark.store.vocabulary import Vocabulary

MAX_ENTRIES = 30_000_000
"""Once it has had this many entries of the index, a query leaves the remaining files unread."""

_LEAST_MATCH = 0.4
_LEFT_EMPTY, _LACKING = 0.2, 0.03  # what an empty slot counts for, if it is optional and if not
# What a pair of slots counts for, by the distance from the first to the second, in indexed words.
_CLOSENESS = {1: 1.0, 2: 0.8, 3: 0.55, -1: 0.45, 4: 0.35, -2: 0.3, 5: 0.2, -3: 0.15, 6: 0.15}
_FAR = 0.05
_BACKWARD = 0.45  # for the slots in reverse order, as in a passive


class Slot(NamedTuple):
    """A place in a query, and the words that can fill it."""

    weights: dict[int, float]  # by word id: how well each fills it, up to 1
    optional: bool = False

    @classmethod
    def of(cls, vocabulary: Vocabulary, words: Iterable[str]) -> "Slot":
        return cls({i: 1.0 for i in map(vocabulary.find, words) if i is not None})


class Query(NamedTuple):
    slots: Sequence[Slot]  # in the order in which they would stand
    weight: float = 1.0  # against other queries
    is_strict: bool = False  # whether to pass over sentences that lack one word


class Candidate(NamedTuple):
    file: int
    row: int
    match: float  # the product of its words' weights
    rank: float  # the same, lowered if they are apart or out of order
    # Whether it lacks a word. The grammar may do without one: "in a hat" gives "wearing a hat".
    is_partial: bool


class Sentence(NamedTuple):
    source: str
    document: str
    text: str
    citation: str  # its file within the corpus, and its document


class SentenceIndex:
    def __init__(self, root: str, snapshot: Snapshot) -> None:
        self._root, self._snapshot = root, snapshot

    @cached_property
    def _files(self) -> list[IndexedText]:
        pairs = zip(self._snapshot.files("text"), self._snapshot.files("index"), strict=True)
        return [IndexedText(self._root, *pair) for pair in pairs]

    @property
    def share(self) -> float:
        """Of the corpus's sentences, those whose text the store has."""
        every = sum(file.rows for file in self._snapshot.files("tokens"))
        return sum(file.rows for file in self._files) / every

    def candidates(self, queries: Sequence[Query], size: int) -> tuple[list[Candidate], bool]:
        """The best `size` sentences for any of the queries, and whether all files were read."""
        slots = {id(slot): slot for query in queries for slot in query.slots}.values()
        words = np.array(sorted({word for slot in slots for word in slot.weights}), np.int32)
        found: list[Candidate] = []
        read = 0
        reading: deque[Future[Entries]] = deque()
        for number, file in enumerate(self._files):
            if read > MAX_ENTRIES:
                return found, False
            # The next file is decoded while this one is ranked. Each more would take some 70 MB.
            for later in self._files[number + len(reading) : number + 2]:
                reading.append(meanwhile(partial(later.entries, words)))
            entries = reading.popleft().result()
            read += len(entries.words)
            fillers = {id(slot): _fillers(slot, entries, file.rows) for slot in slots}
            for query in queries:
                own = [fillers[id(slot)] for slot in query.slots]
                rows, matches, ranks, is_partial = _rank(query, own)
                best = np.argsort(-ranks, kind="stable")[:size]
                columns = (column[best].tolist() for column in (rows, matches, ranks, is_partial))
                found += [Candidate(number, *each) for each in zip(*columns, strict=True)]
            found = _best(found, size)
        return found, True

    def sentences(self, candidates: Sequence[Candidate]) -> list[Sentence]:
        found: dict[tuple[int, int], Sentence] = {}
        for file in {each.file for each in candidates}:
            rows = sorted(each.row for each in candidates if each.file == file)
            read = self._files[file].sentences(np.array(rows))
            for row, (source, document, text) in zip(rows, read, strict=True):
                found[file, row] = Sentence(source, document, text, self._cite(source, document))
        return [found[each.file, each.row] for each in candidates]

    @cached_property
    def _shared_start(self) -> str:
        """`commonpath` would not do, as some paths may be URIs."""
        return commonprefix([f"{path}/" for path in self._snapshot.corpus])  # noqa: RUF071

    def _cite(self, source: str, document: str) -> str:
        """The folders that all of the corpus is in are left out."""
        start = commonprefix([self._shared_start, source])  # noqa: RUF071
        path, name = source[start.rfind("/") + 1 :], file_name(source)
        # A document with no id of its own is named by its file, and perhaps by its line.
        if f"{document}:".startswith(f"{name}:"):
            return path + document.removeprefix(name)
        return f"{path}, {document}"


def _best(candidates: list[Candidate], size: int) -> list[Candidate]:
    """Each sentence once, though several queries may have found it."""
    distinct: dict[tuple[int, int], Candidate] = {}
    for each in sorted(candidates, key=lambda each: -each.rank):
        distinct.setdefault((each.file, each.row), each)
    return list(distinct.values())[:size]


class _Fillers(NamedTuple):
    """The entries of one file that fill a slot."""

    rows: Ints
    weights: Floats
    positions: Ints
    is_filled: Bools  # for each row of the file

    def by_row(self, suits: Bools, rows: Ints) -> tuple[Floats, Ints]:
        """For the rows that suit: the greatest weight, and a bit for each position."""
        kept = np.flatnonzero(suits.take(self.rows))
        at = rows.searchsorted(self.rows[kept])
        best, places = np.zeros(len(rows)), np.zeros(len(rows), np.uint64)
        np.maximum.at(best, at, self.weights[kept])
        np.bitwise_or.at(places, at, 1 << self.positions[kept].astype(np.uint64))
        return best, places


def _fillers(slot: Slot, entries: Entries, size: int) -> _Fillers:
    at, sizes = runs_of(entries.words, np.array(list(slot.weights), int))
    rows, is_filled = entries.rows[at], np.zeros(size, bool)
    is_filled[rows] = True
    weights = np.repeat(list(slot.weights.values()), sizes)
    return _Fillers(rows, weights, entries.positions[at], is_filled)


def _rank(query: Query, fillers: list[_Fillers]) -> tuple[Ints, Floats, Floats, Bools]:
    """The rows of a file that suit a query, and the rest of each `Candidate`."""
    filled, lacking = np.zeros((2, len(fillers[0].is_filled)), np.uint8)
    for slot, each in zip(query.slots, fillers, strict=True):
        filled += each.is_filled.view(np.uint8)
        if not slot.optional:
            lacking += (~each.is_filled).view(np.uint8)
    suits = (lacking == 0) & (filled > 0)
    if not query.is_strict:
        suits |= (lacking == 1) & (filled > 1)
    rows = np.flatnonzero(suits)

    matches, ranks, forward, backward = np.ones((4, len(rows)))
    previous: Ints = np.zeros(len(rows), np.uint64)
    for number, (slot, each) in enumerate(zip(query.slots, fillers, strict=True)):
        best, places = each.by_row(suits, rows)
        matches *= np.where(places, best, 1)
        # Squared, as a word that only may fill a slot is often used in another sense.
        ranks *= np.where(places, best**2, _LEFT_EMPTY if slot.optional else _LACKING)
        if number:
            forward *= _closeness(previous, places)
            backward *= _closeness(places, previous)
        previous = np.where(places, places, previous)
    ranks *= query.weight * np.maximum(forward, _BACKWARD * backward)
    good = matches >= _LEAST_MATCH
    return rows[good], matches[good], ranks[good], lacking[rows[good]] > 0


def _closeness(first: Ints, second: Ints) -> Floats:
    """For each sentence, from the positions of two slots' words, as bits."""
    found = np.where((first == 0) | (second == 0), 1, _FAR)
    for distance, value in _CLOSENESS.items():
        moved = first << distance if distance > 0 else first >> -distance
        found = np.maximum(found, value * (moved & second != 0))
    return found
