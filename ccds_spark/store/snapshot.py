"""A snapshot: the small manifest that says which files make up the store."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ccds_spark.errors import CcdsError


@dataclass(frozen=True)
class File:
    path: str  # relative to the store
    rows: int
    size: int
    first: int | None = None  # the range of the leading column, if that is a word
    last: int | None = None


@dataclass(frozen=True)
class Part:
    """Immutable tables, and everything that decided their contents."""

    recipe: dict[str, Any]
    tables: dict[str, list[File]]
    seconds: float = 0.0

    @property
    def id(self) -> str:
        return fingerprint(self.recipe)


@dataclass(frozen=True)
class Segment:
    """Some source files: their tokens, and the counts of those tokens."""

    text: Part
    counts: Part | None = None


@dataclass(frozen=True)
class Snapshot:
    """A part is None until its stage has run on this corpus with these settings."""

    number: int = 0
    created: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    corpus: dict[str, Any] = field(default_factory=dict)  # each path named, and how to read it
    segments: list[Segment] = field(default_factory=list)
    words: Part | None = None  # ingest
    basis: Part | None = None  # count
    frame: Part | None = None  # build
    meanings: Part | None = None  # build

    @property
    def stage(self) -> str | None:
        """The last stage that is up to date."""
        stages = (("build", self.meanings), ("count", self.basis), ("ingest", self.words))
        return next((stage for stage, part in stages if part), None)

    def require(self, stage: str, root: str) -> None:
        """Refuse to go on unless a stage, and so every stage before it, is up to date."""
        if self.words is None:
            raise CcdsError(f"no store at {root}; make one with `ccds-spark run` or `ingest`")
        if stage != "ingest" and self.basis is None:
            raise CcdsError(f"{root} has no counts for these settings; run `ccds-spark count`")
        if stage == "build" and self.meanings is None:
            raise CcdsError(f"{root} is not built for these settings; run `ccds-spark build`")

    def parts(self) -> Iterator[Part]:
        for segment in self.segments:
            yield from filter(None, (segment.text, segment.counts))
        yield from filter(None, (self.words, self.basis, self.frame, self.meanings))

    def files(self, table: str) -> list[File]:
        return [file for part in self.parts() for file in part.tables.get(table, ())]

    def all_files(self) -> set[File]:
        return {file for part in self.parts() for files in part.tables.values() for file in files}

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Snapshot":
        found = json.loads(text)
        segments = [Segment(_part(s["text"]), _part(s["counts"])) for s in found["segments"]]
        parts = {name: _part(found[name]) for name in ("words", "basis", "frame", "meanings")}
        return cls(**found | parts | {"segments": segments})


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _part(found: dict[str, Any] | None) -> Any:
    if found is None:
        return None
    tables = {name: [File(**file) for file in files] for name, files in found["tables"].items()}
    return Part(found["recipe"], tables, found["seconds"])
