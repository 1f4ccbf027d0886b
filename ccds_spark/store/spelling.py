"""A store's tables with words in place of ids, a piece at a time."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ccds_spark.counting.text import Text
from ccds_spark.store import tokens
from ccds_spark.store.counts import summed
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.tables import COUNT_TABLES, LAYOUTS
from ccds_spark.store.vocabulary import Vocabulary


def spelt_out(
    root: str, snapshot: Snapshot, vocabulary: Vocabulary, table: str
) -> Iterator[pa.Table]:
    """At least one piece, which may be empty. Counts are summed over segments.

    `tokens` has the words that take a window position, so no punctuation, and it has no arcs.
    """
    reader = TableReader(root, table, snapshot.files(table))
    scattered = table in COUNT_TABLES and len(snapshot.segments) > 1
    pieces = _sums(reader, snapshot.files(table), len(vocabulary)) if scattered else reader.groups()
    yield _spell(next(pieces, reader.schema.empty_table()), vocabulary, table)
    yield from (_spell(piece, vocabulary, table) for piece in pieces)


def _sums(reader: TableReader, files: list[File], words: int) -> Iterator[pa.Table]:
    # Between two consecutive ends, no segment has more than one file.
    ends = sorted({file.last for file in files if file.last is not None})
    for before, last in zip([-1, *ends], ends, strict=False):
        for columns in summed(before + 1, last, words, reader):
            yield pa.table(columns, schema=reader.schema)


def _spell(rows: pa.Table, vocabulary: Vocabulary, table: str) -> pa.Table:
    if table == "tokens":
        text = Text(*tokens.read_words(rows))
        text = text.keep(~vocabulary.punctuation[text.words])
        words = tokens.lists(vocabulary.spell(text.words), text.offsets)
        rows = rows.select(["source", "document"]).append_column("words", words)
        return rows.filter(np.diff(text.offsets) > 0)
    for name in LAYOUTS[table].word_columns:
        rows = rows.set_column(
            rows.schema.get_field_index(name), name, vocabulary.spell(rows[name])
        )
    return rows
