"""The one file layer. A location is a path or a URI, and `pyarrow.fs` does the work."""

import errno
import os
import re
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

import pyarrow as pa
from pyarrow import fs

from ccds_spark._util.threads import overlapped
from ccds_spark.errors import CcdsError

Location: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")
Place = TypeVar("Place", bound=Location)

LOCAL = fs.LocalFileSystem()
_URI = re.compile(r"(\w[\w+.-]+)://(.*)", re.DOTALL)
_LARGEST_S3_COPY = 5 << 30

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
            path = _forward(os.fspath(Path(text).expanduser()))
            whole = os.path.realpath if ".." in path.split("/") else os.path.abspath
            return _forward(whole(path))
    except (pa.ArrowInvalid, RuntimeError) as error:
        raise CcdsError(f"{text}: not a valid path ({error})") from None
    scheme = "s3" if uri[1] == "s3a" else uri[1]
    if scheme not in ("s3", "hdfs"):
        raise CcdsError(f"{text}: {scheme}:// is not supported; use a path, s3:// or hdfs://")
    return f"{scheme}://{uri[2].rstrip('/')}"


def absolute(location: Location) -> str:
    """The one spelling of a location, with links followed."""
    text = anchored(location)
    return text if _URI.fullmatch(text) else _forward(os.path.realpath(text))


def _forward(path: str) -> str:
    """Every location is spelt with forward slashes, on Windows too."""
    return path.replace(os.path.sep, "/")


def for_glob_readers(location: str) -> str:
    """Spark and DuckDB read every path as a glob. They share no escape, but both know `?`.

    >>> for_glob_readers("/runs [old]/a.parquet")
    '/runs ?old]/a.parquet'
    """
    return re.sub(r"[\[{}*\\]", "?", location)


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
    if host in ("", "default"):  # In a URI, pyarrow 21 and older take this for a host's name.
        return fs.HadoopFileSystem("default", 0)
    return fs.FileSystem.from_uri(f"hdfs://{host}/")[0]


def info(location: Location) -> fs.FileInfo:
    system, path = resolve(location)
    return system.get_file_info(path)


class Stamp(NamedTuple):
    """What the file system says of a file. It changes whenever the file is written."""

    size: int
    modified: int  # in nanoseconds
    changed: int  # when the system last saw a change, which no program can set back; or 0


def stamp(location: str, entry: fs.FileInfo | None = None) -> Stamp | None:
    """The stamp of an absolute location, or None if it is no file. An `entry` saves a request."""
    if _URI.fullmatch(location):
        entry = entry or info(location)
        # A listing may give milliseconds where a request for one object gives whole seconds.
        return Stamp(entry.size, entry.mtime_ns // 10**9 * 10**9, 0) if entry.is_file else None
    try:
        found = Path(location).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return Stamp(found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def each(function: Callable[[str], T], locations: Iterable[str]) -> list[T]:
    """A function of each absolute location. If some are remote, many are asked for at once."""
    locations = list(locations)
    return overlapped(function, locations, waits=any(map(_URI.fullmatch, locations)))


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
    top = pattern[: wild.start()]
    return _expand([top if "/" in top else f"{top}/"], pattern[wild.start() + 1 :], wanted)


def _expand(
    folders: list[str], pattern: str, wanted: Callable[[str], bool]
) -> dict[str, fs.FileInfo]:
    """What matches a pattern in any of some folders, a level at a time."""
    if not folders:
        return {}
    name, _, rest = pattern.partition("/")
    found = {
        path: entry
        for entries in each(listing, folders)
        for path, entry in entries.items()
        if entry.base_name == name
        or (fnmatchcase(entry.base_name, name) and wanted(entry.base_name))
    }
    inner = [path for path, entry in found.items() if entry.type == fs.FileType.Directory]
    if name != "**":
        return _expand(inner, rest, wanted) if rest else found
    deeper = [path for path in inner if not Path(path).is_symlink()]
    return _expand(folders, rest or "*", wanted) | _expand(deeper, pattern, wanted)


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
def create(
    location: Location, last_check: Callable[[], None] = lambda: None
) -> Iterator[pa.NativeFile]:
    """Write a file that appears whole or not at all, even after a power cut."""
    location = anchored(location)
    folder, name = location.rsplit("/", 1)
    draft = f"{folder}/.{name}.{uuid.uuid4().hex}"
    try:
        with open_output(draft) as stream:
            yield stream
        flush([draft])
        last_check()
        _move(draft, location)
    except BaseException:
        with suppress(OSError):  # The first error says more.
            delete(draft)
        raise
    flush([f"{folder}/"])


def _move(draft: str, location: str) -> None:
    (system, source), (_, target) = resolve(draft), resolve(location)
    if not location.startswith("s3:") or info(draft).size <= _LARGEST_S3_COPY:
        system.move(source, target)
        return
    # S3 moves by one request to copy, which has a limit. An upload in parts has none to speak of.
    with system.open_input_stream(source, compression=None) as stream:
        copy = open_output(location)
        try:
            with copy:
                while chunk := stream.read(1 << 26):
                    copy.write(chunk)
        except BaseException:
            delete(location)  # Arrow cannot abandon an upload, so it has completed a part of it.
            raise
    delete(draft)


def flush(locations: Iterable[str]) -> None:
    """Put local files, and folders (which end in a slash), on the disk. Servers do so unasked."""
    overlapped(_flush, [location for location in locations if not _URI.fullmatch(location)])


def _flush(path: str) -> None:
    windows = sys.platform == "win32"
    if windows and path.endswith("/"):  # It cannot open a folder.
        return
    descriptor = os.open(path, os.O_RDWR if windows else os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # There `fsync` stops at the drive's own cache.
            import fcntl

            with suppress(OSError):  # Some file systems can do no more.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # These mean that it cannot flush.
            raise
    finally:
        os.close(descriptor)


def write_text(location: Location, text: str) -> None:
    with create(location) as stream:
        stream.write(text.encode())


def delete(location: Location) -> None:
    """Remove a file, if it is there."""
    system, path = resolve(location)
    try:
        system.delete_file(path)
    except OSError:  # HDFS reports a missing file as it does any other failure.
        if info(location).type != fs.FileType.NotFound:
            raise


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
        raise CcdsError(f"{nearest} cannot be written to: it is read-only, or another user's")


def check_out(location: Location, *endings: str) -> None:
    """Refuse a file that could not be written, or whose name has none of the endings."""
    if Path(location).suffix.lower() not in endings:
        raise CcdsError(f"--out must end in {' or '.join(endings)}, unlike {os.fspath(location)}")
    if info(location).type == fs.FileType.Directory:
        raise CcdsError(f"{os.fspath(location)} is a folder; --out names the file to write")
    check_folder(absolute(location).rpartition("/")[0] or "/")
