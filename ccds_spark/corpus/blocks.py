"""Cut a file into blocks of whole records.

The cuts depend on the file alone, so tasks that share a file agree on them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, NamedTuple

from ccds_spark.corpus import streams
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

BLOCK_CHARACTERS = 1 << 19
MAX_RECORD_CHARACTERS = 1 << 27
MAX_SKIPPED = 1_000_000  # More than this is a wrong setting, and the list would fill memory.


class Block(NamedTuple):
    """A stretch of a file."""

    path: str
    line: int  # where it starts
    text: str
    document: str  # the id of the document that it starts in


@dataclass(frozen=True)
class BadRecords:
    """Where a reader reports a malformed record. If the call returns, it leaves the record out."""

    settings: IngestSettings
    skipped: list[str]

    def report(self, path: str, line: int, cause: str) -> None:
        message = " ".join(f"{path}:{line}: {cause}".splitlines())
        if not self.settings.skip_bad_records:
            raise CcdsError(f"{message} (ingest.skip_bad_records=true skips such records)")
        if len(self.skipped) >= MAX_SKIPPED:
            raise CcdsError(f"{message} (past the limit of {MAX_SKIPPED:,} skipped records a task)")
        self.skipped.append(message)

    def report_encoding(self, path: str, line: int) -> None:
        self.report(path, line, wrong_encoding(self.settings))


def wrong_encoding(settings: IngestSettings) -> str:
    return (
        f"not {settings.encoding} text (wrong encoding, or binary data); set ingest.encoding, "
        "for example to latin-1, cp1252 or utf-16"
    )


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def last_match(pattern: str) -> Callable[[str], int]:
    """A function that gives the end of a pattern's last match in a text, or 0."""
    greedy = re.compile(f"(?s:.*)(?:{pattern})")
    return lambda text: found.end() if (found := greedy.match(text)) else 0


def cut(
    stream: IO[bytes],
    path: str,
    settings: IngestSettings,
    last_end: Callable[[str], int],
    limit: int = MAX_RECORD_CHARACTERS,
) -> Iterator[Block]:
    """Blocks of a text file. `last_end` finds the end of the last whole record in a text, or 0."""
    line, name = 1, file_name(path)
    held: list[str] = []  # the start of a record that has not ended yet
    size = 0
    try:
        text = streams.decode(stream, settings.encoding)
        following = text.read(BLOCK_CHARACTERS)
        while chunk := following:
            following = text.read(BLOCK_CHARACTERS)
            chunk = chunk.replace("\ufeff", "")  # Joined files have byte-order marks inside.
            end = last_end(chunk) if following else len(chunk)
            if size + (end or len(chunk)) > limit:
                raise CcdsError(
                    f"{path}:{line}: a record is longer than the limit of "
                    f"{limit:,} characters; check ingest.format"
                )
            if end or not following:
                block = Block(path, line, "".join([*held, chunk[:end]]), name)
                line += block.text.count("\n")
                held, size = [], 0
                yield block
            held.append(chunk[end:])
            size += len(held[-1])
    except streams.READ_ERRORS as error:
        raise streams.unreadable(f"{path}:{line}", error) from None
