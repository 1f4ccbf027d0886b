"""JSON Lines: a document a line."""

import json
from collections.abc import Iterator
from typing import IO

from ccds_spark.corpus.blocks import BadRecords, Block, cut, wrong_encoding
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.streams import NOT_TEXT

OPENING = r'\{\s*"'


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return cut(stream, path, settings, lambda text: text.rfind("\n") + 1)


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    for number, line in enumerate(block.text.split("\n"), block.line):
        if not line or line.isspace():
            continue
        try:
            text, name = _record(line, settings)
        except ValueError as error:
            cause = wrong_encoding(settings) if NOT_TEXT in line else str(error)
            bad.report(block.path, number, cause, len(line))
            continue
        found = Block(block.path, number, text, name or f"{block.document}:{number}")
        if NOT_TEXT in line and NOT_TEXT not in text + name:  # It is in another column.
            bad.report_encoding(block.path, number, 0)
        yield bad.without_undecoded(found, one_line=True) if NOT_TEXT in line else found


def _record(line: str, settings: IngestSettings) -> tuple[str, str]:
    """A line's text and id. A ValueError says what is wrong with it."""
    try:
        record = json.loads(line, strict=False) if NOT_TEXT in line else json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not one JSON object a line: {error.msg}: column {error.colno}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("not one JSON object a line")
    column = settings.text_column
    if column not in record:
        found = ", ".join(map(repr, record))[:200]
        raise ValueError(f"no column {column!r}, only [{found}]; set ingest.text_column")
    text, name = record[column], record.get(settings.id_column)
    if not isinstance(text, str | None):
        raise ValueError(f"the column {column!r} holds {type(text).__name__}, not text")
    text, name = text or "", "" if name is None else str(name)
    try:
        text.encode(), name.encode()
    except UnicodeEncodeError:
        raise ValueError("a \\u escape is half of a surrogate pair") from None
    return text, name
