"""Open a corpus file: unzip it, decompress it and decode it."""

import codecs
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import pyarrow as pa

from ccds_spark._util import files
from ccds_spark.errors import CcdsError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")

NOT_TEXT = "\0"
"""Stands for bytes that do not decode, so that a reader can name their line. No text has NULs."""

READ_ERRORS = (
    OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile,
    pa.ArrowException,
)  # fmt: skip

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](1AY|\x17rE))|(?P<xz>\xfd7zXZ)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_NOT_CORPUS = re.compile(
    r"[._].*|.*(~|\.crc|\.md5|\.sha\d+)|(md5|sha\d+)sums?(\.txt)?|thumbs\.db|desktop\.ini"
    r"|.*\.(tmp|part|partial|crdownload|_copying_)|(readme|licen[cs]e|copying)(\.(md|txt|rst))?",
    re.IGNORECASE,
)

codecs.register_error("ccds_spark.mark", lambda error: (NOT_TEXT, error.end))


def is_corpus_name(name: str) -> bool:
    """False for hidden files, unfinished copies, and the notes and markers beside a corpus."""
    return not _NOT_CORPUS.fullmatch(name)


def unreadable(place: str, error: Exception) -> CcdsError:
    """One line for one of the `READ_ERRORS`."""
    cause = " ".join(str(error).split())
    if isinstance(error, PermissionError | FileNotFoundError):
        return CcdsError(f"{place}: cannot be opened ({cause})")
    if isinstance(error, UnicodeError):
        return CcdsError(f"{place}: cannot be decoded ({cause}); check ingest.encoding")
    return CcdsError(f"{place}: the file is truncated or damaged ({cause})")


@contextmanager
def open_file(path: str) -> Iterator[IO[bytes]]:
    """The bytes of a file as they are stored. `path` is absolute."""
    # A local path needs no resolving, which would be slow for many small files.
    system, inner = (files.LOCAL, path) if path.startswith("/") else files.resolve(path)
    try:
        with system.open_input_file(inner) as stream:
            yield stream
    except READ_ERRORS as error:
        raise unreadable(path, error) from None


def decompress(stream: IO[bytes], path: str) -> IO[bytes]:
    magic = _MAGIC.match(stream.read(8))
    stream.seek(0)
    if magic:
        codec = magic.lastgroup
        if codec == "xz":
            return io.BufferedReader(_XzReader(stream))
        return pa.CompressedInputStream(stream, codec)
    if path.lower().endswith(COMPRESSED):
        raise CcdsError(f"{path}:1: the file is truncated, or not compressed as its name says")
    return stream


class _XzReader(io.RawIOBase):
    """`lzma.open` stops without a word at padding or damage between a file's streams."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._chunks = iter(lambda: stream.read(1 << 16), b"")
        self._decompressor = lzma.LZMADecompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            data = b""
            if self._decompressor.eof:
                rest = chain([self._decompressor.unused_data], self._chunks)
                if not (data := next(filter(None, (part.lstrip(b"\0") for part in rest)), b"")):
                    return 0
                self._decompressor = lzma.LZMADecompressor()
            elif self._decompressor.needs_input and not (data := next(self._chunks, b"")):
                raise EOFError("it ends in the middle of a stream")
            if plain := self._decompressor.decompress(data, len(buffer)):
                buffer[: len(plain)] = plain
                return len(plain)


def decode(stream: IO[bytes], encoding: str) -> IO[str]:
    """Text in which every line ends in a plain newline."""
    return io.TextIOWrapper(stream, encoding, errors="ccds_spark.mark")


def open_zip(stream: IO[bytes], path: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except NotImplementedError as error:
        raise unreadable(path, error) from None


def members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The corpus files in a zip. The BNC's also holds manuals and schemas, outside `Texts`."""
    found = [
        member
        for member in archive.infolist()
        if member.file_size and all(map(is_corpus_name, member.filename.split("/")))
    ]
    texts = [member for member in found if re.search(r"(^|/)Texts/.*\.xml$", member.filename)]
    return texts or found


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError:  # zipfile has no narrower error for these two.
        raise CcdsError(f"{path}: encrypted, or packed by an unknown method; unzip it") from None
