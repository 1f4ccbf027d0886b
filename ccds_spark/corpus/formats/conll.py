"""CoNLL-U and CoNLL-X: ten columns, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.strings import matches
from ccds_spark.corpus import tagsets
from ccds_spark.corpus.blocks import BadRecords, Block, cut, last_match
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.tables import MAX_SENTENCE_CHARACTERS, Lines, Table, with_documents
from ccds_spark.corpus.tagged import Tagged

SUFFIXES = (".conllu", ".conll", ".conllx", ".conll10")
OPENING = r"(#.*\n\s*)*1(-\d+)?\t([^\t\n]*\t){6}"

_COLUMNS = {"position": 0, "word": 1, "lemma": 2, "head": 6, "relation": 7}
_ids = re.compile(r"# ?newdoc id ?= *(\S(?:.*\S)?)").findall


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    found = cut(stream, path, settings, last_match(r"\n[ \t]*\n"), MAX_SENTENCE_CHARACTERS)
    return with_documents(found, _ids)


def tagged(blocks: Sequence[Block], settings: IngestSettings, bad: BadRecords) -> Tagged:
    lines = Lines(blocks)
    # Multiword ranges (1-2) and empty nodes (1.1) are not tokens.
    ignored = matches(lines.text, r"^(#|\d+[-.]\d+\t)")
    table = Table(lines, ~lines.blank & ~ignored)
    table.refuse(
        (table.widths < 8) | (table.widths > 10),
        lambda i: f"expected 10 columns with tabs between them, found {table.widths[i]}",
    )
    columns = {name: table.column(index) for name, index in _COLUMNS.items()}
    coarse, fine = table.column(3), table.column(4)
    # CoNLL-X has a coarse set of its own in the first tag column, or nothing.
    universal = pc.is_in(coarse, pa.array(tagsets.UNIVERSAL.keys()))
    known = pc.is_in(fine, pa.array(tagsets.ANY.keys()))
    columns["tag"] = pc.if_else(pc.and_not(known, universal), fine, coarse)
    documents = lines.documents(lines.matching("#", "newdoc"), _ids)
    return table.tagged(columns, lines.blank, documents, "", bad)
