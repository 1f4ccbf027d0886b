"""WaCky's vertical files: `<text id=...>` and `<s>` lines around one token a line."""

import re
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np
import pyarrow.compute as pc

from ccds_spark._util.strings import mask
from ccds_spark.corpus.blocks import BadRecords, Block, cut, last_match
from ccds_spark.corpus.settings import COLUMNS, IngestSettings
from ccds_spark.corpus.tables import MAX_SENTENCE_CHARACTERS, Lines, Table, with_documents
from ccds_spark.corpus.tagged import Tagged

OPENING = r"(<[^\t\n]*>[ \t]*\n\s*)+\S[^\t\n]*\t[^\t\n]+\t\S"

_ADVICE = "; check the order in ingest.vertical_columns"
_ids = re.compile(r"""<(?:text|doc)\b[^\t\n<]*?\bid=["']([^"\n]+?)["'](?=[ >])""").findall
_before_sentence = last_match(r"\n(?=<s[ >])")
_after_sentence = last_match(r"\n[ \t]*\n|\tSENT\b[^\n]*\n")


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    def last_end(text: str) -> int:
        return _before_sentence(text) or _after_sentence(text)

    return with_documents(cut(stream, path, settings, last_end, MAX_SENTENCE_CHARACTERS), _ids)


def tagged(blocks: Sequence[Block], settings: IngestSettings, bad: BadRecords) -> Tagged:
    lines = Lines(blocks)
    markup = lines.matching("<", r"^</?[A-Za-z!?][^\t]*>$")
    table = Table(lines, ~lines.blank & ~markup)
    order = {name: index for index, name in enumerate(settings.vertical_columns)}
    columns = {name: table.column(order.get(name)) for name in COLUMNS}

    # An unparsed file stops after the word, the lemma and the tag.
    unparsed = 1 + max(order.get(name, 0) for name in ("word", "lemma", "tag"))
    full = len(settings.vertical_columns)
    expected = " or ".join(map(str, sorted({unparsed, full})))
    table.refuse(
        (table.widths != unparsed) & (table.widths < full),
        lambda i: (
            f"expected {expected} columns with tabs between, found {table.widths[i]}{_ADVICE}"
        ),
    )

    marks = lines.matching("<", r"^</?s[ >]") & markup
    headings = lines.matching("<", r"^</?(text|doc)[ >]") & markup
    breaks = marks | headings
    marked = np.isin(lines.block, lines.block[marks])
    # TreeTagger's own output has no <s>: there a stop or a blank line ends a sentence.
    breaks |= lines.blank & ~marked
    after_stops = table.rows[mask(pc.equal(columns["tag"], "SENT")) & ~marked[table.rows]] + 1
    breaks[after_stops[after_stops < len(breaks)]] = True

    last_break = np.full(len(blocks), -1)
    last_break[lines.block[breaks]] = np.flatnonzero(breaks)
    table.refuse(
        marked[table.rows] & (table.rows > last_break[lines.block[table.rows]]),
        lambda _: "the sentence has no </s>; the file may be truncated",
    )
    return table.tagged(columns, breaks, lines.documents(headings, _ids), _ADVICE, bad)
