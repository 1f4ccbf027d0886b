"""Decide what a refresh redoes.

Each part of a snapshot records its inputs: the settings and other parts that decided it.
`drop_outdated` drops the parts whose inputs have changed, and a stage makes only what is missing.
Changes to the text are found by `corpus_changes.py`, and changes to the code by `versions.py`.
"""

from collections.abc import Container
from dataclasses import replace

from ccds_spark._util.plain import Json
from ccds_spark.config import Settings
from ccds_spark.store.snapshot import Part, Segment, Snapshot
from ccds_spark.store.tables import COUNT_TABLES
from ccds_spark.versions import VERSIONS, stale

_CONTENT_WORDS = "count.content_tags", "count.stop_lemmas"


def drop_outdated(snapshot: Snapshot, settings: Settings) -> Snapshot:
    """Drop the parts that these settings would make differently, and the parts made from them.

    The snapshot has been through `versions.usable`, so its `versions` names nothing stale.
    """
    if not made_from(snapshot.basis, basis_inputs(settings)):
        snapshot = replace(snapshot, basis=None)
    if not made_from(snapshot.counted, count_inputs(snapshot, settings)):
        snapshot = replace(snapshot, counted=None)
    same_frame = made_from(snapshot.frame, frame_inputs(snapshot, settings))
    if not same_frame or "frame" not in snapshot.versions:
        snapshot = replace(snapshot, frame=None)
    if not made_from(snapshot.built, build_inputs(snapshot, settings)):
        snapshot = replace(snapshot, built=None, learnt={})
    if snapshot.built and snapshot.built.inputs.get("stored") != stored_inputs(settings):
        snapshot = without(snapshot, {"densities"})
    # If both the frame and the counts are to be redone, nothing needs the old basis: choose again.
    return snapshot if snapshot.frame or snapshot.counted else rebased(snapshot)


def rebased(snapshot: Snapshot) -> Snapshot:
    """The snapshot without its frame, so that the next count and build make a new one."""
    return replace(snapshot, basis=None, counted=None, frame=None, built=None, learnt={})


def without(snapshot: Snapshot, parts: Container[str]) -> Snapshot:
    """The snapshot less some learnt parts, so that the next build makes those alone."""
    return replace(
        snapshot,
        learnt={name: tables for name, tables in snapshot.learnt.items() if name not in parts},
        versions={name: number for name, number in snapshot.versions.items() if name not in parts},
    )


def due_stages(snapshot: Snapshot) -> list[str]:
    """The stages that have work to do, if the corpus has not changed."""
    redone = {"count" if name in COUNT_TABLES else "build" for name in stale(snapshot)}
    return [s for s in ("count", "build") if s in redone or s not in snapshot.stages]


def tables_to_count(snapshot: Snapshot, segment: Segment, settings: Settings) -> list[str]:
    """The count tables that a segment needs afresh: all of them, or only the stale ones."""
    if made_from(segment.counts, count_inputs(snapshot, settings)):
        return [table for table in COUNT_TABLES if table not in snapshot.versions]
    return list(COUNT_TABLES)


def made_from(part: Part | None, inputs: Json) -> bool:
    """Whether a part had these inputs. It may record others too, such as a retired setting."""
    return part is not None and inputs.items() <= part.inputs.items()


def basis_inputs(settings: Settings) -> Json:
    return pick(settings, "count.basis", "count.basis_size", *_CONTENT_WORDS)


def count_inputs(snapshot: Snapshot, settings: Settings) -> Json:
    return _window_inputs(snapshot, settings) | pick(settings, "count.triples")


def frame_inputs(snapshot: Snapshot, settings: Settings) -> Json:
    inputs = _window_inputs(snapshot, settings) | pick(settings, "space")
    # A pinned frame can serve more targets, or fewer, than it was made for.
    return inputs if settings.refresh.pin_frame else inputs | pick(settings, "count.min_count")


def frame_origin(snapshot: Snapshot, settings: Settings) -> Json:
    """What a frame was fitted to. The frame is kept when these change.

    While they are unchanged, the frame's context vectors serve as the word vectors too.
    """
    versions = [VERSIONS[name] for name in ("pairs", "frame", "vectors")]
    corpus = snapshot.stages["ingest"].id
    return {"corpus": corpus, "versions": versions, **pick(settings, "count.min_count")}


def build_inputs(snapshot: Snapshot, settings: Settings) -> Json:
    frame = snapshot.frame and snapshot.frame.id
    return {"frame": frame, **pick(settings, "count.min_count")}


def stored_inputs(settings: Settings) -> Json | None:
    """What decides which density matrices are stored, if any are."""
    return pick(settings, "density") if settings.density.stored_words else None


def remember_settings(snapshot: Snapshot, settings: Settings) -> Snapshot:
    """Add the settings that have shaped a snapshot, so that a new default does not redo it."""
    shaped = {"count": snapshot.basis, "space": snapshot.frame, "density": snapshot.built}
    sections = (section for section, part in shaped.items() if part)
    return replace(snapshot, settings=snapshot.settings | pick(settings, *sections))


def pick(settings: Settings, *names: str) -> Json:
    """Some settings, by dotted key. A name is a key or a whole section."""
    flat = settings.flatten()
    return {key: flat[key] for key in flat if key in names or key.partition(".")[0] in names}


def _window_inputs(snapshot: Snapshot, settings: Settings) -> Json:
    basis = snapshot.basis and snapshot.basis.facts["words"]
    return {"basis": basis, **pick(settings, "count.window", "count.targets", *_CONTENT_WORDS)}
