"""The headline figures, each beside its target. Commands start cold, and DuckDB sets the pace."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import duck, refresh, score
from benchmarks.bench import Bench, Row, command, markdown, sources
from ccds_spark import Model
from ccds_spark.stages.what_to_redo import rebased
from ccds_spark.store.folder import Store
from ccds_spark.store.snapshot import Segment


def table(bench: Bench) -> str:
    rows = []
    for row in _rows(bench):
        print(*row, sep=" | ", file=sys.stderr, flush=True)
        rows.append(row)
    return markdown(["Work", "Measured", "Target"], rows)


def _rows(bench: Bench) -> Iterator[Row]:
    files = [source.path for source in sources(bench.corpus)]
    bench = replace(bench, corpus=files, store=bench.work / "store")
    run = command("run", "--store", bench.store, "--corpus", *files, "--dataset", *bench.datasets)
    built = Model.open(bench.store)
    uncounted = _without_counts(bench.store, bench.work / "uncounted")
    count = command("count", "--store", uncounted)
    peer = duck.count(built, folder := bench.work / "duckdb")
    counted = Model.open(uncounted)
    equal = sum(duck.same_rows(counted, name, [str(folder / name)]) for name in duck.QUERIES)

    yield f"DuckDB: pairs and triples, the same {equal:,} rows as ours", f"{peer:.1f} s", ""
    yield "`count`, against DuckDB's time", f"{count / peer:.2f} ({count:.1f} s)", "0.5"
    yield "Raw text to report, against the same", f"{run / peer:.1f} ({run:.0f} s)", "3"
    for stage, part in built.snapshot.stages.items():
        yield f"Of that, {stage}", f"{part.facts['seconds']:.0f} s", ""
    size = sum(file.size for file in built.snapshot.all_files())
    yield "A snapshot, with its text and index", f"{size / 1e9:.2f} GB", "2 GB"
    yield from score.targets(bench)
    yield from refresh.targets(built, files)


def _without_counts(store: Path, copy: Path) -> Path:
    """A copy of a store as `ingest` left it."""
    shutil.copytree(store, copy, copy_function=os.link)
    snapshot = rebased(Store(copy).latest())
    with Store(copy).writing() as writer:
        writer.publish(replace(snapshot, segments=[Segment(s.text) for s in snapshot.segments]))
    return copy
