"""The one file layer. A location is a path or a URI, and `pyarrow.fs` does the work."""

import os
import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TypeAlias, TypeVar

import pyarrow as pa
from pyarrow import fs

from ccds_spark.errors import CcdsError

Location: TypeAlias = str | os.PathLike[str]
Place = TypeVar("Place", bound=Location)

LOCAL = fs.LocalFileSystem()
_URI = re.compile(r"(\w[\w+.-]+)://(.*)", re.DOTALL)

OURS = ".ccds-spark"
"""The name of a file that marks a folder as our output, so that it is never read as a corpus."""


def anchored(location: Location) -> str:
    """A spelling of a location that means the same in every working directory. Links stay links."""
    text = os.fspath(location)
    try:
        if text.startswith("file:/"):
            text = fs.FileSystem.from_uri(text)[1]
        if not text:
            raise CcdsError("a path is empty; is a variable unset?")
        if not (uri := _URI.fullmatch(text)):
            path = Path(text).expanduser()
            return (path.resolve() if ".." in path.parts else path.absolute()).as_posix()
    except (pa.ArrowInvalid, RuntimeError) as error:
        raise CcdsError(f"{text}: not a valid path ({error})") from None
    scheme = "s3" if uri[1] == "s3a" else uri[1]
    if scheme not in ("s3", "hdfs"):
        raise CcdsError(f"{text}: {scheme}:// is not supported; use a path, s3:// or hdfs://")
    return f"{scheme}://{uri[2].rstrip('/')}"


def absolute(location: Location) -> str:
    """The one spelling of a location, with links followed."""
    text = anchored(location)
    return text if _URI.fullmatch(text) else os.path.realpath(text)


def within(locations: Iterable[Place], folders: Iterable[Location]) -> list[Place]:
    """The locations that are, or are inside, one of the folders. Links are followed."""
    prefixes = tuple(absolute(folder).rstrip("/") + "/" for folder in folders)
    return [each for each in locations if f"{absolute(each)}/".startswith(prefixes)]


def is_local(location: Location) -> bool:
    return not _URI.fullmatch(anchored(location))


def resolve(location: Location) -> tuple[fs.FileSystem, str]:
    """The file system of a location, and its path there. Deleting a link spares its target."""
    text = anchored(location)
    if not (uri := _URI.fullmatch(text)):
        return LOCAL, text
    if uri[1] == "s3":
        return _s3(), uri[2]
    host, _, path = uri[2].partition("/")
    return _hdfs(host), f"/{path}"


@cache
def _s3() -> fs.FileSystem:
    """S3, with the keys in the environment. It looks for others only if the user says so."""
    variables = os.environ.get
    keys = variables("AWS_ACCESS_KEY_ID"), variables("AWS_SECRET_ACCESS_KEY")
    if variables("CCDS_AWS_DEFAULT_CREDENTIALS") != "1":
        if not all(keys):
            raise CcdsError(
                "s3:// needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, on executors too; or set "
                "CCDS_AWS_DEFAULT_CREDENTIALS=1 to use a profile or the machine's role"
            )
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    return fs.S3FileSystem(
        access_key=keys[0],
        secret_key=keys[1],
        session_token=variables("AWS_SESSION_TOKEN"),
        region=variables("AWS_REGION") or variables("AWS_DEFAULT_REGION") or "us-east-1",
        endpoint_override=variables("AWS_ENDPOINT_URL_S3") or variables("AWS_ENDPOINT_URL"),
        request_timeout=120,  # The client's own 3 s is too little for a busy server.
    )


@cache
def _hdfs(host: str) -> fs.FileSystem:
    return fs.FileSystem.from_uri(f"hdfs://{host or 'default'}/")[0]


def info(location: Location) -> fs.FileInfo:
    system, path = resolve(location)
    return system.get_file_info(path)


def listing(folder: str) -> dict[str, fs.FileInfo]:
    """What a folder holds, by location; nothing if there is no such folder."""
    system, path = resolve(folder)
    try:
        found = system.get_file_info(fs.FileSelector(path, allow_not_found=True))
    except NotADirectoryError:
        return {}
    try:
        return {f"{folder.rstrip('/')}/{entry.base_name}": entry for entry in found}
    except UnicodeDecodeError as error:
        raise CcdsError(f"{folder}: the name {error.object!r} is not UTF-8; rename it") from None


def glob(pattern: str, wanted: Callable[[str], bool]) -> dict[str, fs.FileInfo]:
    """What matches an absolute pattern. A wildcard stands only for names that are `wanted`."""
    wild = re.search(r"/[^/]*[*?[]", pattern)
    if not wild:
        return {}
    return dict(_expand(pattern[: wild.start()] or "/", pattern[wild.start() + 1 :], wanted))


def _expand(
    folder: str, pattern: str, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, fs.FileInfo]]:
    name, _, rest = pattern.partition("/")
    if name == "**":
        yield from _expand(folder, rest or "*", wanted)
        rest = pattern
    for path, entry in listing(folder).items():
        found = entry.base_name
        if found == name or (fnmatchcase(found, name) and wanted(found)):
            if not rest:
                yield path, entry
            elif entry.type == fs.FileType.Directory and not (
                name == "**" and Path(path).is_symlink()
            ):
                yield from _expand(path, rest, wanted)


def read_bytes(location: Location) -> bytes:
    system, path = resolve(location)
    with system.open_input_stream(path, compression=None) as stream:
        return stream.read()


def open_output(location: Location) -> pa.NativeFile:
    system, path = resolve(location)
    if is_local(location):  # Other file systems make folders as they are needed.
        system.create_dir(path.rsplit("/", 1)[0] or "/")
    return system.open_output_stream(path, compression=None)


@contextmanager
def create(location: Location) -> Iterator[pa.NativeFile]:
    """Write a file that appears whole or not at all."""
    folder, name = anchored(location).rsplit("/", 1)
    temporary = f"{folder}/.{name}.{uuid.uuid4().hex}"
    try:
        with open_output(temporary) as stream:
            yield stream
        system, path = resolve(location)
        system.move(resolve(temporary)[1], path)
    finally:
        delete(temporary)


def write_text(location: Location, text: str) -> None:
    with create(location) as stream:
        stream.write(text.encode())


def delete(location: Location) -> None:
    """Remove a file, if it is there."""
    system, path = resolve(location)
    with suppress(FileNotFoundError):
        system.delete_file(path)


def check_folder(location: Location) -> None:
    """Refuse, without making it, a folder that could not be written to."""
    if not is_local(location):
        info(location)  # This at least needs the server, and the right keys.
        return
    path = Path(absolute(location))
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir():
        raise CcdsError(f"{nearest} is a file, and a folder is needed there")
    if not os.access(nearest, os.W_OK):
        raise CcdsError(f"{nearest} cannot be written to")
