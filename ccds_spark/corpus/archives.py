"""The files inside a zip or a tar."""

import io
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from ccds_spark.corpus import streams
from ccds_spark.errors import CcdsError

ZIP, TAR = "zip", "tar"
"""The formats of archives. Each file inside has a format of its own."""


class Member(NamedTuple):
    path: str  # as if the archive were a folder
    size: int
    stream: "Rewindable"


def zip_names(stream: IO[bytes], path: str) -> list[str]:
    return [f"{path}/{member.filename}" for member in _wanted(_open_zip(stream, path))]


def zip_members(stream: IO[bytes], path: str, share: int = 0, shares: int = 1) -> Iterator[Member]:
    """The corpus files in a zip whose number is `share` modulo `shares`."""
    archive = _open_zip(stream, path)
    for member in _wanted(archive)[share::shares]:
        inner = f"{path}/{member.filename}"
        try:
            content = archive.open(member)
        except RuntimeError:  # zipfile has no narrower error for these two.
            raise CcdsError(
                f"{inner}: encrypted, or packed by an unknown method; unzip it"
            ) from None
        yield Member(inner, member.file_size, Rewindable(content))


def _open_zip(stream: IO[bytes], path: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except NotImplementedError as error:
        raise streams.unreadable(path, error) from None


def _wanted(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The corpus files in a zip. The BNC's also holds manuals and schemas, outside `Texts`."""
    found = [each for each in archive.infolist() if each.file_size and _is_corpus(each.filename)]
    texts = [member for member in found if re.search(r"(^|/)Texts/.*\.xml$", member.filename)]
    return texts or found


def _is_corpus(name: str) -> bool:
    return all(part in (".", "..") or streams.is_corpus_name(part) for part in name.split("/"))


def tar_members(stream: IO[bytes], path: str) -> Iterator[Member]:
    """The corpus files in a tar, which is read once from start to end. Links are left out."""
    ended = False

    class Header(tarfile.TarInfo):
        """`tarfile` takes a damaged or missing header for the end, and says nothing."""

        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
            nonlocal ended
            try:
                header = super().fromtarfile(archive)
            except tarfile.HeaderError as error:
                # Blocks of zeros end an archive, and then nothing or another archive follows.
                kind = type(error).__name__
                if kind != "EOFHeaderError" and not (ended and kind == "EmptyHeaderError"):
                    raise tarfile.ReadError(error) from None
                ended = True
                raise
            ended = False
            return header

    seen: set[str] = set()
    content = streams.decompress(stream, path)
    options: dict[str, Any] = {"tarinfo": Header, "ignore_zeros": True, "errors": "replace"}
    with tarfile.open(fileobj=content, mode="r|", **options) as archive:
        while member := archive.next():
            vars(archive)["members"].clear()  # It would keep every header that it has passed.
            name = posixpath.normpath(member.name).lstrip("/")
            if member.isfile() and member.size and _is_corpus(name):
                if name in seen:
                    raise CcdsError(f"{path}: it holds two versions of {name}; unpack it")
                seen.add(name)
                yield Member(f"{path}/{name}", member.size, Rewindable(archive.extractfile(member)))


class Rewindable(io.BufferedIOBase):
    """A stream that cannot seek, made to go back to its start until `settle` is called."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._start, self._keeping = stream, io.BytesIO(), True

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        kept = self._start.read(size)
        fresh = self._stream.read(-1 if size is None or size < 0 else size - len(kept))
        if self._keeping:
            self._start.write(fresh)
        return kept + fresh

    def read1(self, size: int = -1) -> bytes:
        return self.read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._start.seek(offset, whence)

    def settle(self) -> None:
        self._keeping = False
