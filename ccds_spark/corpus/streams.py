"""Open a corpus file: decompress it and decode it."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, cast

import pyarrow as pa

from ccds_spark._util import files
from ccds_spark.errors import CcdsError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")

NOT_TEXT = "\0"
"""Stands for bytes that do not decode, so that a reader can name their line. No text has NULs."""

READ_ERRORS = (
    OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile,
    tarfile.TarError, pa.ArrowException,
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
    if re.match(r"AWS Error|When (reading|listing|getting)|HDFS ", cause):  # as Arrow words them
        return CcdsError(f"{place}: the server failed ({cause})")
    if isinstance(error, OSError) and error.errno:
        return CcdsError(f"{place}: cannot be read ({cause})")
    return CcdsError(f"{place}: the file is truncated or damaged ({cause})")


@contextmanager
def open_file(path: str) -> Iterator[IO[bytes]]:
    """The bytes of a file as they are stored. `path` is absolute."""
    # A local path needs no resolving, which would be slow for many small files.
    system, inner = (files.LOCAL, path) if path.startswith("/") else files.resolve(path)
    try:
        with system.open_input_file(inner) as stream:
            # Text is decoded a little at a time, and each read of a remote file is a request.
            yield stream if system is files.LOCAL else io.BufferedReader(_Raw(stream), 1 << 20)
    except READ_ERRORS as error:
        raise unreadable(path, error) from None


def decompress(stream: Any, path: str) -> IO[bytes]:
    """The plain bytes of a stream that is at its start, and can return there."""
    magic = _MAGIC.match(stream.read(8))
    stream.seek(0)
    if not magic:
        if path.lower().endswith(COMPRESSED):
            raise CcdsError(f"{path}:1: the file is truncated, or not compressed as its name says")
        return stream
    if magic.lastgroup == "gzip":
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    codecs = {"bz2": bz2.BZ2Decompressor, "xz": lzma.LZMADecompressor, "zstd": _Zstd}
    return io.BufferedReader(_Decompressed(stream, codecs[str(magic.lastgroup)]))


class _Raw(io.RawIOBase):
    """One of Arrow's files, for Python to buffer."""

    def __init__(self, stream: pa.NativeFile) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        return self._stream.readinto(buffer)


class _Zstd:
    """A decompressor that takes the windows of `zstd --long=31`, as Arrow's does not."""

    def __init__(self) -> None:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            try:
                from backports import zstd
            except ImportError:
                raise CcdsError("zstd files need a package: `pip install backports.zstd`") from None
        self._error = zstd.ZstdError
        self._inner = zstd.ZstdDecompressor(
            options={zstd.DecompressionParameter.window_log_max: 31}
        )

    def decompress(self, data: bytes, size: int) -> bytes:
        try:
            return self._inner.decompress(data, size)
        except self._error as error:
            raise OSError(str(error)) from None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


class _Decompressed(io.RawIOBase):
    """`lzma.open` and its like stop without a word at padding or damage between two streams."""

    def __init__(self, stream: IO[bytes], start: Callable[[], Any]) -> None:
        self._chunks = iter(lambda: stream.read(1 << 20), b"")
        self._start, self._decompressor = start, start()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            data = b""
            if self._decompressor.eof:
                rest = chain([self._decompressor.unused_data], self._chunks)
                if not (data := next(filter(None, (part.lstrip(b"\0") for part in rest)), b"")):
                    return 0
                self._decompressor = self._start()
            elif self._decompressor.needs_input and not (data := next(self._chunks, b"")):
                raise EOFError("it ends in the middle of a stream")
            if plain := self._decompressor.decompress(data, len(buffer)):
                buffer[: len(plain)] = plain
                return len(plain)


def decode(stream: IO[bytes], encoding: str) -> IO[str]:
    """Text in which every line ends in a plain newline."""
    return io.TextIOWrapper(stream, encoding, errors="ccds_spark.mark")
