"""A snapshot: the small manifest that says which files make up the store."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import msgspec

from ccds_spark.errors import CcdsError
from ccds_spark.store import format1
from ccds_spark.store.tables import STAGE_OF, VERSIONED_AS


@dataclass(frozen=True)
class File:
    path: str  # relative to the store
    rows: int
    size: int
    first: int | None = None  # the range of the leading column, if that is a word
    last: int | None = None
    checksum: int | None = None  # the CRC-32 of its bytes; format 1 has none


Tables: TypeAlias = dict[str, list[File]]


@dataclass(frozen=True)
class Part:
    """Immutable tables, everything that decided their contents, and what was noted meanwhile."""

    inputs: dict[str, Any]
    tables: Tables
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return fingerprint(self.inputs)


@dataclass(frozen=True)
class Segment:
    """Some source files: their tokens, and the counts of those tokens."""

    text: Part
    counts: Part | None = None
    removed: Part | None = None  # text that has left the segment and is still in its counts


@dataclass(frozen=True)
class Snapshot:
    """A part is None until its stage has run with these settings."""

    number: int = 0
    created: str = ""
    restores: int | None = None  # for a rollback, the number under which this was first published
    settings: dict[str, Any] = field(default_factory=dict)  # those chosen, or that shaped it
    versions: dict[str, int] = field(default_factory=dict)  # of the code that made each thing
    corpus: dict[str, Any] = field(default_factory=dict)  # each path named, and how to read it
    location: str = ""  # where the store was when it last recorded the corpus's files
    segments: list[Segment] = field(default_factory=list)
    copies: Part | None = None  # the files whose bytes are those of a file in some segment
    # These stay as the corpus changes, until a rebase.
    basis: Part | None = None
    frame: Part | None = None
    # These follow the corpus: one for each stage.
    words: Part | None = None
    counted: Part | None = None
    built: Part | None = None
    # What build made: the tables of each learnt part, such as "vectors" or "profiles".
    learnt: dict[str, Tables] = field(default_factory=dict)

    @property
    def origin(self) -> int:
        """The number under which this was first published."""
        return self.restores or self.number

    @property
    def stages(self) -> dict[str, Part]:
        """The stages that have run on this corpus with these settings."""
        every = {"ingest": self.words, "count": self.counted, "build": self.built}
        return {stage: part for stage, part in every.items() if part}

    def require(self, stage: str, root: str) -> None:
        """Refuse to go on unless a stage, and so every stage before it, has run."""
        if self.words is None:
            raise CcdsError(f"no store at {root}; make one with `ccds-spark run` or `ingest`")
        for needed, state in ("count", "counted"), ("build", "built"):
            if stage in (needed, "build") and needed not in self.stages:
                raise CcdsError(
                    f"{root} has not been {state} with this corpus and these settings; "
                    f"run `ccds-spark {needed}` with them"
                )

    def require_table(self, table: str, root: str) -> None:
        """Refuse a table that users may not ask for, or that has not been made."""
        if table not in STAGE_OF:
            raise CcdsError(f"unknown table {table!r}; choose from {', '.join(STAGE_OF)}")
        self.require(STAGE_OF[table], root)

    def require_current(self, *names: str) -> None:
        """Refuse to go on if a count table, the frame or a learnt part is stale."""
        for name in names:
            if name not in self.versions:
                raise CcdsError(
                    f"this version of ccds-spark must make the store's {name} anew; run "
                    "`ccds-spark refresh` or, if the corpus files have gone, `ccds-spark count` "
                    "and then `ccds-spark build`"
                )

    def files(self, table: str) -> list[File]:
        """A table's files. Asking for a stale table is an error."""
        if table in VERSIONED_AS:
            self.require_current(VERSIONED_AS[table])
        parts = [part for segment in self.segments for part in (segment.text, segment.counts)]
        parts += [self.words, self.basis, self.frame]
        return [file for tables in self._tables(parts) for file in tables.get(table, ())]

    def all_files(self) -> set[File]:
        parts = [part for segment in self.segments for part in vars(segment).values()]
        parts += [part for part in vars(self).values() if isinstance(part, Part)]
        return {f for tables in self._tables(parts) for files in tables.values() for f in files}

    def _tables(self, parts: list[Part | None]) -> list[Tables]:
        return [*(part.tables for part in parts if part), *self.learnt.values()]

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Snapshot":
        """Keys that this code does not know are passed over, and missing ones have defaults."""
        found = json.loads(text)
        return msgspec.convert(format1.upgrade(found) if "meanings" in found else found, cls)


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
