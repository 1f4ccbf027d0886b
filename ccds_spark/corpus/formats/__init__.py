"""The corpus formats. A new one is a module, a line in `FORMATS` and a name in `FormatName`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from ccds_spark.corpus.blocks import BadRecords, Block
from ccds_spark.corpus.formats import bnc, conll, delimited, jsonl, parquet, text, vertical, wiki
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.tagged import Tagged


@dataclass(frozen=True)
class Format:
    """Keep `blocks` cheap: every task that shares a file runs it on the whole file."""

    suffixes: tuple[str, ...]
    opening: str | None  # a regular expression that matches at the start of such a file
    blocks: Callable[[IO[bytes], str, IngestSettings], Iterator[Block]]


@dataclass(frozen=True)
class Prose(Format):
    """Running text, for an annotator."""

    texts: Callable[[Block, IngestSettings, BadRecords], Iterator[Block]]


@dataclass(frozen=True)
class Annotated(Format):
    tagged: Callable[[Sequence[Block], IngestSettings, BadRecords], Tagged]
    batch_characters: int = 4_000_000  # more for a format that is mostly markup


# Openings are tried in this order.
FORMATS: dict[str, Prose | Annotated] = {
    "bnc": Annotated((), bnc.OPENING, bnc.blocks, bnc.tagged, 24_000_000),
    "conll": Annotated(conll.SUFFIXES, conll.OPENING, conll.blocks, conll.tagged),
    "vertical": Annotated((".vert", ".vrt"), vertical.OPENING, vertical.blocks, vertical.tagged),
    "wiki": Prose((), wiki.OPENING, wiki.blocks, wiki.texts),
    "jsonl": Prose((".jsonl", ".ndjson", ".json"), jsonl.OPENING, jsonl.blocks, jsonl.texts),
    "parquet": Prose((".parquet", ".pq"), None, parquet.blocks, parquet.texts),
    "csv": Prose((".csv",), None, delimited.csv_blocks, delimited.texts),
    "tsv": Prose((".tsv",), None, delimited.tsv_blocks, delimited.texts),
    "text": Prose((), None, text.blocks, text.texts),
}
