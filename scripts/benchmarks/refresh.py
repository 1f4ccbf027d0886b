"""A refresh in a warm session, as a share of the time that the stages of a full build took."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench import Row, timed
from ccds_spark import Model
from ccds_spark.spark.session import session
from ccds_spark.stages.pipeline import Pipeline


def targets(built: Model, files: list[str]) -> Iterator[Row]:
    """The store, which was built from these paths, loses the last, gains it, and loses it again."""
    full = sum(part.facts["seconds"] for part in built.snapshot.stages.values())
    last = files[-1]
    remove = Pipeline(built.root, forget=[last], allow_removal=True).refresh
    steps: list[tuple[str, Callable[[], object], str]] = [
        (f"Removing one of the {len(files)} files, against a full build", remove, ""),
        ("Adding it, against the same", partial(Pipeline(built.root).run, last), "15%"),
        ("Removing what was just added", remove, "25%"),
    ]
    with session(None, {}):
        Pipeline(Path(built.root).with_name("warm")).ingest(last)
        for title, step, target in steps:
            seconds, _ = timed(step)
            yield title, f"{seconds / full:.0%} ({seconds:.0f} s)", target
