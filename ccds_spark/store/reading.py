"""Read a table: all of it, or only the row groups that hold some words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark._util import files
from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.arrow import from_numpy, to_numpy
from ccds_spark._util.batching import batched
from ccds_spark.errors import CcdsError
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.tables import LAYOUTS

_RECENT_GROUPS = 4


class TableReader:
    def __init__(self, root: str, table: str, parts: Sequence[File]) -> None:
        self._root = root
        self.schema = LAYOUTS[table].schema
        self._files = [file for file in parts if file.rows]
        self._footers: dict[File, tuple[pq.FileMetaData, Ints]] = {}
        self._recent: dict[tuple, pa.Table] = {}

    def groups(self, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """Every row, a row group at a time."""
        for file in self._files:
            with _open(self._root, file) as parquet:
                for group in range(parquet.num_row_groups):
                    rows = _nullable(parquet.read_row_group(group, columns, use_threads=False))
                    # An older format may lack the last columns.
                    for field in () if columns else list(self.schema)[rows.num_columns :]:
                        rows = rows.append_column(field, pa.nulls(len(rows), field.type))
                    yield rows

    def batches(
        self, least: int, columns: list[str] | None = None, size: Callable[[pa.Table], int] = len
    ) -> Iterator[pa.Table]:
        """Every row, in batches whose `size` is at least `least`, apart from the last."""
        return map(pa.concat_tables, batched(self.groups(columns), least, size))

    def all(self) -> pa.Table:
        return self._join(list(self.groups()))

    def between(self, first: int, last: int) -> pa.Table:
        """The rows whose leading word is from `first` to `last`, from every segment."""
        found = []
        for file in self._files:
            if file.first is None or file.last is None or file.last < first or last < file.first:
                continue
            footer, ranges = self._footer(file)
            groups = np.flatnonzero((ranges[:, 0] <= last) & (first <= ranges[:, 1])).tolist()
            rows = self._read(file, footer, groups)
            start, stop = np.searchsorted(to_numpy(rows[0]), np.array([first, last + 1], np.int32))
            found.append(rows.slice(start, stop - start))
        return self._join(found)

    def among(self, words: Ints) -> pa.Table:
        """The row groups that may have one of some sorted words in their leading column."""
        found = []
        for file in self._files:
            footer, ranges = self._footer(file)
            has_word = words.searchsorted(ranges[:, 0]) < words.searchsorted(ranges[:, 1], "right")
            with _open(self._root, file, footer) as parquet:
                groups = np.flatnonzero(has_word).tolist()
                found += [parquet.read_row_groups(groups, use_threads=False)] if groups else []
        return self._join(found)

    def take(self, rows: Ints) -> pa.Table:
        """Some rows of a table that has one file, by their sorted numbers."""
        [file], found = self._files, []
        footer, ends = self._ends
        groups = ends.searchsorted(rows, "right")
        with _open(self._root, file, footer) as parquet:
            for group in np.unique(groups).tolist():
                whole = parquet.read_row_group(group, use_threads=False)
                found.append(
                    whole.take(from_numpy(rows[groups == group] - ends[group] + len(whole)))
                )
        return self._join(found)

    @cached_property
    def _ends(self) -> tuple[pq.FileMetaData, Ints]:
        with _open(self._root, self._files[0]) as parquet:
            footer = parquet.metadata
        return footer, np.cumsum(
            [footer.row_group(i).num_rows for i in range(footer.num_row_groups)]
        )

    def _read(self, file: File, footer: pq.FileMetaData, groups: list[int]) -> pa.Table:
        """A lone row group is kept for a while, as the next word may be in it too."""
        key = file.path, *groups
        if (rows := self._recent.get(key)) is None:
            with _open(self._root, file, footer) as parquet:
                rows = _nullable(parquet.read_row_groups(groups, use_threads=False))
            if len(groups) == 1:
                self._recent = dict(list(self._recent.items())[1 - _RECENT_GROUPS :]) | {key: rows}
        return rows

    def _join(self, pieces: list[pa.Table]) -> pa.Table:
        return pa.concat_tables(pieces) if pieces else pa.Table.from_batches([], self.schema)

    def _footer(self, file: File) -> tuple[pq.FileMetaData, Ints]:
        if file not in self._footers:
            with _open(self._root, file) as parquet:
                footer = parquet.metadata
            keys = [footer.row_group(i).column(0).statistics for i in range(footer.num_row_groups)]
            self._footers[file] = footer, np.array([(key.min, key.max) for key in keys])
        return self._footers[file]


def _nullable(rows: pa.Table) -> pa.Table:
    """Files of one table may differ in whether they allow nulls, and must still be joined."""
    return pa.Table.from_arrays(rows.columns, rows.column_names)


def read_whole(root: str, snapshot: Snapshot, part: str, table: str) -> pa.Table:
    """A table of a learnt part, with the columns that it was written with."""
    snapshot.require_current(part)
    [file] = snapshot.learnt[part][table]
    with _open(root, file) as parquet:
        if not parquet.num_row_groups:  # pyarrow 18 cannot read such a file.
            return pa.Table.from_batches([], parquet.schema_arrow)
        return parquet.read(use_threads=False)


@contextmanager
def _open(root: str, file: File, footer: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    path = f"{root}/{file.path}"
    system, inner = files.resolve(path)
    try:
        with system.open_input_file(inner) as stream:
            yield pq.ParquetFile(stream, metadata=footer, page_checksum_verification=True)
    except FileNotFoundError:
        raise CcdsError(
            f"{path} is missing; if the store has been rebuilt since it was opened, reopen it; "
            "if not, `ccds-spark refresh` rebuilds it"
        ) from None
    except (pa.ArrowInvalid, OSError) as error:
        raise CcdsError(
            f"{path} cannot be read: {str(error).splitlines()[0]}; if it is damaged, "
            "`ccds-spark refresh --verify` rebuilds it"
        ) from None


def matrix(column: pa.ChunkedArray) -> Floats:
    """A column of lists of one length, with a row for each list. The column is not empty."""
    return to_numpy(column.combine_chunks().flatten()).reshape(len(column), -1)
