"""The token table as arrays. In the table an arc's positions count from its sentence's start."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File
from ccds_spark.store.tables import ARC

CHUNK_TOKENS = 2_000_000
"""About how many tokens a task works on at once."""


def chunks(root: str, file: File, columns: list[str] | None = None) -> Iterator[pa.Table]:
    """A token file's sentences, some two million tokens at a time."""
    return TableReader(root, "tokens", [file]).batches(CHUNK_TOKENS, columns, _token_count)


def _token_count(sentences: pa.Table) -> int:
    return sum(len(chunk.values) for chunk in sentences["words"].chunks)


def read_words(sentences: pa.Table) -> tuple[Ints, Ints]:
    """Every token's word id, and the offsets of the sentences."""
    values, offsets = _flatten(sentences["words"])
    return to_numpy(values), offsets


def read_arcs(sentences: pa.Table, offsets: Ints) -> tuple[Ints, Ints, Ints]:
    """Predicate positions, noun positions and relations, with positions as in `read_words`."""
    arcs, arc_offsets = _flatten(sentences["arcs"])
    predicates, nouns, relations = map(to_numpy, arcs.flatten())
    starts = np.repeat(offsets[:-1], np.diff(arc_offsets))
    return predicates + starts, nouns + starts, relations


def lists(values: Ints | pa.Array, offsets: Ints) -> pa.ListArray:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


def arc_lists(predicates: Ints, nouns: Ints, relations: Ints, offsets: Ints) -> pa.ListArray:
    """The `arcs` column, from arcs in sentence order."""
    sentences = np.searchsorted(offsets, predicates, side="right") - 1
    starts = offsets[sentences]
    columns = (predicates - starts, nouns - starts, relations)
    typed = [pa.array(column, field.type) for column, field in zip(columns, ARC, strict=True)]
    arcs = pa.StructArray.from_arrays(typed, fields=list(ARC))
    return lists(arcs, np.searchsorted(sentences, np.arange(len(offsets))))


def _flatten(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    whole = column.combine_chunks()
    offsets = to_numpy(whole.offsets)
    return whole.flatten(), offsets - offsets[0]
