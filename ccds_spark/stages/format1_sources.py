"""Give digests to the files of a format-1 store, which recorded only their sizes and times."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any

from ccds_spark._util import files
from ccds_spark.corpus import streams
from ccds_spark.corpus.blocks import file_name
from ccds_spark.corpus.finding import digest
from ccds_spark.corpus.sources import Source
from ccds_spark.stages.corpus_changes import CorpusFile, Held
from ccds_spark.store.snapshot import Snapshot


def with_digests(
    root: str,
    snapshot: Snapshot,
    held: dict[str, Held],
    present: dict[str, CorpusFile],
    unscanned: Collection[str],
) -> tuple[dict[str, Held], dict[str, str]]:
    """The held files, with a digest for each that is still as it was read.

    Also, for each that is not, a new file that seems to be it, moved. That is read in its place.
    """
    old = [each.source for each in held.values() if not each.source.digest]
    if not old:
        return held, {}
    held, replaced = dict(held), {}
    read_by = _time_of_reading(root, snapshot)
    new = [file.source for path, file in present.items() if path not in held]
    sizes = {source.size for source in new}
    alike = {likeness: source.path for source in new for likeness in _likenesses(source)}

    def is_as_read(source: Source, stamp: files.Stamp | None) -> bool:
        return stamp is not None and stamp[:2] == source.stamp[:2] and stamp.changed <= read_by

    for source in old:
        path, reading = source.path, held[source.path].reading
        if path in present:
            if is_as_read(source, present[path].source.stamp):
                held[path] = Held(replace(source, digest=present[path].source.digest), reading)
        elif source.size in sizes:
            if source.place in unscanned and is_as_read(source, files.stamp(path)):
                with streams.open_file(path) as stream:
                    held[path] = Held(replace(source, digest=digest(stream)), reading)
            elif successor := next(filter(None, map(alike.get, _likenesses(source))), None):
                replaced[path] = successor
    return held, replaced


def _time_of_reading(root: str, snapshot: Snapshot) -> int:
    """A time, in nanoseconds, by which the corpus had been read."""
    published = int(datetime.fromisoformat(snapshot.created).timestamp() + 1) * 10**9
    listed = [files.info(f"{root}/{file.path}").mtime_ns for file in snapshot.files("sources")]
    return min(published, max(listed))


def _likenesses(source: Source) -> list[Any]:
    return [(source.size, file_name(source.path)), (source.size, source.modified)]
