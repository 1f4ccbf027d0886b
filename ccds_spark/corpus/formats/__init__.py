"""The corpus formats. A new one is a module, a line in `FORMATS` and a name in `FormatName`."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from ccds_spark.corpus.blocks import BadRecords, Block
from ccds_spark.corpus.formats import jsonl, parquet, text, wiki
from ccds_spark.corpus.settings import IngestSettings


class Format(NamedTuple):
    """Every task that shares a file runs `blocks`, so the work belongs in the step after it."""

    suffixes: tuple[str, ...]
    opening: str | None  # a regular expression that matches at the start of such a file
    blocks: Callable[[IO[bytes], str, IngestSettings], Iterator[Block]]
    texts: Callable[[Block, IngestSettings, BadRecords], Iterator[Block]]


FORMATS = {
    "text": Format((), None, text.blocks, text.texts),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), jsonl.OPENING, jsonl.blocks, jsonl.texts),
    "parquet": Format((".parquet", ".pq"), None, parquet.blocks, parquet.texts),
    "wiki": Format((), wiki.OPENING, wiki.blocks, wiki.texts),
}
