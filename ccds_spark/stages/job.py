"""What every stage works with."""

import heapq
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.config import Settings
from ccds_spark.spark.tasks import Tasks
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import write_table


@dataclass(frozen=True)
class Job:
    root: str
    settings: Settings
    tasks: Tasks
    _vocabularies: dict[tuple[File, ...], Vocabulary] = field(default_factory=dict)

    def reader(self, snapshot: Snapshot, table: str) -> TableReader:
        return TableReader(self.root, table, snapshot.files(table))

    def vocabulary(self, snapshot: Snapshot) -> Vocabulary:
        """Every stage and check needs it, and it takes half a second to prepare."""
        if (key := tuple(snapshot.files("words"))) not in self._vocabularies:
            table = self.reader(snapshot, "words").all()
            self._vocabularies[key] = Vocabulary(table, self.settings.count)
        return self._vocabularies[key]

    def frequencies(self, files: Iterable[File], words: int) -> Ints:
        """The sum of some frequency files, for each of the store's words."""
        totals = np.zeros(words, np.int64)
        for rows in TableReader(self.root, "frequencies", list(files)).groups():
            totals[to_numpy(rows["word"])] += to_numpy(rows["count"])
        return totals


def write_frequencies(root: str, counts: Ints) -> File:
    seen = np.flatnonzero(counts)
    return write_table(root, "frequencies", [seen, counts[seen].astype(np.int64)])


def since(started: float) -> dict[str, Any]:
    return {"seconds": round(time.monotonic() - started, 1)}


def rows(files: Iterable[File]) -> int:
    return sum(file.rows for file in files)


def shared(files: Iterable[File], tasks: int) -> list[list[File]]:
    """Some files in at most so many lists of about one size, the largest files first."""
    files = sorted(files, key=lambda file: -file.size)
    shares: list[tuple[int, int, list[File]]] = [(0, n, []) for n in range(min(tasks, len(files)))]
    for file in files:
        size, n, share = shares[0]
        heapq.heapreplace(shares, (size + file.size, n, [*share, file]))
    return [share for *_, share in shares]
