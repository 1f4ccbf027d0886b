"""Find the files of a corpus, and share them between tasks."""

import heapq
import logging
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyarrow import fs

from ccds_spark._util import files
from ccds_spark.corpus import streams
from ccds_spark.corpus.detection import ZIP, detect, is_foreign, wrong_kind
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

TASK_BYTES = 48_000_000  # of text
MIN_TASK_BYTES = 1_000_000  # Less is not worth a task's start.
MAX_SHARES = 64  # With more, a task would spend most of its time skipping others' blocks.
_FILE_BYTES = 2000  # Opening a file takes as long as annotating this much.
_EXPANSION = 3.5  # of compressed text

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """A corpus file."""

    path: str
    size: int
    modified: int  # in nanoseconds
    format: str  # a key of `FORMATS`, or "zip"
    place: str = field(default="", compare=False)  # the path, named by the user, that led to it

    def row(self) -> tuple[str, int, int, str, str]:
        """As in the `sources` table. `dataclasses.astuple` is too slow for many small files."""
        return self.path, self.size, self.modified, self.format, self.place


@dataclass(frozen=True)
class Piece:
    """The blocks of a file, or the members of a zip, whose number is `share` modulo `shares`."""

    source: Source
    share: int = 0
    shares: int = 1


class NoSources(CcdsError):
    """A path is missing, or has no corpus file."""


def find_sources(
    location: files.Location,
    settings: IngestSettings,
    exclude: Sequence[str] = (),
    known: Mapping[str, Source] | None = None,
) -> list[Source]:
    """The corpus files at a path or glob, except those in the `exclude` folders.

    Folders that ccds-spark made are left out too, but none above the location. A `known` file
    whose size and time are the same is not opened. Images, spreadsheets and the like are left out
    with a warning, or refused if there is nothing else.
    """
    given = files.absolute(location)
    folders = (files.absolute(folder).rstrip("/") + "/" for folder in exclude)
    excluded = tuple(name for name in folders if not given.startswith(name))
    found: dict[str, Source] = {}
    visited: set[str] = set()
    foreign: list[str] = []
    for match, top in _matches(location).items():
        for name, path, entry in _walk(match, top, files.absolute(match), excluded, visited):
            old = None if known is None else known.get(path)
            if old and (old.size, old.modified) == (entry.size, entry.mtime_ns):
                found[path] = old
            elif entry.size and is_foreign(name, settings) and path != given:
                foreign.append(name)
            elif entry.size:
                # A link's own name tells the format: its target may be named by a hash.
                found[path] = Source(path, entry.size, entry.mtime_ns, _format(name, settings))
    _leave_out(foreign, anything_else=bool(found))
    if not found:
        inside = f"{given}/" in excluded
        apart = " apart from the store, which needs another folder" if inside else ""
        raise NoSources(f"{os.fspath(location)}: nothing to read; the corpus is empty{apart}")
    return [found[path] for path in sorted(found)]


def _leave_out(foreign: Sequence[str], anything_else: bool) -> None:
    if foreign and not anything_else:
        raise wrong_kind(min(foreign))
    if foreign:
        others = f" and {len(foreign) - 1:,} more" if len(foreign) > 1 else ""
        log.warning("ingest: left out %s%s, as not a kind of corpus file", min(foreign), others)


def _matches(location: files.Location) -> dict[str, fs.FileInfo]:
    path = files.absolute(location)
    try:
        entry = files.info(path)
        if entry.type != fs.FileType.NotFound:
            given = Path(location).expanduser()
            return {str(given.absolute()) if given.is_symlink() else path: entry}
        if found := files.glob(path, streams.is_corpus_name):
            return found
    except OSError as error:
        raise streams.unreadable(os.fspath(location), error) from None
    wild = any(character in path for character in "*?[")
    cause = "no corpus file matches" if wild else "no such file or folder"
    raise NoSources(f"{os.fspath(location)}: {cause}")


def _walk(
    name: str, entry: fs.FileInfo, path: str, excluded: tuple[str, ...], visited: set[str]
) -> Iterator[tuple[str, str, fs.FileInfo]]:
    """Each file at or under an entry once: its name, and its path once links are followed."""
    if path in visited or f"{path}/".startswith(excluded):
        return
    visited.add(path)
    if entry.type == fs.FileType.File:
        yield name, path, entry
    elif entry.type == fs.FileType.Directory:
        try:
            children = files.listing(path)
        except OSError as error:
            raise streams.unreadable(path, error) from None
        if any(child.base_name == files.OURS for child in children.values()):
            return
        for inner, child in children.items():
            if streams.is_corpus_name(child.base_name):
                target = files.absolute(inner) if os.path.islink(inner) else inner  # noqa: PTH114
                yield from _walk(inner, child, target, excluded, visited)


def _format(path: str, settings: IngestSettings) -> str:
    with streams.open_file(path) as stream:
        kind = detect(stream, path, settings)
        if kind == ZIP:
            members = streams.members(streams.open_zip(stream, path))
            if not members:
                raise CcdsError(f"{path}: nothing to read; the zip is empty")
            names = (f"{path}/{member.filename}" for member in members)
            foreign = [name for name in names if is_foreign(name, settings)]
            _leave_out(foreign, anything_else=len(foreign) < len(members))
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


def text_bytes(source: Source) -> float:
    """About how many bytes of text a file holds."""
    packed = source.format in (ZIP, "parquet") or source.path.lower().endswith(streams.COMPRESSED)
    return source.size * (_EXPANSION if packed else 1)


def _work(source: Source) -> float:
    return text_bytes(source) + _FILE_BYTES


def _share(source: Source, task_bytes: float, parallelism: int) -> list[Piece]:
    shares = max(1, math.ceil(_work(source) / task_bytes - 0.2))
    if source.format != ZIP:  # Each share reads the whole file, so make no more than cores.
        shares = min(shares, max(parallelism, 2), MAX_SHARES)
    return [Piece(source, share, shares) for share in range(shares)]
