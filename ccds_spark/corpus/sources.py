"""Find the files of a corpus, and share them between tasks."""

import glob
import heapq
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyarrow import fs

from ccds_spark import files
from ccds_spark.corpus import streams
from ccds_spark.corpus.detection import ZIP, detect
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

TASK_BYTES = 48_000_000  # of text
MIN_TASK_BYTES = 1_000_000  # Less is not worth a task's start.
MAX_SHARES = 64  # Past this, passing over the other tasks' blocks is most of the work.
_FILE_BYTES = 2000  # Opening a file takes as long as annotating this much.
_EXPANSION = 3.5  # of compressed text


@dataclass(frozen=True)
class Source:
    """A corpus file."""

    path: str
    size: int
    modified: int  # in nanoseconds
    format: str  # a key of `FORMATS`, or "zip"


@dataclass(frozen=True)
class Piece:
    """The blocks of a file, or the members of a zip, whose number is `share` modulo `shares`."""

    source: Source
    share: int = 0
    shares: int = 1


def find_sources(
    location: files.Location, settings: IngestSettings, exclude: Sequence[str] = ()
) -> list[Source]:
    """The corpus files at a path or glob, except those in the `exclude` folders.

    A folder above the location does not count, so `--corpus texts --out .` works.
    """
    folders = (files.absolute(folder).rstrip("/") + "/" for folder in exclude)
    excluded = tuple(name for name in folders if not files.absolute(location).startswith(name))
    found: dict[str, Source] = {}
    visited: set[str] = set()
    for match in _matches(location):
        for path, entry in _walk(match, files.absolute(match.path), excluded, visited):
            if entry.size or entry.path.lower().endswith((*streams.COMPRESSED, ".zip")):
                # A link's own name tells the format: its target may be named by a hash.
                kind = _format(entry.path, settings)
                found[path] = Source(path, entry.size, entry.mtime_ns, kind)
    if not found:
        inside = f"{files.absolute(location)}/" in excluded
        apart = " apart from the store and output, which need another folder" if inside else ""
        raise CcdsError(f"{os.fspath(location)}: nothing to read; the corpus is empty{apart}")
    return [found[path] for path in sorted(found)]


def _matches(location: files.Location) -> list[fs.FileInfo]:
    system, path = files.resolve(location)
    try:
        entry = system.get_file_info(path)
        if entry.type != fs.FileType.NotFound:
            given = Path(location).expanduser()
            return [system.get_file_info(str(given.absolute())) if given.is_symlink() else entry]
    except OSError as error:
        raise streams.unreadable(os.fspath(location), error) from None
    if not any(character in path for character in "*?["):
        raise CcdsError(f"{os.fspath(location)}: no such file or folder")
    fixed = next(i for i, part in enumerate(path.split("/")) if glob.escape(part) != part)
    paths = [
        match
        for match in glob.glob(path, recursive=True)  # noqa: PTH207
        if all(map(streams.is_corpus_name, match.split("/")[fixed:]))
    ]
    if not paths:
        raise CcdsError(f"{os.fspath(location)}: no corpus file matches")
    return system.get_file_info(paths)


def _walk(
    entry: fs.FileInfo, path: str, excluded: tuple[str, ...], visited: set[str]
) -> Iterator[tuple[str, fs.FileInfo]]:
    """Each file at or under an entry once, with its absolute path. Links are followed."""
    if path in visited or f"{path}/".startswith(excluded):
        return
    visited.add(path)
    if entry.type == fs.FileType.File:
        yield path, entry
    elif entry.type == fs.FileType.Directory:
        try:
            children = files.resolve(path)[0].get_file_info(fs.FileSelector(path))
        except OSError as error:
            raise streams.unreadable(path, error) from None
        for child in children:
            if streams.is_corpus_name(child.base_name):
                linked = os.path.islink(child.path)  # noqa: PTH114
                target = files.absolute(child.path) if linked else child.path
                yield from _walk(child, target, excluded, visited)


def _format(path: str, settings: IngestSettings) -> str:
    with streams.open_file(path) as stream:
        kind = detect(stream, path, settings)
        if kind == ZIP and not streams.members(streams.open_zip(stream, path)):
            raise CcdsError(f"{path}: nothing to read; the zip is empty")
    return kind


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


def _work(source: Source) -> float:
    """About how many bytes of text a file holds."""
    packed = source.format in (ZIP, "parquet") or source.path.lower().endswith(streams.COMPRESSED)
    return source.size * (_EXPANSION if packed else 1) + _FILE_BYTES


def _share(source: Source, task_bytes: float, parallelism: int) -> list[Piece]:
    shares = max(1, math.ceil(_work(source) / task_bytes - 0.2))
    if source.format != ZIP:  # Each share reads the whole file, so many for one core are waste.
        shares = min(shares, max(parallelism, 2), MAX_SHARES)
    return [Piece(source, share, shares) for share in range(shares)]
