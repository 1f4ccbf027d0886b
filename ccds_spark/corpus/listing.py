"""List the files at a path, in a folder or under a glob, without opening any."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyarrow import fs

from ccds_spark._util import files
from ccds_spark.corpus import streams
from ccds_spark.errors import CcdsError


class Entry(NamedTuple):
    name: str  # A link's own name tells the format: its target may be named by a hash.
    path: str  # with links followed
    stamp: files.Stamp
    named: bool  # by the user, and not found in a folder or by a glob


class NoSources(CcdsError):
    """A path is missing, or has no corpus file."""


def list_files(location: files.Location, exclude: Sequence[str] = ()) -> list[Entry]:
    """The files that are not empty, each once, except those in the `exclude` folders.

    Folders that ccds-spark made are left out too, but none above the location.
    """
    given = files.absolute(location)
    folders = (files.absolute(folder).rstrip("/") + "/" for folder in exclude)
    excluded = tuple(name for name in folders if not given.startswith(name))
    found: list[Entry] = []
    visited: set[str] = set()
    level = [(name, files.absolute(name), info) for name, info in _matches(location).items()]
    while level:  # A level at a time, so that a server can list many folders at once.
        inner = []
        for name, path, info in level:
            if path in visited or f"{path}/".startswith(excluded):
                continue
            visited.add(path)
            if info.type == fs.FileType.Directory:
                inner.append(path)
            elif info.is_file and (stamp := files.stamp(path, info)) and stamp.size:
                found.append(Entry(name, path, stamp, path == given))
        level = [child for children in files.each(_children, inner) for child in children]
    if not found:
        inside = f"{given}/" in excluded
        apart = " apart from the store, which needs another folder" if inside else ""
        raise NoSources(f"{os.fspath(location)}: nothing to read; the corpus is empty{apart}")
    return sorted(found, key=lambda entry: entry.path)


def is_glob(location: str) -> bool:
    return any(character in location for character in "*?[")


def _matches(location: files.Location) -> dict[str, fs.FileInfo]:
    path = files.absolute(location)
    try:
        entry = files.info(path)
        if entry.type != fs.FileType.NotFound:
            given = files.anchored(location)
            return {given if Path(given).is_symlink() else path: entry}
        if found := files.glob(path, streams.is_corpus_name):
            return found
    except OSError as error:
        raise streams.unreadable(os.fspath(location), error) from None
    cause = "no corpus file matches" if is_glob(path) else "no such file or folder"
    raise NoSources(f"{os.fspath(location)}: {cause}")


def _children(folder: str) -> list[tuple[str, str, fs.FileInfo]]:
    try:
        children = files.listing(folder)
    except OSError as error:
        raise streams.unreadable(folder, error) from None
    if any(child.base_name == files.OURS for child in children.values()):
        return []
    return [
        (name, files.absolute(name) if os.path.islink(name) else name, child)  # noqa: PTH114
        for name, child in sorted(children.items())
        if streams.is_corpus_name(child.base_name)
    ]
