"""The store's tables. Words are ids into `words`. Files are sorted by their leading columns."""

from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

ID = pa.int32()
FLOATS = pa.list_(pa.float32())
ARC = pa.struct([("predicate", pa.int32()), ("noun", pa.int32()), ("relation", pa.int8())])
_ARC_COLUMNS = [f"arcs.list.element.{field.name}" for field in ARC]


@dataclass(frozen=True)
class Layout:
    """A table's columns, and how Parquet holds them."""

    schema: pa.Schema
    group_rows: int  # Small row groups let a reader fetch one word.
    options: dict[str, Any]
    word_columns: tuple[str, ...] = ()  # If the first column is one, files record its range.
    nulls: bool = True  # Files are written and read a quarter faster if they can hold none.


def _counts(*keys: str) -> Layout:
    words = tuple(key for key in keys if key not in ("relation", "pattern", "cue"))
    types = [(key, ID if key in words else pa.int8()) for key in keys]
    schema = pa.schema([*types, ("count", pa.int64())])
    options = {
        "compression": "zstd",
        "use_dictionary": False,
        # The leading keys are in long runs, which zstd takes more quickly as they are.
        "column_encoding": dict.fromkeys((keys[-1], "count"), "DELTA_BINARY_PACKED"),
        "write_statistics": [keys[0]],
    }
    return Layout(schema, 1 << 16, options, words, nulls=False)


def _arrays(column: str, group_rows: int) -> Layout:
    options = {"compression": "none", "use_dictionary": False, "write_statistics": ["word"]}
    return Layout(pa.schema([("word", ID), (column, FLOATS)]), group_rows, options, ("word",))


def _plain(*columns: tuple[str, pa.DataType]) -> Layout:
    return Layout(pa.schema(columns), 1 << 16, {"compression": "zstd", "use_dictionary": False})


def _sentences(**encodings: Any) -> Layout:
    origin = [("source", pa.string()), ("document", pa.string())]
    schema = pa.schema([*origin, ("words", pa.list_(ID)), ("arcs", pa.list_(ARC))])
    return Layout(schema, 50_000, {"compression": "zstd", "write_statistics": False, **encodings})


def whole(schema: pa.Schema) -> Layout:
    """For a table that is read whole, and so is quicker in one piece and uncompressed."""
    return Layout(schema, 1 << 22, {"compression": "none", "use_dictionary": False})


LAYOUTS = {
    # A segment's text
    "sources": _plain(
        ("path", pa.string()),
        ("size", pa.int64()),
        ("modified", pa.int64()),
        ("format", pa.string()),
        ("place", pa.string()),
        ("changed", pa.int64()),
        ("digest", pa.string()),
    ),
    "tokens": _sentences(use_dictionary=["source", "document", *_ARC_COLUMNS]),
    # Only during ingest. This encoding is the quickest, but Spark and DuckDB cannot read it.
    "task_tokens": _sentences(
        use_dictionary=["source", "document"],
        column_encoding=dict.fromkeys(["words.list.element", *_ARC_COLUMNS], "BYTE_STREAM_SPLIT"),
    ),
    "text": Layout(
        pa.schema([("source", pa.string()), ("document", pa.string()), ("text", pa.string())]),
        1 << 11,
        {
            "compression": "zstd",
            "compression_level": 3,
            "use_dictionary": ["source", "document"],
            "column_encoding": {"text": "DELTA_LENGTH_BYTE_ARRAY"},
            "write_statistics": False,
        },
    ),
    "index": Layout(
        pa.schema([("word", ID), ("gap", pa.int32()), ("position", pa.int8())]),
        1 << 13,
        {
            "compression": "zstd",
            "use_dictionary": False,
            "column_encoding": "BYTE_STREAM_SPLIT",
            "write_statistics": ["word"],
        },
        ("word",),
        nulls=False,
    ),
    "frequencies": _counts("word"),
    "skipped": _plain(("record", pa.string())),
    "task_words": _plain(("word", pa.string()), ("count", pa.int64())),  # only during ingest
    # A segment's counts
    "pairs": _counts("word", "context"),
    "triples": _counts("word", "first", "second"),
    "arguments": _counts("predicate", "relation", "noun"),
    "clauses": _counts("verb", "subject", "object"),
    "patterns": _counts("word", "pattern", "other"),
    "cooccurrences": _counts("word", "cue", "other"),
    "compounds": _counts("head", "first", "second"),
    # The whole corpus
    "words": _plain(("word", pa.string()), ("id", ID), ("frequency", pa.int64())),
    "basis": replace(_plain(("word", ID), ("rank", pa.int32())), word_columns=("word",)),
    # The frame
    "projection": _plain(("rank", pa.int32()), ("marginal", pa.int64()), ("factors", FLOATS)),
    "context_vectors": _arrays("vector", 1 << 7),
    # Learnt parts. The others bring their own columns: see `write_whole`.
    "vectors": _arrays("vector", 1 << 7),
    "contexts": Layout(
        pa.schema([("codes", pa.binary())]),
        1,
        {"compression": "none", "use_dictionary": False, "write_statistics": False},
    ),
    "densities": _arrays("triangle", 1),
}

COUNT_TABLES = (
    "pairs",
    "triples",
    "arguments",
    "clauses",
    "patterns",
    "cooccurrences",
    "compounds",
)

VERSIONED_AS = {
    **{table: table for table in (*COUNT_TABLES, "vectors", "contexts", "densities")},
    **dict.fromkeys(("projection", "context_vectors"), "frame"),
}
"""The name under which a snapshot records the version of each derived table."""

STAGE_OF = {
    **dict.fromkeys(("sources", "tokens", "text", "skipped", "words"), "ingest"),
    **dict.fromkeys(("basis", *COUNT_TABLES), "count"),
    **dict.fromkeys(("projection", "vectors", "densities"), "build"),
}
"""The tables that users may ask for, and the stage that makes each."""
