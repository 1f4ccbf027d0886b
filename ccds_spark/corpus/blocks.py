"""Cut a file into blocks of whole records.

The cuts depend on the file alone, so tasks that share a file agree on them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from ccds_spark.corpus import streams
from ccds_spark.corpus.language import Evidence
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

BLOCK_CHARACTERS = 1 << 19
MAX_RECORD_CHARACTERS = 1 << 27
MAX_SKIPPED = 1_000_000  # More than this is a wrong setting, and the list would fill memory.

# A word that holds `NOT_TEXT`. Its length is bounded, as some scripts have no spaces.
_UNDECODED_WORD = re.compile(r"(?:[^\s\0]{0,40}+\0)+[^\s\0]{0,40}")


class Block(NamedTuple):
    """A stretch of a file."""

    path: str
    line: int  # where it starts
    text: str
    document: str  # the id of the document that it starts in
    fault: str = ""  # why it is a bad record, if cutting the file has shown that


@dataclass
class Notes:
    """What a task has to tell the user about the files that it read."""

    skipped: list[str] = field(default_factory=list)  # each bad record, as "file:line: cause"
    lost: int = 0  # the characters in those
    strays: list[tuple[str, str]] = field(default_factory=list)  # in archives: path and cause
    joined: set[str] = field(default_factory=set)  # the files that were taken for hard-wrapped
    unsettled: set[str] = field(default_factory=set)  # those that failed while being written
    language: Evidence = field(default_factory=Evidence)


@dataclass(frozen=True)
class BadRecords:
    """Where a reader reports a malformed record. If the call returns, it leaves the record out."""

    settings: IngestSettings
    notes: Notes
    excused: Callable[[str], bool] = lambda path: False  # whether a file is still being written

    def report(self, path: str, line: int, cause: str, size: int, unit: str = "characters") -> None:
        message = " ".join(f"{path}:{line}: {cause}".splitlines())
        if not self.settings.skip_bad_records:
            if self.excused(path):
                return
            raise CcdsError(f"{message} (ingest.skip_bad_records=true skips such records)")
        if len(self.notes.skipped) >= MAX_SKIPPED:
            raise CcdsError(f"{message} (past the limit of {MAX_SKIPPED:,} skipped records a task)")
        self.notes.skipped.append(f"{message} ({size:,} {unit} left out)")
        self.notes.lost += size

    def report_encoding(self, path: str, line: int, size: int) -> None:
        self.report(path, line, wrong_encoding(self.settings), size)

    def without_undecoded(self, block: Block, one_line: bool = False) -> Block:
        """Running text less the words that did not decode. A sentence ends at each gap.

        `one_line` says that the file has all of the text on the block's first line.
        """
        if streams.NOT_TEXT in block.document:
            self.report_encoding(block.path, block.line, 0)
            block = block._replace(document=block.document.replace(streams.NOT_TEXT, "\ufffd"))
        if streams.NOT_TEXT not in block.text:
            return block
        lines = block.text.split("\n")
        for index, line in enumerate(lines):
            if streams.NOT_TEXT in line:
                kept = _UNDECODED_WORD.split(line)
                number = block.line + (0 if one_line else index)
                self.report_encoding(block.path, number, len(line) - sum(map(len, kept)))
                lines[index] = "\n\n".join(kept)
        return block._replace(text="\n".join(lines))


def wrong_encoding(settings: IngestSettings) -> str:
    return (
        f"not {settings.encoding} text (wrong encoding, or binary data); set ingest.encoding, "
        "most likely to cp1252, or else to latin-1 or utf-16; it applies to every file of the "
        "path, so give files in another encoding their own `ccds-spark ingest`"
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
