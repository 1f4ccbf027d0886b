"""Compare the corpus's files with those that the store holds, without Spark."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ccds_spark import files
from ccds_spark.config import Overrides, Settings
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import NoSources, Source, find_sources
from ccds_spark.errors import RemovalRefused
from ccds_spark.stages.job import section
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import Part, Snapshot

PER_PATH = ("ingest.format", "ingest.encoding")
"""These describe some files, so a store does not apply them to a path that it has not seen."""


class Arrival(NamedTuple):
    source: Source
    how: IngestSettings


@dataclass(frozen=True)
class Survey:
    corpus: dict[str, Any]  # the paths to remember, each with its settings
    held: dict[str, Source]  # the files in the store
    arrivals: dict[str, Arrival]  # the files to read: new, changed, or to be read in another way
    gone: list[str]
    vanished: list[str]  # folders and globs that have no files now, and whose files did not move

    @property
    def dropped(self) -> set[str]:
        """The files whose stored tokens are out of date."""
        return {*self.gone, *(self.arrivals.keys() & self.held.keys())}

    @property
    def changes(self) -> dict[str, list[str]]:
        changed = [path for path in self.arrivals if path in self.held]
        added = [path for path in self.arrivals if path not in self.held]
        return {"added": added, "changed": changed, "removed": self.gone}

    @property
    def removal(self) -> float:
        """The share of the corpus's bytes that is lost. A file that has moved is not."""
        lost = sum(source.size for source in _lost(self.gone, self.held, self.arrivals))
        for path in self.changes["changed"]:
            lost += max(0, self.held[path].size - self.arrivals[path].source.size)
        return lost / max(1, sum(source.size for source in self.held.values()))

    def check_removal(self, limit: float) -> None:
        advice = "the store is unchanged; if that is meant, pass --allow-removal"
        if self.vanished:
            raise RemovalRefused(f"{self.vanished[0]} is missing or empty; {advice}")
        if self.removal > limit:
            raise RemovalRefused(
                f"{self.removal:.0%} of the corpus has gone, and refresh.max_removal is "
                f"{limit:.0%}; {advice}"
            )

    def unsettled(self) -> list[str]:
        """The arrivals that have changed since the survey, as someone is still writing them."""
        now = {path: files.info(path) for path in self.arrivals}
        return [
            path
            for path, (source, _) in self.arrivals.items()
            if (now[path].size, now[path].mtime_ns) != (source.size, source.modified)
        ]

    def without(self, paths: Collection[str]) -> "Survey":
        return replace(self, arrivals={p: a for p, a in self.arrivals.items() if p not in paths})


def survey(
    root: str,
    snapshot: Snapshot,
    locations: Sequence[files.Location],
    overrides: Overrides,
    rescan: bool = False,
    out: files.Location | None = None,
) -> Survey:
    """Look at some locations and, to rescan, at those that the store remembers."""
    remembered = {key: value for key, value in snapshot.settings.items() if key not in PER_PATH}
    held, recipes = {}, {}
    for segment in snapshot.segments:
        for source in sources_of(root, segment.text):
            held[source.path], recipes[source.path] = source, segment.text.recipe["reading"]

    named = {files.absolute(location): location for location in locations}
    places = {**{path: path for path in snapshot.corpus if rescan}, **named}
    corpus = dict(snapshot.corpus)
    present: set[str] = set()
    arrivals: dict[str, Arrival] = {}
    empty = []
    ours = [root, *([files.absolute(out)] if out else [])]
    for place, location in places.items():
        # Settings given with some paths are about those paths, apart from the annotator.
        given = {
            key: value
            for key, value in overrides.items()
            if place in named or not named or key == "ingest.annotator"
        }
        settings = Settings().override({**remembered, **corpus.get(place, {}), **given})
        corpus[place] = section(settings, "ingest")
        recipe = reading_recipe(settings.ingest)
        known = {path: source for path, source in held.items() if recipes[path] == recipe}
        try:
            found = find_sources(location, settings.ingest, ours, known)
        except NoSources:
            if place not in snapshot.corpus:
                raise
            empty.append(place)
            del corpus[place]
            continue
        for source in found:  # Where two paths overlap, the later says how a file is read.
            present.add(source.path)
            arrivals.pop(source.path, None)
            if known.get(source.path) != source:
                arrivals[source.path] = Arrival(source, settings.ingest)

    moved = {_likeness(arrival.source) for arrival in arrivals.values()}
    gone = [
        path
        for path in sorted(held.keys() - present)
        if (_likeness(held[path]) in moved or any(_inside(path, place) for place in places))
        and not files.info(path).size
    ]
    lost = [source.path for source in _lost(gone, held, arrivals)]
    vanished = [p for p in empty if p not in held and any(_inside(path, p) for path in lost)]
    # An empty folder that loses nothing may fill again, so it is still watched.
    corpus |= {p: snapshot.corpus[p] for p in empty if not any(_inside(g, p) for g in gone)}
    return Survey(corpus, held, dict(sorted(arrivals.items())), gone, vanished)


def reading_recipe(settings: IngestSettings) -> dict[str, Any]:
    version = annotator_version(settings.annotator)
    return {"annotator_version": version, **section(Settings(ingest=settings), "ingest")}


def sources_of(root: str, text: Part) -> list[Source]:
    rows = TableReader(root, "sources", text.tables["sources"]).all().to_pylist()
    return [Source(**row) for row in rows]


def _lost(gone: list[str], held: dict[str, Source], arrivals: dict[str, Arrival]) -> list[Source]:
    """The files that have gone, less one for each new file of the same name and size."""
    new = Counter(_likeness(a.source) for path, a in arrivals.items() if path not in held)
    lost = []
    for source in map(held.__getitem__, gone):
        new[_likeness(source)] -= 1
        if new[_likeness(source)] < 0:
            lost.append(source)
    return lost


def _inside(path: str, place: str) -> bool:
    """Whether a file is at or under a path or glob."""
    pattern = place.replace("**/", "*")
    under = fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")
    return under or f"{path}/".startswith(f"{place.rstrip('/')}/")


def _likeness(source: Source) -> tuple[str, int]:
    return PurePosixPath(source.path).name, source.size
