"""Scan a store's corpus. A file is opened only if it is new, or its stamp has changed."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from ccds_spark._util import files
from ccds_spark.config import Overrides, Settings
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.corpus.detection import Stray
from ccds_spark.corpus.finding import Seen, Unopened, find_all, look_at, warn_of_strays
from ccds_spark.corpus.listing import Entry, NoSources
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source
from ccds_spark.corpus.unpacked import already_unpacked
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import log
from ccds_spark.stages import format1_sources, paths
from ccds_spark.stages.corpus_changes import CorpusChanges, CorpusFile, Held
from ccds_spark.stages.segments import sources_of
from ccds_spark.stages.what_to_redo import pick
from ccds_spark.store.snapshot import Snapshot

PER_PATH = ("ingest.format", "ingest.encoding")
"""These describe some files, so a store does not apply them to a path that it has not seen."""


def find_changes(
    root: str,
    snapshot: Snapshot,
    overrides: Overrides,
    locations: Sequence[files.Location] = (),
    rescan: bool = True,
    forget: Sequence[files.Location] = (),
    reread: bool = False,
    look: Callable[[Sequence[Unopened]], list[Seen]] = look_at,
) -> CorpusChanges:
    """Look at some locations and, to rescan, at those that the store remembers.

    To `reread` is to trust no stamp.
    """
    held = {
        source.path: Held(source, segment.text.inputs["reading"])
        for segment in snapshot.segments
        for source in sources_of(root, segment.text)
    }
    copies = sources_of(root, snapshot.copies) if snapshot.copies else []
    recorded = {each.path: each for each in (*copies, *(each.source for each in held.values()))}
    named = set(map(files.anchored, locations))
    forgotten = set(map(files.anchored, forget))
    if unknown := forgotten - snapshot.corpus.keys():
        raise CcdsError(
            f"{min(unknown)} is not among the store's paths: {', '.join(snapshot.corpus)}"
        )
    twins, successors = paths.moved_with_store(root, snapshot, recorded.values(), forgotten | named)
    corpus = {twins.get(p, p): keys for p, keys in snapshot.corpus.items() if p not in forgotten}
    others = corpus.keys() - named
    scanned = named | (others if rescan else {*files.within(others, named), *twins.values()})
    hows = _settings(snapshot, corpus, overrides, scanned, named)
    keys = {how: pick(Settings(ingest=how), "ingest") for how in set(hows.values())}

    def recall(place: str, entry: Entry) -> Source | None:
        old = recorded.get(entry.path)
        if reread or not old or not old.digest or old.stamp != entry.stamp:
            return None
        if old.path in held:  # Other settings may find it to have another format.
            return old if held[old.path].suits(hows[place]) else None
        return old if snapshot.corpus.get(old.place) == keys[hows[place]] else None

    present: dict[str, CorpusFile] = {}
    empty = set()
    for place, found in find_all(hows, [root], recall, look).items():
        if not isinstance(found, NoSources):
            corpus[place] = keys[hows[place]]
            present |= {source.path: CorpusFile(source, hows[place]) for source in found}
        elif place in corpus:
            empty.add(place)
        else:
            raise found

    # A file under a path that was not scanned stays, unless it has moved to one that was.
    unscanned = corpus.keys() - scanned
    held, replaced = format1_sources.with_digests(root, snapshot, held, present, unscanned)
    seen = {file.source.identity for file in present.values()}
    for path in recorded.keys() - present.keys() - replaced.keys():
        source = held[path].source if path in held else recorded[path]
        if source.place in unscanned and (source.identity not in seen or files.stamp(path)):
            present[path] = CorpusFile(source, None)

    unpacked: set[str] = set()
    if any(recorded.get(path) != file.source for path, file in present.items()):
        unpacked = already_unpacked([file.source for file in present.values()])
        warn_of_strays([Stray(path, "the corpus has it unpacked too") for path in unpacked])
        present = {path: file for path, file in present.items() if path not in unpacked}

    for place in paths.vacated(recorded.values(), [file.source for file in present.values()]):
        if corpus.pop(place, None):
            log.info("ingest: %s has gone, and will not be scanned again", place)
    folders = {place for place in empty if files.absolute(place) not in held}
    successors |= replaced
    return CorpusChanges(corpus, held, recorded, present, successors, forgotten | unpacked, folders)


def _settings(
    snapshot: Snapshot,
    corpus: dict[str, Any],
    overrides: Overrides,
    scanned: Collection[str],
    named: Collection[str],
) -> dict[str, IngestSettings]:
    """How to read each path. The innermost come first: where paths overlap, they decide."""
    remembered = {key: value for key, value in snapshot.settings.items() if key not in PER_PATH}
    made: dict[str, IngestSettings] = {}  # Most paths have the same settings.
    found = {}
    for place in sorted(scanned, key=lambda place: (-len(files.absolute(place)), place)):
        # Settings given with some paths apply only to them, but the annotator applies to all.
        own = place in named or not named
        given = {key: value for key, value in overrides.items() if own or key == "ingest.annotator"}
        keys = {**remembered, **corpus.get(place, {}), **given}
        if repr(keys) not in made:
            made[repr(keys)] = Settings().override(keys).ingest
            annotator_version(made[repr(keys)].annotator)  # An unknown one fails before any work.
        found[place] = made[repr(keys)]
    return found
