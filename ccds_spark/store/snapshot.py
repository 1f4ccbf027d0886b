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
    """Immutable tables, everything that decided their contents, and what was noted meanwhile."""

    recipe: dict[str, Any]
    tables: dict[str, list[File]]
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return fingerprint(self.recipe)


@dataclass(frozen=True)
class Segment:
    """Some source files: their tokens, and the counts of those tokens."""

    text: Part
    counts: Part | None = None
    removed: Part | None = None  # text that has left the segment and is still in its counts


_PARTS = ("words", "basis", "counted", "frame", "meanings", "backlog")


@dataclass(frozen=True)
class Snapshot:
    """A part is None until its stage has run with these settings."""

    number: int = 0
    created: str = ""
    restores: int | None = None  # for a rollback, the number under which this was first published
    settings: dict[str, Any] = field(default_factory=dict)
    corpus: dict[str, Any] = field(default_factory=dict)  # each path named, and how to read it
    segments: list[Segment] = field(default_factory=list)
    # These stay as the corpus changes, until a rebase.
    basis: Part | None = None
    frame: Part | None = None
    # These follow the corpus: one for each stage.
    words: Part | None = None
    counted: Part | None = None
    meanings: Part | None = None
    # Between ingest and build: the last density matrices, and the text added and removed since.
    backlog: Part | None = None

    @property
    def origin(self) -> int:
        """The number under which this was first published."""
        return self.restores or self.number

    @property
    def stages(self) -> dict[str, Part]:
        """The stages that are up to date."""
        every = {"ingest": self.words, "count": self.counted, "build": self.meanings}
        return {stage: part for stage, part in every.items() if part}

    def require(self, stage: str, root: str) -> None:
        """Refuse to go on unless a stage, and so every stage before it, is up to date."""
        if self.words is None:
            raise CcdsError(f"no store at {root}; make one with `ccds-spark run` or `ingest`")
        for needed, state in ("count", "counted"), ("build", "built"):
            if stage in (needed, "build") and needed not in self.stages:
                raise CcdsError(
                    f"{root} has not been {state} with this corpus and these settings; "
                    f"run `ccds-spark {needed}` with them"
                )

    def files(self, table: str) -> list[File]:
        current = [part for segment in self.segments for part in (segment.text, segment.counts)]
        current += [self.words, self.basis, self.frame, self.meanings]
        return [file for part in current if part for file in part.tables.get(table, ())]

    def all_files(self) -> set[File]:
        return {file for part in self._parts() for files in part.tables.values() for file in files}

    def _parts(self) -> Iterator[Part]:
        for segment in self.segments:
            yield from filter(None, (segment.text, segment.counts, segment.removed))
        yield from filter(None, (getattr(self, name) for name in _PARTS))

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Snapshot":
        found = json.loads(text)
        segments = [Segment(**{k: _part(v) for k, v in s.items()}) for s in found["segments"]]
        parts = {name: _part(found[name]) for name in _PARTS}
        return cls(**found | parts | {"segments": segments})


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _part(found: dict[str, Any] | None) -> Any:
    if found is None:
        return None
    tables = {name: [File(**file) for file in files] for name, files in found["tables"].items()}
    return Part(found["recipe"], tables, found["facts"])
