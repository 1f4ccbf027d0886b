"""Parquet: a document a row. Messages give the row's number as its line."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark.corpus.blocks import BLOCK_CHARACTERS, BadRecords, Block, file_name
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError

_STRINGS = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    if isinstance(stream, pa.NativeFile | io.BufferedReader) and stream.seekable():
        yield from _rows(stream, path, settings)
        return
    with tempfile.TemporaryFile() as copy:  # Parquet is read from its end; archives cannot be.
        shutil.copyfileobj(stream, copy)
        yield from _rows(copy, path, settings)


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    yield block


def _rows(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    table = pq.ParquetFile(
        stream, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
    )
    _check(table.schema_arrow, path, settings.text_column)
    columns = {settings.text_column, settings.id_column} & set(table.schema_arrow.names)
    number = 0
    for group in range(table.num_row_groups):
        sizes = table.metadata.row_group(group)
        rows = sizes.num_rows * BLOCK_CHARACTERS // max(1, sizes.total_byte_size)
        rows = min(max(rows, 1), 1024)
        for batch in table.iter_batches(rows, [group], sorted(columns), use_threads=False):
            for row in batch.to_pylist():
                number += 1
                name = row.get(settings.id_column)
                document = f"{file_name(path)}:{number}" if name is None else str(name)
                yield Block(path, number, row[settings.text_column] or "", document)


def _check(schema: pa.Schema, path: str, column: str) -> None:
    if schema.names.count(column) != 1:
        raise CcdsError(f"{path}: no column {column!r} in {schema.names}; set ingest.text_column")
    kind = schema.field(column).type
    if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _STRINGS:
        raise CcdsError(f"{path}: the column {column!r} holds {kind}, not text")
