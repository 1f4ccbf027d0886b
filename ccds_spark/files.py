"""The one file layer. A location is a path or a URI, and `pyarrow.fs` does the work."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa
from pyarrow import fs

from ccds_spark.errors import CcdsError

Location: TypeAlias = str | os.PathLike[str]

_LOCAL = fs.LocalFileSystem()


def resolve(location: Location) -> tuple[fs.FileSystem, str]:
    """The file system of a location, and its absolute path there."""
    text = os.fspath(location)
    if text.startswith("file:"):
        return fs.FileSystem.from_uri(text)
    if scheme := re.match(r"(\w[\w+.-]+)://", text):
        raise CcdsError(f"{text}: {scheme[1]}:// is not supported; use a local or mounted path")
    return _LOCAL, Path(text).expanduser().resolve().as_posix()


def absolute(location: Location) -> str:
    """One spelling of a location, which means the same in every working directory."""
    return resolve(resolve(location)[1])[1]


def info(location: Location) -> fs.FileInfo:
    system, path = resolve(location)
    return system.get_file_info(path)


def listing(folder: Location, recursive: bool = False) -> list[fs.FileInfo]:
    """What a folder holds; nothing if there is no such folder."""
    system, path = resolve(folder)
    return system.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=recursive))


def read_bytes(location: Location) -> bytes:
    system, path = resolve(location)
    with system.open_input_stream(path, compression=None) as stream:
        return stream.read()


@contextmanager
def create(location: Location) -> Iterator[pa.NativeFile]:
    """Write a file that appears whole or not at all."""
    system, path = resolve(location)
    folder, name = path.rsplit("/", 1)
    system.create_dir(folder or "/")
    draft = f"{folder}/.{name}.{uuid.uuid4().hex}"
    try:
        with system.open_output_stream(draft, compression=None) as stream:
            yield stream
        system.move(draft, path)
    finally:
        with suppress(FileNotFoundError):
            system.delete_file(draft)


def write_text(location: Location, text: str) -> None:
    with create(location) as stream:
        stream.write(text.encode())


def check_folder(location: Location) -> None:
    """Refuse, without making it, a folder that could not be written to."""
    path = Path(absolute(location))
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir():
        raise CcdsError(f"{nearest} is a file, and a folder is needed there")
    if not os.access(nearest, os.W_OK):
        raise CcdsError(f"{nearest} cannot be written to")
