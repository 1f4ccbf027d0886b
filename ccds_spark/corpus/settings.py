"""The `ingest.*` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IngestSettings:
    format: str = "auto"
    annotator: str = "fast"
    encoding: str = "utf-8"
    text_column: str = "text"
