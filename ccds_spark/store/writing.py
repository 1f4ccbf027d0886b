"""Write a table's rows as a new file.

Every file has a fresh name, so retried and speculative tasks cannot collide: the manifest lists
the attempts that succeeded, and the rest are collected as garbage.
"""

import io
import uuid
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark._util import files
from ccds_spark._util.arrays import Floats
from ccds_spark.store.snapshot import File
from ccds_spark.store.tables import LAYOUTS, Layout, whole


class _Summing(io.RawIOBase):
    """Passes bytes on to a stream, and keeps their number and their checksum."""

    def __init__(self, stream: pa.NativeFile) -> None:
        self._stream = stream
        self.size = self.checksum = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.size += len(data)
        self.checksum = zlib.crc32(data, self.checksum)
        return self._stream.write(data)


class TableWriter:
    """Takes rows in sorted order. `file` describes the result once the writer has closed."""

    file: File

    def __init__(self, root: str, table: str, layout: Layout | None = None) -> None:
        self._layout = layout or LAYOUTS[table]
        self._name = f"data/{table}/{uuid.uuid4().hex}.parquet"
        self._stream = files.open_output(f"{root}/{self._name}")
        options = {"write_page_checksum": True, **self._layout.options}
        self._written = _Summing(self._stream)
        self._schema = pa.schema(f.with_nullable(self._layout.nulls) for f in self._layout.schema)
        self._writer = pq.ParquetWriter(self._written, self._schema, **options)
        self._rows = 0
        self._ends: list[int] = []

    def write(self, columns: Sequence[Any]) -> None:
        rows = pa.table(list(columns), schema=self._schema)
        if rows.num_rows:
            self._writer.write_table(rows, row_group_size=self._layout.group_rows)
            self._rows += rows.num_rows
            if self._layout.word_columns:
                self._ends += [rows[0][0].as_py(), rows[0][-1].as_py()]

    def __enter__(self) -> "TableWriter":
        return self

    def __exit__(self, *_: object) -> None:
        with self._stream:
            self._writer.close()
        first, last = min(self._ends, default=None), max(self._ends, default=None)
        self.file = File(
            self._name, self._rows, self._written.size, first, last, self._written.checksum
        )


def write_table(
    root: str, table: str, columns: Sequence[Any], layout: Layout | None = None
) -> File:
    with TableWriter(root, table, layout) as writer:
        writer.write(columns)
    return writer.file


def write_whole(root: str, table: str, rows: pa.Table) -> File:
    """Write a table of any columns, which `read_whole` gives back."""
    return write_table(root, table, rows.columns, whole(rows.schema))


def float_lists(matrix: Floats) -> pa.ListArray:
    """A column with one list for each row of a matrix."""
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.astype(np.float32, copy=False).ravel())
