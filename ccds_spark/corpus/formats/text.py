"""Plain text: a document a file."""

from collections.abc import Iterator
from typing import IO

from ccds_spark.corpus import prose
from ccds_spark.corpus.blocks import BadRecords, Block, cut
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.streams import NOT_TEXT


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return cut(stream, path, settings, prose.last_break)


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    if NOT_TEXT in block.text:
        lines = block.text.split("\n")
        for index, line in enumerate(lines):
            if NOT_TEXT in line:
                bad.report_encoding(block.path, block.line + index)
                lines[index] = ""
        block = block._replace(text="\n".join(lines))
    yield block
