"""A corpus's files, and how they are shared between tasks."""

import heapq
import math
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

from ccds_spark._util.files import Stamp
from ccds_spark.corpus import streams
from ccds_spark.corpus.archives import TAR, ZIP

TASK_BYTES = 48_000_000  # of text
MIN_TASK_BYTES = 1_000_000  # Less is not worth a task's start.
MAX_SHARES = 64  # With more, a task would spend most of its time skipping others' blocks.
_FILE_BYTES = 2000  # Opening a file takes as long as annotating this much.
_EXPANSION = 3.5  # of compressed text


@dataclass(frozen=True)
class Source:
    """A corpus file."""

    path: str
    size: int
    modified: int  # in nanoseconds
    format: str  # a key of `FORMATS`, an archive's, or "unread"
    place: str = ""  # the path, named by the user, that led to it
    changed: int = 0  # as in `Stamp`
    digest: str = ""  # of its bytes; a store of format 1 has none

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.size, self.modified, self.changed)

    @property
    def identity(self) -> str:
        """Two files hold the same text if this is the same."""
        return self.digest or f"{self.path} {self.size} {self.modified}"

    def row(self) -> tuple[Any, ...]:
        """As in the `sources` table. `dataclasses.astuple` is too slow for many small files."""
        return tuple(vars(self).values())


@dataclass(frozen=True)
class Piece:
    """The blocks of a file, or members of an archive, whose number is `share` modulo `shares`."""

    source: Source
    share: int = 0
    shares: int = 1


def holder(path: str, sources: Container[str]) -> str | None:
    """Which of some files a path names. An archive's members are named as if it were a folder."""
    while path and path not in sources:
        path = path.rpartition("/")[0]
    return path or None


def plan(sources: Sequence[Source], parallelism: int) -> list[list[Piece]]:
    """A list of work for each task, all of about the same size."""
    total = sum(map(_work, sources))
    rounds = math.ceil(total / TASK_BYTES / parallelism)
    count = max(1, min(rounds * parallelism, int(total / MIN_TASK_BYTES)))
    pieces = [piece for source in sources for piece in _share(source, total / count, parallelism)]
    pieces.sort(key=lambda piece: -_work(piece.source) / piece.shares)
    tasks: list[list[Piece]] = [[] for _ in range(count)]
    loads = [(0.0, index) for index in range(count)]
    for piece in pieces:  # the largest first, each to the task with least to do
        load, index = loads[0]
        tasks[index].append(piece)
        heapq.heapreplace(loads, (load + _work(piece.source) / piece.shares, index))
    longest_first = (tasks[index] for _, index in sorted(loads, reverse=True))
    return [sorted(task, key=lambda piece: piece.source.path) for task in longest_first if task]


def text_bytes(source: Source) -> float:
    """About how many bytes of text a file holds."""
    name = source.path.lower()
    packed = source.format in (ZIP, "parquet") or name.endswith(streams.COMPRESSED)
    packed |= source.format == TAR and not name.endswith(".tar")
    return source.size * (_EXPANSION if packed else 1)


def _work(source: Source) -> float:
    return text_bytes(source) + _FILE_BYTES


def _share(source: Source, task_bytes: float, parallelism: int) -> list[Piece]:
    shares = max(1, math.ceil(_work(source) / task_bytes - 0.2))
    if source.format != ZIP:  # Each share reads the whole file, so make no more than cores.
        shares = min(shares, max(parallelism, 2), MAX_SHARES)
    return [Piece(source, share, shares) for share in range(shares)]
