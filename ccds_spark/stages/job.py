"""What every stage works with, and the recipes that decide when its results are out of date."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark.config import Settings
from ccds_spark.counting.patterns import VERSION
from ccds_spark.spark.tasks import Tasks
from ccds_spark.store.reading import TableReader, numbers
from ccds_spark.store.snapshot import File, Part, Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import write_table


@dataclass(frozen=True)
class Job:
    root: str
    settings: Settings
    tasks: Tasks

    def reader(self, snapshot: Snapshot, table: str) -> TableReader:
        return TableReader(self.root, table, snapshot.files(table))

    def vocabulary(self, snapshot: Snapshot) -> Vocabulary:
        return Vocabulary(self.reader(snapshot, "words").all(), self.settings.count)

    def frequencies(self, files: Iterable[File], words: int) -> Ints:
        """The sum of some frequency files, for each of the store's words."""
        totals = np.zeros(words, np.int64)
        for rows in TableReader(self.root, "frequencies", list(files)).groups():
            totals[numbers(rows["word"])] += numbers(rows["count"])
        return totals


def write_frequencies(root: str, counts: Ints) -> File:
    seen = np.flatnonzero(counts)
    return write_table(root, "frequencies", [seen, counts[seen].astype(np.int64)])


def since(started: float) -> dict[str, Any]:
    return {"seconds": round(time.monotonic() - started, 1)}


def rows(files: Iterable[File]) -> int:
    return sum(file.rows for file in files)


def section(settings: Settings, name: str, *without: str) -> dict[str, Any]:
    """One section of the settings, by dotted key."""
    flat = settings.flatten()
    return {k: v for k, v in flat.items() if k.startswith(f"{name}.") and k not in without}


def basis_recipe(settings: Settings) -> dict[str, Any]:
    keys = ("basis", "basis_size", "content_tags", "stop_lemmas")
    return {f"count.{key}": settings.flatten()[f"count.{key}"] for key in keys}


def counting_rule(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    """All that decides a text's counts."""
    rule = section(settings, "count", "count.min_count", "count.basis_size", "count.basis")
    return {"basis": snapshot.basis and snapshot.basis.facts["words"], "patterns": VERSION, **rule}


def frame_recipe(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    rule = counting_rule(snapshot, settings)
    pairs = {key: value for key, value in rule.items() if key not in ("count.triples", "patterns")}
    # A pinned frame can serve more targets, or fewer, than it was made for.
    return (
        pairs
        | section(settings, "space")
        | ({} if settings.refresh.pin_frame else target_rule(settings))
    )


def target_rule(settings: Settings) -> dict[str, Any]:
    return {"count.min_count": settings.count.min_count}


def meanings_recipe(snapshot: Snapshot, settings: Settings) -> dict[str, Any]:
    frame = snapshot.frame and snapshot.frame.id
    return {
        "frame": frame,
        "patterns": VERSION,
        **target_rule(settings),
        **section(settings, "density"),
    }


def reconcile(snapshot: Snapshot, settings: Settings) -> Snapshot:
    """The snapshot with these settings, less the parts that they outdate."""
    snapshot = replace(snapshot, settings=settings.flatten())
    recipes = {
        "basis": lambda _, settings: basis_recipe(settings),
        "counted": counting_rule,
        "frame": frame_recipe,
        "meanings": meanings_recipe,
        "backlog": meanings_recipe,
    }
    for name, recipe in recipes.items():
        if not follows(getattr(snapshot, name), recipe(snapshot, settings)):
            snapshot = replace(snapshot, **{name: None})  # type: ignore[arg-type]
    # With no frame to keep scores comparable, a new count takes today's commonest words.
    return snapshot if snapshot.frame or snapshot.counted else rebased(snapshot)


def follows(part: Part | None, recipe: dict[str, Any]) -> bool:
    return part is not None and recipe.items() <= part.recipe.items()


def rebased(snapshot: Snapshot) -> Snapshot:
    """The snapshot without its frame, so that the next count and build make a new one."""
    return replace(snapshot, basis=None, counted=None, frame=None, meanings=None, backlog=None)
