"""What every stage works with, and the recipes that decide when its results are out of date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ccds_spark.arrays import Ints
from ccds_spark.config import Settings
from ccds_spark.lexicon.vocabulary import Vocabulary
from ccds_spark.stages.tasks import Tasks
from ccds_spark.store.reading import TableReader, numbers
from ccds_spark.store.snapshot import Segment, Snapshot


@dataclass(frozen=True)
class Job:
    root: str
    settings: Settings
    tasks: Tasks

    def reader(self, snapshot: Snapshot, table: str) -> TableReader:
        return TableReader(self.root, table, snapshot.files(table))

    def vocabulary(self, snapshot: Snapshot) -> Vocabulary:
        return Vocabulary(self.reader(snapshot, "words").all(), self.settings.count)

    def frequencies(self, segments: Sequence[Segment], words: int) -> Ints:
        """How often each of the store's words occurs in some segments."""
        files = [file for segment in segments for file in segment.text.tables["frequencies"]]
        totals = np.zeros(words, np.int64)
        for rows in TableReader(self.root, "frequencies", files).groups():
            totals[numbers(rows["word"])] += numbers(rows["count"])
        return totals


def section(settings: Settings, name: str, *without: str) -> dict[str, Any]:
    """One section of the settings, by dotted key."""
    flat = settings.flatten()
    return {k: v for k, v in flat.items() if k.startswith(f"{name}.") and k not in without}


def basis_recipe(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    segments = [segment.text.id for segment in snapshot.segments]
    return {"segments": segments, **section(settings, "count", "count.min_count")}


def frame_recipe(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    basis = snapshot.basis and snapshot.basis.id
    return {
        "basis": basis,
        "count.min_count": settings.count.min_count,
        **section(settings, "space"),
    }


def meanings_recipe(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    return {"frame": snapshot.frame and snapshot.frame.id, **section(settings, "density")}


def reconcile(snapshot: Snapshot, settings: Settings) -> Snapshot:
    """The snapshot with these settings, less the parts that they or its corpus have outdated."""
    snapshot = replace(snapshot, settings=settings.flatten())
    if snapshot.basis and snapshot.basis.recipe != basis_recipe(snapshot, settings):
        snapshot = replace(snapshot, basis=None)
    if snapshot.frame and snapshot.frame.recipe != frame_recipe(snapshot, settings):
        snapshot = replace(snapshot, frame=None)
    if snapshot.meanings and snapshot.meanings.recipe != meanings_recipe(snapshot, settings):
        snapshot = replace(snapshot, meanings=None)
    return snapshot
