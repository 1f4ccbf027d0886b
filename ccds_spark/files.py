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
