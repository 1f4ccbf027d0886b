"""A refresh beside a full build, in one warm session.

The store is built from all the files but the last, which is then added, and then removed again.
"""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, markdown, sources, timed
from ccds_spark import Model
from ccds_spark.datasets.dataset import read_datasets
from ccds_spark.spark.session import session
from ccds_spark.stages.pipeline import Pipeline


def timed_run(store: Path, corpus: Path) -> tuple[float, float]:
    """The seconds that ingest and count took, and that the whole run did."""
    whole, _ = timed(lambda: Pipeline(store).run(corpus))
    stages = Model.open(store).snapshot.stages
    return stages["ingest"].facts["seconds"] + stages["count"].facts["seconds"], whole


def movement(before: Model, after: Model, pairs: list[tuple[str, str]], name: str) -> str:
    moved = abs(after.score_pairs(pairs, name) - before.score_pairs(pairs, name))
    return (
        f"Adding it moved `{name}` by {np.nanmean(moved):.3f} on average "
        f"and {np.nanmax(moved):.3f} at most, over {len(pairs):,} pairs."
    )


def table(bench: Bench) -> str:
    *files, last = (source.path for source in sources(bench.corpus))
    datasets = read_datasets(bench.datasets)
    pairs = [pair for d in datasets for pair in zip(d.premises, d.hypotheses, strict=True)]
    corpus, store = bench.work / "corpus", bench.work / "store"
    corpus.mkdir()
    for number, file in enumerate(files):
        shutil.copy(file, corpus / f"{number}-{Path(file).name}")
    with session(None, {}):
        Pipeline(bench.work / "warm", {"space.dimensions": 20, "space.iterations": 1}).run(last)
        full = timed_run(store, corpus)
        added = shutil.copy(last, corpus)
        before = Model.open(store)
        adding = timed_run(store, corpus)
        names = ["aligned", "density-context"] if pairs else []
        moved = [movement(before, Model.open(store), pairs, name) for name in names]
        Path(added).unlink()
        removing = timed_run(store, corpus)
    runs = {
        f"Building from {len(files)} files": full,
        "Adding one": adding,
        "Removing it": removing,
    }
    rows = [
        [
            title,
            *(f"{part:.1f} s ({part / whole:.0%})" for part, whole in zip(run, full, strict=True)),
        ]
        for title, run in runs.items()
    ]
    return "\n".join(
        [markdown(["In one warm session", "Ingest and count", "In all"], rows), "", *moved]
    )
