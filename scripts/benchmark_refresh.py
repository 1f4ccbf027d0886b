"""Time a refresh beside a full build, in one warm Spark session.

    python scripts/benchmark_refresh.py FILE... [--dataset FILE] [--work DIR]

The store is built from all the files but the last, which is then added, and then removed again.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from ccds_spark import Model
from ccds_spark.evaluation.datasets import Dataset, read_dataset
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.stages.session import session


def timed_run(title: str, store: Path, corpus: Path) -> tuple[float, float]:
    """The seconds that ingest and count took, and that the whole run did."""
    started = time.monotonic()
    Pipeline(store).run(corpus)
    whole = time.monotonic() - started
    seconds = {
        name: part.facts["seconds"] for name, part in Model.open(store).snapshot.stages.items()
    }
    counting = seconds["ingest"] + seconds["count"]
    print(f"{title}: ingest and count {counting:.1f} s, in all {whole:.1f} s", flush=True)
    return counting, whole


def print_movement(before: Model, after: Model, dataset: Dataset) -> None:
    pairs = list(zip(dataset.premises, dataset.hypotheses, strict=True))
    for name in "aligned", "density-context":
        moved = abs(after.score_pairs(pairs, name) - before.score_pairs(pairs, name))
        print(f"{name} moves by {np.nanmean(moved):.4f} on average, {np.nanmax(moved):.3f} at most")


def benchmark(files: list[Path], dataset: Path | None, work: Path) -> None:
    corpus, store = work / "corpus", work / "store"
    corpus.mkdir()
    with session(None, {}):
        Pipeline(work / "warm", {"space.dimensions": 20, "space.iterations": 1}).run(files[-1])
        for file in files[:-1]:
            shutil.copy(file, corpus)
        full = timed_run("a full build", store, corpus)
        added = shutil.copy(files[-1], corpus)
        before = Model.open(store)
        adding = timed_run("adding a file", store, corpus)
        if dataset:
            print_movement(before, Model.open(store), read_dataset(dataset))
        Path(added).unlink()
        removing = timed_run("removing it", store, corpus)
    for title, (counting, whole) in ("adding", adding), ("removing", removing):
        print(
            f"{title}: {counting / full[0]:.0%} of ingest and count, {whole / full[1]:.0%} of all"
        )
    started = time.monotonic()
    command = [sys.executable, "-m", "ccds_spark", "refresh", "--store", str(store)]
    subprocess.run(command, check=True, capture_output=True)
    print(f"nothing to do, from a cold start: {time.monotonic() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--dataset", type=Path, help="show how far its scores move")
    parser.add_argument("--work", help="a folder with room for three stores")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        benchmark(options.files, options.dataset, Path(work))


if __name__ == "__main__":
    main()
