"""The two halves of counting: scatter a text's windows to buckets, then count each bucket."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark.counting.arguments import argument_rows, clause_rows
from ccds_spark.counting.buckets import plan_buckets
from ccds_spark.counting.cooccurrence import PairFinder
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.matching import Matcher
from ccds_spark.counting.patterns import Pattern
from ccds_spark.counting.settings import CountSettings
from ccds_spark.counting.tally import Packing, Tally, add, tally
from ccds_spark.counting.text import Text
from ccds_spark.counting.windows import WindowReader, Windows, join, pair_keys, triple_keys

MAX_KEYS = 48_000_000
"""The most keys that a task sorts at once, were every window full: 384 MB."""

WIDTHS = {
    "pairs": 2, "triples": 3, "arguments": 3, "clauses": 3, "patterns": 3, "cooccurrences": 3,
    "compounds": 3,
}  # fmt: skip

_FROM_WINDOWS = {"pairs": pair_keys, "triples": triple_keys}


class Occurrences(NamedTuple):
    windows: Windows
    rows: dict[str, Ints]  # of each table that is not counted from windows


Tallies: TypeAlias = dict[str, Tally]
ShuffleBlock: TypeAlias = Occurrences | Tallies


def bucket_capacity(settings: CountSettings) -> int:
    """How many occurrences one task counts at once."""
    positions = 2 * settings.window
    # Beyond its keys, an occurrence costs about as much as four more.
    keys_each = 4 + (positions * (positions - 1) // 2 if settings.triples else positions)
    return max(1, MAX_KEYS // keys_each)


class Counter:
    """Masks, frequencies and `words` are indexed by word id. Only the given tables are counted."""

    def __init__(
        self,
        frequencies: Ints,
        counted: Bools,
        basis: Bools,
        punctuation: Bools,
        settings: CountSettings,
        words: pa.StringArray,
        tables: Collection[str] = WIDTHS,
    ) -> None:
        self._tables = set(tables) if settings.triples else set(tables) - {"triples"}
        self._window = settings.window if self._tables & _FROM_WINDOWS.keys() else 0
        self._capacity = bucket_capacity(settings)
        self._bits = max(len(counted), len(Pattern), len(Cue)).bit_length()
        self._matcher, self._finder = Matcher(words), PairFinder(words)
        self._basis = basis
        self._positioned = ~punctuation
        span = Packing(0, self._bits).max_span
        self.buckets = plan_buckets(frequencies * counted, self._capacity, span)
        self._bucket_of = self.buckets.of(counted)
        self._bucket_of_any = self.buckets.of(np.ones_like(counted))

    def scatter(
        self, text: Text, arcs: tuple[Ints, Ints, Ints]
    ) -> Iterator[tuple[int, ShuffleBlock]]:
        """Each bucket's blocks. Arcs are predicate positions, noun positions and relations."""
        rows = self._by_bucket(
            arguments=argument_rows(text.words, *arcs),
            clauses=clause_rows(text.words, *arcs),
            patterns=self._matcher.rows(text),
            cooccurrences=self._finder.pairs(text),
            compounds=text.words[self._finder.runs(text)],
        )
        text = text.keep(self._positioned[text.words])
        contexts = np.where(self._basis[text.words], text.words, -1)
        reader = WindowReader(text, contexts, self._window)
        places = dict(self.buckets.group(self._bucket_of[text.words]))
        for bucket in sorted(places.keys() | rows.keys()):
            positions = places.get(bucket, np.empty(0, int))
            for start in range(0, max(len(positions), 1), self._capacity):
                windows = reader.at(positions[start : start + self._capacity])
                found = Occurrences(windows, rows.pop(bucket, {}))
                # A very frequent word is counted where it is read, and so by many tasks.
                yield bucket, self._tally(bucket, [found]) if self.buckets.hot[bucket] else found

    def gather(
        self, bucket: int, blocks: Iterable[ShuffleBlock]
    ) -> Iterator[tuple[str, list[Ints]]]:
        """Each table's name and columns for one bucket, given all of its blocks."""
        occurrences: list[Occurrences] = []
        sums: list[Tallies] = []
        for block in blocks:
            if isinstance(block, Occurrences):
                occurrences.append(block)
                continue
            sums.append(block)
            # Adding two sums of like size keeps the memory small and the work n log n.
            while len(sums) > 1 and 2 * _size(sums[-1]) >= _size(sums[-2]):
                sums.append(_add([sums.pop(), sums.pop()]))
        total = self._tally(bucket, occurrences) if occurrences else _add(sums)
        for table, (keys, counts) in total.items():
            yield table, [*self._packing(bucket).unpack(keys, WIDTHS[table]), counts]

    def _tally(self, bucket: int, found: list[Occurrences]) -> Tallies:
        packing = self._packing(bucket)
        windows = join([each.windows for each in found])
        tallies = {}
        for table in sorted(self._tables):
            if table in _FROM_WINDOWS:
                tallies[table] = tally(_FROM_WINDOWS[table](windows, packing))
            else:
                none = np.empty((WIDTHS[table], 0), np.int32)
                rows = np.hstack([each.rows.get(table, none) for each in found])
                tallies[table] = tally(packing.pack(*rows))
        return tallies

    def _packing(self, bucket: int) -> Packing:
        return Packing(int(self.buckets.starts[bucket]), self._bits)

    def _by_bucket(self, **tables: Ints) -> dict[int, dict[str, Ints]]:
        """Each bucket's rows of each table."""
        shared: dict[int, dict[str, Ints]] = {}
        for table in self._tables & tables.keys():
            # A compound's head may be a name, which has no other counts.
            bucket_of = self._bucket_of_any if table == "compounds" else self._bucket_of
            for bucket, at in self.buckets.group(bucket_of[tables[table][0]]):
                shared.setdefault(bucket, {})[table] = tables[table][:, at]
        return shared


def _size(tallies: Tallies) -> int:
    return sum(len(each.keys) for each in tallies.values())


def _add(sums: list[Tallies]) -> Tallies:
    return {table: add(each[table] for each in sums) for table in sums[0]}
