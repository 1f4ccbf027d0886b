"""The `ingest.*` settings."""

import io
from dataclasses import dataclass
from typing import Literal

from ccds_spark._util.settings import Name, Section, Words
from ccds_spark.errors import CcdsError

FormatName = Literal[
    "auto", "text", "jsonl", "parquet", "csv", "tsv", "wiki", "conll", "vertical", "bnc"
]
LineBreaks = Literal["auto", "keep", "join"]

COLUMNS = ("word", "lemma", "tag", "position", "head", "relation")


@dataclass(frozen=True)
class IngestSettings(Section):
    # "auto" goes by each file's name, then by its first lines.
    format: FormatName = "auto"
    # What annotates running text. A corpus that brings its own annotation keeps it.
    annotator: Name = "fast"
    # Any name that Python knows, such as "cp1252". It is never guessed.
    encoding: str = "utf-8"
    # Where JSON Lines, Parquet, CSV and TSV hold a document's text.
    text_column: Name = "text"
    # Where they hold its id. A document without one is named by its file and line.
    id_column: str = "id"
    # The order of a vertical file's columns. "_" is a column to ignore.
    vertical_columns: Words = COLUMNS
    # "keep": a line break ends a sentence. "join": only a blank line does.
    # "auto" joins lines where the text is hard-wrapped.
    line_breaks: LineBreaks = "auto"
    # List malformed records and go on, instead of stopping at the first.
    skip_bad_records: bool = False
    # Refuse to give the English annotator a corpus that is mostly in another language.
    check_language: bool = True
    # Keep the sentences as they were written, for `search` and for quotations.
    keep_text: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, ValueError):
            raise CcdsError(
                f"ingest.encoding must be an encoding such as cp1252, not {self.encoding!r}"
            ) from None
        named = [name for name in self.vertical_columns if name != "_"]
        if len(set(named)) < len(named) or not {"word", "tag"} <= set(named) <= set(COLUMNS):
            raise CcdsError(
                "ingest.vertical_columns must name word and tag, and may name lemma, position, "
                f"head and relation, each once; got {','.join(self.vertical_columns)!r}"
            )
