"""Compare the files that the user names with those that the store holds, without Spark."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any

from ccds_spark import files
from ccds_spark.config import Overrides, Settings
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source, find_sources
from ccds_spark.stages.job import section
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import Segment, Snapshot

PER_PATH = ("ingest.format", "ingest.encoding")
"""These describe some files, so a store does not apply them to a path that it has not seen."""


@dataclass(frozen=True)
class Survey:
    corpus: dict[str, Any]  # every path named so far, with its settings
    added: dict[IngestSettings, list[Source]]  # new and changed files, by how to read them
    dropped: set[str]  # files whose stored tokens are out of date
    kept: int  # files whose stored tokens stay


def survey(
    root: str,
    snapshot: Snapshot,
    locations: Sequence[files.Location],
    overrides: Overrides,
    out: files.Location | None = None,
) -> Survey:
    """Find what has to be read. No file is ever held twice, even if it has changed or moved."""
    remembered = {key: value for key, value in snapshot.settings.items() if key not in PER_PATH}
    corpus = dict(snapshot.corpus)
    named: dict[str, tuple[Source, IngestSettings]] = {}
    paths = [files.absolute(location) for location in locations]
    for location, path in zip(locations, paths, strict=True):
        settings = Settings().override({**remembered, **corpus.get(path, {}), **overrides})
        corpus[path] = section(settings, "ingest")
        # What we write is not corpus, unless the user has put the corpus inside it.
        ours = [o for o in (root, out) if o and not _inside(path, files.absolute(o))]
        for source in find_sources(location, settings.ingest, list(map(str, ours))):
            named[source.path] = source, settings.ingest

    recipes = {how: reading_recipe(how) for how in {how for _, how in named.values()}}
    held = {
        source.path: (source, segment.text.recipe["reading"])
        for segment in snapshot.segments
        for source in sources_of(root, segment)
    }
    added: dict[IngestSettings, list[Source]] = {}
    for path, (source, how) in sorted(named.items()):
        if held.get(path) != (source, recipes[how]):
            added.setdefault(how, []).append(source)
    arrivals = [source for sources in added.values() for source in sources]
    lookalikes = set(map(_likeness, arrivals))
    gone = {
        path
        for path, (source, _) in held.items()
        if path not in named
        and (_likeness(source) in lookalikes or any(_inside(path, place) for place in paths))
        and not files.info(path).is_file
    }
    dropped = gone | {source.path for source in arrivals if source.path in held}
    return Survey(corpus, added, dropped, len(held) - len(dropped))


def reading_recipe(settings: IngestSettings) -> dict[str, Any]:
    version = annotator_version(settings.annotator)
    return {"annotator_version": version, **section(Settings(ingest=settings), "ingest")}


def sources_of(root: str, segment: Segment) -> list[Source]:
    rows = TableReader(root, "sources", segment.text.tables["sources"]).all().to_pylist()
    return [Source(**row) for row in rows]


def _inside(path: str, place: str) -> bool:
    return f"{path}/".startswith(f"{place.rstrip('/')}/") or fnmatchcase(path, place)


def _likeness(source: Source) -> tuple[str, int]:
    return PurePosixPath(source.path).name, source.size
