"""From a file to a table, whatever its compression, line endings and layout."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence

from pyarrow import fs

from ccds_spark._util import files
from ccds_spark.corpus import streams
from ccds_spark.datasets.tables import delimited, jsonl
from ccds_spark.datasets.tables.table import Table, problem
from ccds_spark.errors import CcdsError

MAX_CHARACTERS = 1 << 30  # after decompression
_NOT_TEXT = (".xls", ".xlsx", ".ods", ".numbers", ".parquet", ".zip")
_JSON = r"\s*(\{|\[\s*\{)"


def read_table(location: files.Location, encoding: str, headers: Sequence[Iterable[str]]) -> Table:
    """A line is the header if it has all the names of one of `headers`."""
    place, text = os.fspath(location), read_text(location, encoding)
    if re.match(_JSON, text):
        return jsonl.parse(place, text.split("\n"))
    return delimited.parse(place, text.split("\n"), headers)


def read_column(location: files.Location, encoding: str, names: Sequence[str]) -> list[str]:
    """The column with the first of some names. It holds sentences, so spaces divide nothing."""
    place, text = os.fspath(location), read_text(location, encoding)
    table: Table | None
    if re.match(_JSON, text):
        table = jsonl.parse(place, text.split("\n"))
    else:
        table = delimited.with_header(place, text.split("\n"), [[name] for name in names], "\t;|,")
    if table is None or (column := table.find(names)) is None:
        raise CcdsError(f"{place}: no column is named {' or '.join(names)}; add such a heading")
    return table.column(column).cells


def read_text(location: files.Location, encoding: str) -> str:
    place = os.fspath(location)
    if place.lower().endswith(_NOT_TEXT):
        raise CcdsError(f"{place}: a dataset is a text file; save it as CSV, TSV or JSON Lines")
    text = unicodedata.normalize("NFC", _decode(place, encoding))
    text = text.replace("\ufeff", "").replace("\N{NO-BREAK SPACE}", " ")
    if streams.NOT_TEXT in text:
        line = text.count("\n", 0, text.index(streams.NOT_TEXT)) + 1
        cause = f"not {encoding} text; save it as UTF-8, or set --dataset-encoding (such as cp1252)"
        raise problem(place, line, cause)
    if not text.strip():
        raise CcdsError(f"{place}: the file is empty")
    return text


def _decode(place: str, encoding: str) -> str:
    kind = files.info(place).type
    if kind != fs.FileType.File:
        cause = "no such file" if kind == fs.FileType.NotFound else "not a file"
        raise CcdsError(f"{place}: {cause}")
    with streams.open_file(files.absolute(place)) as stream:
        try:
            reader = streams.decode(streams.decompress(stream, place), encoding)
        except LookupError:
            raise CcdsError(f"{place}: unknown encoding {encoding!r}") from None
        pieces: list[str] = []
        while piece := reader.read(1 << 20):
            pieces.append(piece)
            if len(pieces) << 20 > MAX_CHARACTERS:
                raise CcdsError(f"{place}: a dataset holds at most 1 GB of text; split it")
    return "".join(pieces)
