"""Pairs and triples by DuckDB, which is what a user with one machine would otherwise pick."""

from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.bench import require, timed
from benchmarks.sentences import sentences
from ccds_spark import Model
from ccds_spark.store import tokens

WINDOWS = """
    SELECT x, list_filter(
        b[greatest(1, i - {window}):i - 1] || b[i + 1:i + {window}], lambda c: c >= 0
    ) c
    FROM (SELECT b, unnest(t) x, generate_subscripts(t, 1) i FROM ids) WHERE x >= 0
"""
QUERIES = {
    "pairs": "SELECT x, a, count(*) FROM (SELECT x, unnest(c) a FROM w) GROUP BY ALL",
    "triples": """
        SELECT x, least(a, d), greatest(a, d), count(*)
        FROM (
            SELECT x, a, unnest(c[p + 1:]) d
            FROM (SELECT x, c, unnest(c) a, generate_subscripts(c, 1) p FROM w)
        )
        GROUP BY 1, 2, 3
    """,
}


def count(model: Model, folder: Path) -> float:
    """The seconds that it takes to write both tables to a new folder."""
    folder.mkdir()
    _write_ids(model, folder / "ids.parquet")
    config = {"preserve_insertion_order": "false", "temp_directory": str(folder)}
    with duckdb.connect(config=dict(config)) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.read_parquet(str(folder / "ids.parquet")).create_view("ids")
        connection.sql(WINDOWS.format(window=model.settings.count.window)).create_view("w")

        def write() -> None:
            for table, query in QUERIES.items():
                connection.sql(query).write_parquet(str(folder / table), compression="zstd")

        return timed(write)[0]


def same_rows(model: Model, table: str, theirs: list[str]) -> int:
    """How many rows a count table has. A peer's must have the same, by the sum of their hashes."""
    query = "SELECT count(*), sum(hash(*COLUMNS(*))) FROM read_parquet(?)"
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        found = [connection.execute(query, [f]).fetchall() for f in (model.files(table), theirs)]
    require(found[0] == found[1], f"the rows of {table} differ")
    return found[0][0][0]


def _write_ids(model: Model, path: Path) -> None:
    """Each sentence's counted words and its basis words, with -1 for others. This is not timed."""
    vocabulary = model.lexicon.vocabulary
    masks = {"t": vocabulary.counted, "b": vocabulary.mask(model.lexicon.counts.basis)}
    schema = pa.schema(dict.fromkeys(masks, pa.list_(pa.int32())))
    with pq.ParquetWriter(path, schema) as writer:
        for piece in sentences(model):
            ids, offsets = piece.values.to_numpy(), piece.offsets.to_numpy()
            columns = [tokens.lists(np.where(m[ids], ids, -1), offsets) for m in masks.values()]
            writer.write_table(pa.table(columns, schema=schema))
