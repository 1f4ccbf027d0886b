"""Take what is damaged out of a snapshot, so that the stages make it again."""

from collections.abc import Container
from dataclasses import replace

from ccds_spark.stages.what_to_redo import rebased, without
from ccds_spark.store.snapshot import Part, Segment, Snapshot, Tables

_NOT_READ = {"lost": True}
"""How a text was read whose tokens are lost. No settings match it, so its files are read again."""


def without_damage(snapshot: Snapshot, damaged: Container[str]) -> Snapshot:
    """The snapshot less each part that has a damaged file, and less what must go with that."""

    def spoilt(tables: Tables) -> bool:
        return any(file.path in damaged for files in tables.values() for file in files)

    def is_hit(part: Part | None) -> bool:
        return part is not None and spoilt(part.tables)

    no_words = is_hit(snapshot.words)  # Every other table names words by their ids in this one.
    if snapshot.words and no_words:
        snapshot = replace(rebased(snapshot), words=replace(snapshot.words, tables={"words": []}))
    if is_hit(snapshot.basis):
        snapshot = rebased(snapshot)
    if is_hit(snapshot.frame):
        snapshot = replace(snapshot, frame=None, built=None, learnt={})

    segments = []
    for segment in snapshot.segments:
        if no_words or is_hit(segment.text):
            sources = [file for file in segment.text.tables["sources"] if file.path not in damaged]
            tables: Tables = {"sources": sources, "tokens": [], "frequencies": [], "skipped": []}
            segment = Segment(Part({"reading": _NOT_READ}, tables))
            snapshot = replace(snapshot, counted=None, built=None, learnt={})
        elif is_hit(segment.counts) or is_hit(segment.removed):
            segment = Segment(segment.text)
            snapshot = replace(snapshot, counted=None)
        segments.append(segment)

    lost = {name for name, tables in snapshot.learnt.items() if spoilt(tables)}
    copies = None if is_hit(snapshot.copies) else snapshot.copies
    return without(replace(snapshot, segments=segments, copies=copies), lost)


def lacks_text(snapshot: Snapshot) -> bool:
    """Whether some tokens are lost, which only the corpus can give again."""
    return any(segment.text.inputs["reading"] == _NOT_READ for segment in snapshot.segments)
