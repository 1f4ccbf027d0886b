"""Plain text: a document a file."""

from collections.abc import Iterator
from typing import IO

from ccds_spark.corpus import prose
from ccds_spark.corpus.blocks import BadRecords, Block, cut
from ccds_spark.corpus.settings import IngestSettings


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return cut(stream, path, settings, prose.last_break)


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    yield bad.without_undecoded(block)
