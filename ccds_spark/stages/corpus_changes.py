"""Compare the corpus's files with those that the store holds, without Spark.

A file of the store has *gone*, and its text will be taken out, if:

- the path that led to it was scanned, and no longer leads to it; or
- the user asked to forget that path; or
- it has moved: it is not where it was, and a new file has its size, and its name or time.

One that has gone, but has neither moved nor been forgotten, is *lost*. Large losses are refused.
"""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ccds_spark._util import files
from ccds_spark.config import Overrides, Settings
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.corpus.blocks import file_name
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import NoSources, Source, find_sources
from ccds_spark.errors import CcdsError, RemovalRefused
from ccds_spark.spark.progress import log
from ccds_spark.stages.what_to_redo import pick
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import Part, Snapshot, fingerprint

PER_PATH = ("ingest.format", "ingest.encoding")
"""These describe some files, so a store does not apply them to a path that it has not seen."""


class FileToRead(NamedTuple):
    source: Source
    how: IngestSettings


class _Reading(NamedTuple):
    """One way of reading files."""

    how: IngestSettings
    keys: dict[str, Any]  # the same, as a snapshot remembers it
    known: dict[str, Source]  # the store's files that were read in this way


@dataclass(frozen=True)
class CorpusChanges:
    corpus: dict[str, Any]  # the paths to remember, each with its settings
    held: dict[str, Source]  # the files in the store
    to_read: dict[str, FileToRead]  # new, changed, or to be read in another way
    gone: list[str]
    lost: list[Source]
    emptied: list[str]  # folders and globs that have lost every file

    @property
    def any(self) -> bool:
        return bool(self.to_read or self.gone)

    @property
    def dropped(self) -> set[str]:
        """The files whose stored tokens are out of date."""
        return {*self.gone, *(self.to_read.keys() & self.held.keys())}

    @property
    def by_kind(self) -> dict[str, list[str]]:
        changed = [path for path in self.to_read if path in self.held]
        added = [path for path in self.to_read if path not in self.held]
        return {"added": added, "changed": changed, "removed": self.gone}

    @property
    def outcome(self) -> str:
        """A fingerprint of the corpus that the store will hold."""
        after = {path: self.held[path] for path in self.held.keys() - self.dropped}
        after |= {path: each.source for path, each in self.to_read.items()}
        return fingerprint([self.corpus, sorted(map(Source.row, after.values()))])

    def check_removal(self, limit: float) -> None:
        advice = (
            "the store is unchanged; to drop that text, pass --allow-removal; to keep it, run "
            "`ccds-spark count` and `ccds-spark build` instead"
        )
        if self.emptied:
            raise RemovalRefused(f"{self.emptied[0]} is missing or empty; {advice}")
        lost = sum(source.size for source in self.lost)
        for path in self.by_kind["changed"]:
            lost += max(0, self.held[path].size - self.to_read[path].source.size)
        share = lost / max(1, sum(source.size for source in self.held.values()))
        if share > limit:
            raise RemovalRefused(
                f"{share:.0%} of the corpus has gone, and refresh.max_removal is {limit:.0%}; "
                + advice
            )

    def unsettled(self) -> list[str]:
        """The files to read that have changed since the scan: someone is still writing them."""
        now = {path: files.info(path) for path in self.to_read}
        return [
            path
            for path, (source, _) in self.to_read.items()
            if (now[path].size, now[path].mtime_ns) != (source.size, source.modified)
        ]

    def without(self, paths: Collection[str]) -> "CorpusChanges":
        return replace(self, to_read={p: a for p, a in self.to_read.items() if p not in paths})


def find_changes(
    root: str,
    snapshot: Snapshot,
    overrides: Overrides,
    locations: Sequence[files.Location] = (),
    rescan: bool = True,
    forget: Sequence[files.Location] = (),
) -> CorpusChanges:
    """Look at some locations and, to rescan, at those that the store remembers."""
    texts = [(segment.text, sources_of(root, segment.text)) for segment in snapshot.segments]
    held = {source.path: source for _, sources in texts for source in sources}
    forgotten = set(map(files.anchored, forget))
    if unknown := forgotten - snapshot.corpus.keys():
        raise CcdsError(
            f"{min(unknown)} is not among the store's paths: {', '.join(snapshot.corpus)}"
        )
    corpus = {place: how for place, how in snapshot.corpus.items() if place not in forgotten}
    named = {files.anchored(location): location for location in locations}
    others = corpus.keys() - named.keys()
    scanned = named.keys() | (others if rescan else set(files.within(others, named)))
    remembered = {key: value for key, value in snapshot.settings.items() if key not in PER_PATH}

    present: dict[str, Source] = {}
    to_read, empty = {}, []
    readings: dict[str, _Reading] = {}  # Most paths have the same settings.
    # Where paths overlap, the innermost says how a file is read.
    for place in sorted(scanned, key=lambda place: (-len(files.absolute(place)), place)):
        # Settings given with some paths apply only to them, but the annotator applies to all.
        own = place in named or not named
        given = {key: value for key, value in overrides.items() if own or key == "ingest.annotator"}
        keys = {**remembered, **corpus.get(place, {}), **given}
        if (key := repr(keys)) not in readings:
            readings[key] = _reading(Settings().override(keys), texts)
        how, to_remember, known = readings[key]
        try:
            found = find_sources(named.get(place, place), how, [root], ChainMap(present, known))
        except NoSources:
            if place not in corpus:
                raise
            empty.append(place)
            continue
        corpus[place] = to_remember
        for source in (replace(each, place=place) for each in found if each.path not in present):
            present[source.path] = source
            if known.get(source.path) != source:
                to_read[source.path] = FileToRead(source, how)

    new = [each.source for path, each in to_read.items() if path not in held]
    unseen = [held[path] for path in sorted(held.keys() - present.keys())]
    gone = {s.path for s in unseen if rescan or s.place in scanned or s.place not in corpus}
    # A file under a path that was not scanned stays, unless it has moved to one that was.
    movable = [s for s in unseen if s.path in gone or (new and not files.info(s.path).is_file)]
    moves = _match(movable, new)
    gone |= moves.keys()
    lost = [held[path] for path in gone - moves.keys() if held[path].place not in forgotten]

    # A folder or glob that has lost every file may just be unmounted. A lone file is no such sign.
    lost_from = {source.place for source in lost}
    emptied = [place for place in empty if place in lost_from and files.absolute(place) not in held]
    for place in {held[path].place for path in gone}.intersection(empty):
        del corpus[place]

    stayed = [held[path] for path in held.keys() - gone]
    if copies := _match(stayed, [s for s in new if s.path not in moves.values()], strict=True):
        log.warning(
            "ingest: %d new files have the name, size and time of files in the store (%s and %s). "
            "If they are copies, `refresh --forget PATH` takes one path out again.",
            len(copies), *min(copies.items()),
        )  # fmt: skip
    return CorpusChanges(corpus, held, dict(sorted(to_read.items())), sorted(gone), lost, emptied)


def _reading(settings: Settings, texts: Sequence[tuple[Part, list[Source]]]) -> _Reading:
    inputs = reading_inputs(settings.ingest).items()
    alike = (sources for text, sources in texts if inputs <= text.inputs["reading"].items())
    known = {source.path: source for sources in alike for source in sources}
    return _Reading(settings.ingest, pick(settings, "ingest"), known)


def reading_inputs(settings: IngestSettings) -> dict[str, Any]:
    """All that decides a file's tokens. Skipping bad records changes nothing in a good file."""
    keys = pick(Settings(ingest=settings), "ingest")
    del keys["ingest.skip_bad_records"]
    return {"annotator_version": annotator_version(settings.annotator), **keys}


def sources_of(root: str, text: Part) -> list[Source]:
    rows = TableReader(root, "sources", text.tables["sources"]).all().to_pylist()
    return [Source(**row) for row in rows]


def _match(old: Sequence[Source], new: Sequence[Source], strict: bool = False) -> dict[str, str]:
    """Pair old files with new ones of their size, and their name or time; if strict, both."""
    pairs: dict[str, str] = {}
    for by_name, by_time in [(True, True)] if strict else [(True, False), (False, True)]:
        waiting, taken = defaultdict(list), set(pairs.values())
        for source in (each for each in new if each.path not in taken):
            waiting[_likeness(source, by_name, by_time)].append(source.path)
        for source in (each for each in old if each.path not in pairs):
            if alike := waiting[_likeness(source, by_name, by_time)]:
                pairs[source.path] = alike.pop()
    return pairs


def _likeness(source: Source, by_name: bool, by_time: bool) -> tuple[Any, ...]:
    return source.size, by_name and file_name(source.path), by_time and source.modified
