"""Find a corpus's files, and take a first look at each new one: its format and its digest."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, TypeAlias

from ccds_spark._util import files
from ccds_spark._util.threads import overlapped
from ccds_spark.corpus import archives, streams
from ccds_spark.corpus.detection import UNREAD, NotText, Stray, detect, is_foreign, wrong_kind
from ccds_spark.corpus.listing import Entry, NoSources, list_files
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source
from ccds_spark.errors import CcdsError

Unopened: TypeAlias = tuple[Entry, IngestSettings]
Seen: TypeAlias = tuple[Source | None, list[CcdsError]]
"""A file, unless it is left out; and why it, or some of its members, will not be read."""

_LARGE_BYTES = 1_000_000  # Hashing a larger file leaves the GIL free for long enough to share.

log = logging.getLogger(__name__)


def look_at(unopened: Sequence[Unopened]) -> list[Seen]:
    waits = any(e.stamp.size > _LARGE_BYTES or "://" in e.path for e, _ in unopened)
    return overlapped(lambda each: _look(*each), unopened, waits)


def find_sources(
    location: files.Location, settings: IngestSettings, exclude: Sequence[str] = ()
) -> list[Source]:
    """The corpus files at a path or glob, except those in the `exclude` folders."""
    found = find_all({os.fspath(location): settings}, exclude)[os.fspath(location)]
    if isinstance(found, NoSources):
        raise found
    return found


def find_all(
    places: Mapping[str, IngestSettings],
    exclude: Sequence[str] = (),
    recall: Callable[[str, Entry], Source | None] = lambda place, entry: None,
    look: Callable[[Sequence[Unopened]], list[Seen]] = look_at,
) -> dict[str, list[Source] | NoSources]:
    """The corpus files at each place, or why it has none. A file belongs to its first place.

    `recall` gives what is already known of a file that has not changed, which is then not opened.
    Images and the like are left out with a warning, or refused if a place has nothing else.
    """

    def entries_at(place: str) -> list[Entry] | NoSources:
        try:
            return list_files(place, exclude)
        except NoSources as error:
            return error

    listings = dict(zip(places, files.each(entries_at, places), strict=True))
    owners: dict[str, str] = {}
    seen: dict[str, Seen] = {}
    unopened: list[Unopened] = []
    for place, entries in listings.items():
        for entry in () if isinstance(entries, NoSources) else entries:
            if owners.setdefault(entry.path, place) != place:
                continue
            if known := recall(place, entry):
                seen[entry.path] = known, []
            elif is_foreign(entry.name) and not entry.named:
                seen[entry.path] = None, [wrong_kind(entry.name)]
            else:
                unopened.append((entry, places[place]))
    _let_the_clock_tick([entry.stamp for entry, _ in unopened])
    seen |= zip((entry.path for entry, _ in unopened), look(unopened), strict=True)

    found: dict[str, list[Source] | NoSources] = {}
    for place, entries in listings.items():
        if isinstance(entries, NoSources):
            found[place] = entries
            continue
        own = [seen[entry.path] for entry in entries if owners[entry.path] == place]
        faults = [fault for _, faults in own for fault in faults]
        sources = (seen[entry.path][0] for entry in entries)
        if faults and not any(source and source.format != UNREAD for source in sources):
            raise faults[0]
        warn_of_strays([fault for fault in faults if isinstance(fault, Stray)])
        found[place] = [replace(source, place=place) for source, _ in own if source]
    return found


def warn_of_strays(strays: Sequence[Stray]) -> None:
    if strays:
        first = min(strays, key=lambda stray: stray.path)
        others = f" and {len(strays) - 1:,} more" if len(strays) > 1 else ""
        log.warning("ingest: left out %s%s: %s", first.path, others, first.cause)


def digest(stream: Any) -> str:
    """What tells one text from another: a hash of a file's bytes, given from their start."""
    found = hashlib.sha256()
    while chunk := stream.read(1 << 20):
        found.update(chunk)
    return found.hexdigest()[:32]


def _let_the_clock_tick(stamps: Sequence[files.Stamp]) -> None:
    """A file that is written twice in one tick of its clock keeps its stamp, so read it after."""
    latest = max((stamp.changed or stamp.modified for stamp in stamps), default=0)
    tick = 0.02 if latest % 10**9 else 1.0
    time.sleep(max(0, min(tick, latest / 1e9 + tick - time.time())))


def _look(entry: Entry, settings: IngestSettings) -> Seen:
    size, modified, changed = entry.stamp
    try:
        with streams.open_file(entry.path) as stream:
            kind, faults = _format(stream, entry, settings)
            stream.seek(0)
            return Source(entry.path, size, modified, kind, "", changed, digest(stream)), faults
    except CcdsError as error:
        if files.stamp(entry.path) != entry.stamp:
            # It is being written. `ingest` will see that too, and leave it for the next run.
            return Source(entry.path, size, modified, UNREAD, "", changed, entry.path), []
        if isinstance(error, Stray) and not entry.named:
            return None, [error]
        raise


def _format(
    stream: IO[bytes], entry: Entry, settings: IngestSettings
) -> tuple[str, list[CcdsError]]:
    try:
        kind = detect(stream, entry.name, settings)
    except NotText as error:
        if not settings.skip_bad_records:
            raise
        return UNREAD, [error]
    if kind != archives.ZIP:
        return kind, []
    if not (names := archives.zip_names(stream, entry.name)):
        raise CcdsError(f"{entry.name}: nothing to read; the zip is empty")
    if all(map(is_foreign, names)):
        raise wrong_kind(min(names))
    return kind, []
