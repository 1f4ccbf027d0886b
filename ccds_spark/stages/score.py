"""score: datasets to scores, metrics, the conjunction recast and a report."""

import json
import math
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from ccds_spark import __version__, files
from ccds_spark.composition.scorers import DEFAULT, Scorer, select
from ccds_spark.evaluation import recast_results
from ccds_spark.evaluation.datasets import Dataset
from ccds_spark.evaluation.report import render_report
from ccds_spark.evaluation.scored import (
    Scored,
    reassemble,
    recast_dataset,
    score_dataset,
    score_table,
)
from ccds_spark.evaluation.summary import summarise
from ccds_spark.export import write_parquet
from ccds_spark.model import Model
from ccds_spark.stages.progress import log
from ccds_spark.stages.tasks import Tasks

MAX_TASK_PAIRS = 20_000
MIN_TASK_PAIRS = 50


def score(
    tasks: Tasks, model: Model, datasets: Sequence[Dataset], models: Sequence[str], out: str
) -> dict[str, Any]:
    """Write the results to the folder `out`, and return the contents of `metrics.json`."""
    started = time.monotonic()
    splits = [_split(dataset, tasks.parallelism) for dataset in datasets]
    work = [
        (_rows(dataset, rows), select(models) if dataset.judged or models else [DEFAULT])
        for dataset, split in zip(datasets, splits, strict=True)
        for rows in split
    ]
    parts = iter(tasks.map("score: composing and comparing", partial(_score, model), work))
    results = [
        (dataset, reassemble([next(parts) for _ in split], [row for rows in split for row in rows]))
        for dataset, split in zip(datasets, splits, strict=True)
    ]
    judged = tasks.map("score: metrics and recast", partial(_judge, model), results)

    metrics = {
        **model.provenance,
        "version": __version__,
        "settings": model.settings.flatten(),
        "datasets": {d.name: summary for d, (summary, _, _) in zip(datasets, judged, strict=True)},
        "recast": {
            d.name: found for d, (_, found, _) in zip(datasets, judged, strict=True) if found
        },
    }
    report = render_report(metrics)
    write_parquet(model, (score_table(*result) for result in results), f"{out}/scores.parquet")
    write_parquet(model, (entries for _, _, entries in judged), f"{out}/recast.parquet")
    files.write_text(f"{out}/metrics.json", json.dumps(metrics, indent=1, allow_nan=False))
    files.write_text(f"{out}/report.html", report)
    log.info("score: %s pairs; %.0f s", f"{sum(map(len, datasets)):,}", time.monotonic() - started)
    return metrics


def _split(dataset: Dataset, parallelism: int) -> list[list[int]]:
    """The rows for each task. A pair and its reversal are neighbours, so they share their work."""
    pairs = list(map(sorted, zip(dataset.premises, dataset.hypotheses, strict=True)))
    rows = sorted(range(len(dataset)), key=pairs.__getitem__)
    size = min(MAX_TASK_PAIRS, max(MIN_TASK_PAIRS, math.ceil(len(rows) / parallelism)))
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _rows(dataset: Dataset, rows: list[int]) -> Dataset:
    premises, hypotheses = (
        [side[i] for i in rows] for side in (dataset.premises, dataset.hypotheses)
    )
    shapes = dataset.shapes and [dataset.shapes[i] for i in rows]
    return Dataset(dataset.name, premises, hypotheses, shapes=shapes)


_opened: dict[str, Model] = {}


def _warm(model: Model) -> Model:
    """This worker's earlier copy of the model, whose caches are full."""
    key = repr((model.root, model.snapshot, model.settings))
    if key not in _opened:
        _opened.clear()
    return _opened.setdefault(key, model)


def _score(model: Model, work: tuple[Dataset, list[Scorer]]) -> Scored:
    return score_dataset(_warm(model).lexicon, *work, model.settings.score)


def _judge(model: Model, result: tuple[Dataset, Scored]) -> tuple[Any, Any, pa.Table]:
    """A dataset's metrics, and its recast as a summary and as a table."""
    dataset, scored = result
    summary = summarise(dataset, scored.scores, model.settings.score)
    found, entries = None, recast_results.SCHEMA.empty_table()
    if done := recast_dataset(_warm(model).lexicon, dataset, model.settings.score):
        found, entries = done.summary(), done.table()
    names = pa.repeat(pa.scalar(dataset.name), len(entries))
    return summary, found, entries.add_column(0, "dataset", names)
