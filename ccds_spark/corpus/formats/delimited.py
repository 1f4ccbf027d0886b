"""CSV and TSV: a header that names the columns, then a document a row."""

import csv
import re
from collections.abc import Iterator
from typing import IO

from ccds_spark.corpus import streams
from ccds_spark.corpus.blocks import MAX_RECORD_CHARACTERS, BadRecords, Block, file_name
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

_DELIMITERS = "\t,;|"
_HINT = re.compile(r"sep=.\n")  # Some programs write this line first, for Excel.


def header(text: str, column: str) -> tuple[str, list[str]]:
    """The delimiter and the cells of a text's first line: those that name `column`, if any do."""
    line = _HINT.sub("", text[:8192], count=1).partition("\n")[0]
    readings = [(each, next(csv.reader([line], delimiter=each), [])) for each in _DELIMITERS]
    readings = [(each, [cell.strip() for cell in cells]) for each, cells in readings]
    return max(readings, key=lambda each: (position(each[1], column) is not None, len(each[1])))


def position(names: list[str], column: str) -> int | None:
    """Where the one column of this name is. Its case matters only if it must."""
    found = [i for i, name in enumerate(names) if name == column]
    found = found or [i for i, name in enumerate(names) if name.casefold() == column.casefold()]
    return found[0] if len(found) == 1 else None


def no_column(names: list[str], column: str) -> str:
    found = ", ".join(map(repr, names))[:200]
    return f"no column {column!r} in its first line, only [{found}]; set ingest.text_column"


def csv_blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return _blocks(stream, path, settings, ",")


def tsv_blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return _blocks(stream, path, settings, "\t")


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    if block.fault:
        bad.report(block.path, block.line, block.fault, len(block.text))
    else:
        yield bad.without_undecoded(block)


def _blocks(stream: IO[bytes], path: str, settings: IngestSettings, usual: str) -> Iterator[Block]:
    lines = _Lines(streams.decode(stream, settings.encoding), path)
    first = next((line for line in lines if line.strip() and not _HINT.fullmatch(line)), "")
    delimiter, names = header(first, settings.text_column)
    if (text_at := position(names, settings.text_column)) is None:
        raise CcdsError(f"{path}:{lines.number}: {no_column(names, settings.text_column)}")
    id_at, width = position(names, settings.id_column) if settings.id_column else None, len(names)
    delimiter = usual if width == 1 else delimiter
    name = file_name(path)
    for line in lines:
        number = lines.number
        if not line.strip() or line == first:  # Joined files repeat their header.
            continue
        try:
            cells = _cells(line, lines, delimiter, width)
        except csv.Error as error:
            yield Block(path, number, line, name, f"unbalanced quotes ({error})")
            continue
        if len(cells) < width or "".join(cells[width:]).strip():
            cause = f"expected {width} cells, found {len(cells)}"
            cause += "; quote a cell that holds the delimiter" if len(cells) > width else ""
            yield Block(path, number, delimiter.join(cells), name, cause)
        else:
            given = "" if id_at is None else cells[id_at].strip()
            yield Block(path, number, cells[text_at], given or f"{name}:{number}")


def _cells(line: str, lines: "_Lines", delimiter: str, width: int) -> list[str]:
    """The row that starts with a line. A quoted cell may take more of the lines."""
    plain = line.removesuffix("\n").split(delimiter)
    if '"' not in line:
        return plain
    # Many programs write TSV with no quoting, where a quotation mark is only text.
    may_be_plain = delimiter == "\t" and len(plain) == width
    # Spark writes a quotation mark inside a cell as \", and most programs as "".
    escapes = [None, "\\"] if '\\"' in line else [None]
    for escape in escapes:
        is_last = escape == escapes[-1] and not may_be_plain
        taken: list[str] = []
        try:
            cells = _parse(_continued(line, lines, taken, width * may_be_plain), delimiter, escape)
            if len(cells) == width or is_last:
                return cells
        except csv.Error:
            if is_last:
                lines.put_back(taken)
                raise
        lines.put_back(taken)
    return plain


def _continued(line: str, lines: "_Lines", taken: list[str], plain_width: int) -> Iterator[str]:
    """A line and those after it, up to one that is an unquoted row of TSV of the given width."""
    yield _closed_up(line)
    for following in lines:
        taken.append(following)
        if plain_width > 1 and following.count("\t") == plain_width - 1:
            return
        yield _closed_up(following)


def _parse(source: Iterator[str], delimiter: str, escape: str | None) -> list[str]:
    limit = csv.field_size_limit(MAX_RECORD_CHARACTERS)  # The limit is the whole process's.
    try:
        return next(
            csv.reader(
                source, delimiter=delimiter, escapechar=escape, strict=True, skipinitialspace=True
            )
        )
    finally:
        csv.field_size_limit(limit)


def _closed_up(line: str) -> str:
    """Spaces after a closing quote would be an error."""
    return line.rstrip(" \n") + "\n" if line.endswith(" \n") else line


class _Lines:
    """Numbered lines, which can be put back when a row turns out not to hold them."""

    def __init__(self, text: IO[str], path: str) -> None:
        self.number = 0
        self._text, self._path = text, path
        self._returned: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        try:
            line = (
                self._returned.pop()
                if self._returned
                else self._text.readline(MAX_RECORD_CHARACTERS)
            )
        except streams.READ_ERRORS as error:
            raise streams.unreadable(f"{self._path}:{self.number + 1}", error) from None
        if not line:
            raise StopIteration
        self.number += 1
        if len(line) == MAX_RECORD_CHARACTERS:
            raise CcdsError(
                f"{self._path}:{self.number}: a record is longer than the limit of "
                f"{MAX_RECORD_CHARACTERS:,} characters; check ingest.format"
            )
        return line.replace("\ufeff", "") or "\n"

    def put_back(self, lines: list[str]) -> None:
        self._returned += reversed(lines)
        self.number -= len(lines)
