"""score: datasets to scores, metrics, the conjunction recast and a report."""

import math
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import recast_results
from ccds_spark.evaluation.scored import (
    Scored,
    join_scores,
    reassemble,
    recast_dataset,
    score_dataset,
)
from ccds_spark.evaluation.summary import summarise
from ccds_spark.model import Model
from ccds_spark.report.diagnostics import illustrate
from ccds_spark.report.folder import Results
from ccds_spark.scoring.composed import Scores
from ccds_spark.scoring.selection import DEFAULT, Scorer, select
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks

MAX_TASK_PAIRS = 20_000
MIN_TASK_PAIRS = 50

ROUND_PAIRS = 100_000
"""A Spark job scores about this many pairs, and they are written out before the next starts."""


class _Piece(NamedTuple):
    pairs: Dataset
    start: int  # the row of its first pair


class _Judged(NamedTuple):
    summary: Json
    illustrations: Json
    recast: Json | None
    entries: pa.Table  # of the recast


def score(
    tasks: Tasks, model: Model, datasets: Sequence[Dataset], models: Sequence[str], out: str
) -> Json:
    """Write the results to the folder `out`, and return the contents of `metrics.json`."""
    started = time.monotonic()
    kept: dict[str, list[dict[Scorer, Scores]]] = {dataset.name: [] for dataset in datasets}
    if len(kept) < len(datasets) or not all(map(len, datasets)):
        raise CcdsError("each dataset needs a name of its own, and at least one pair")
    with Results(model, out, kept) as results:
        for pieces in _rounds(datasets):
            for piece, scored in zip(pieces, _run(tasks, model, pieces, models), strict=True):
                results.add(*piece, scored)
                kept[piece.pairs.name].append(scored.scores)

        # Without judgements there is nothing to resample, and too much text to send to a task.
        work = [(dataset, join_scores(kept[dataset.name])) for dataset in datasets]
        heavy = [each for each in work if each[0].judged]
        done = iter(tasks.map("score: metrics and recast", partial(_judge, model), heavy))
        judged = {d.name: next(done) if d.judged else _judge(model, (d, s)) for d, s in work}
        metrics = results.finish(
            {
                "datasets": {name: each.summary for name, each in judged.items()},
                "recast": {name: each.recast for name, each in judged.items() if each.recast},
            },
            [each.entries for each in judged.values()],
            {name: each.illustrations for name, each in judged.items()},
        )
    log.info("score: %s pairs; %.0f s", f"{sum(map(len, datasets)):,}", time.monotonic() - started)
    return metrics


def _rounds(datasets: Sequence[Dataset]) -> Iterator[list[_Piece]]:
    """Small datasets share a round, and a large one takes several."""
    pieces: list[_Piece] = []
    for dataset in datasets:
        for start in range(0, len(dataset), ROUND_PAIRS):
            pieces.append(_Piece(dataset[start : start + ROUND_PAIRS], start))
            if sum(len(piece.pairs) for piece in pieces) >= ROUND_PAIRS:
                yield pieces
                pieces = []
    if pieces:
        yield pieces


def _run(tasks: Tasks, model: Model, pieces: list[_Piece], models: Sequence[str]) -> list[Scored]:
    splits = [_split(piece.pairs, tasks.parallelism) for piece in pieces]
    work = [
        (pairs.take(rows), select(models) if pairs.judged or models else [DEFAULT])
        for (pairs, _), split in zip(pieces, splits, strict=True)
        for rows in split
    ]
    parts = iter(tasks.map("score: composing and comparing", partial(_score, model), work))
    return [
        reassemble([next(parts) for _ in split], [row for rows in split for row in rows])
        for split in splits
    ]


def _split(dataset: Dataset, parallelism: int) -> list[list[int]]:
    """The rows for each task. A pair and its reversal are neighbours, so they share their work."""
    pairs = list(map(sorted, zip(dataset.premises, dataset.hypotheses, strict=True)))
    rows = sorted(range(len(dataset)), key=pairs.__getitem__)
    waves = math.ceil(len(rows) / (parallelism * MAX_TASK_PAIRS))  # so that no core waits idle
    size = max(MIN_TASK_PAIRS, math.ceil(len(rows) / (parallelism * waves)))
    return [rows[start : start + size] for start in range(0, len(rows), size)]


_opened: dict[str, Model] = {}


def warm(model: Model) -> Model:
    """This worker's earlier copy of the model, whose caches are full."""
    key = repr((model.root, model.snapshot, model.settings))
    if key not in _opened:
        _opened.clear()
    return _opened.setdefault(key, model)


def _score(model: Model, work: tuple[Dataset, list[Scorer]]) -> Scored:
    return score_dataset(warm(model).lexicon, *work, model.settings.score)


def _judge(model: Model, result: tuple[Dataset, dict[Scorer, Scores]]) -> _Judged:
    dataset, scores = result
    model = warm(model) if dataset.judged else model
    summary = summarise(dataset, scores, model.settings.score)
    recast, entries = None, recast_results.SCHEMA.empty_table()
    if done := recast_dataset(model.lexicon, dataset, model.settings.score):
        recast, entries = done.summary(), done.table()
    entries = entries.add_column(0, "dataset", pa.repeat(pa.scalar(dataset.name), len(entries)))
    return _Judged(summary, illustrate(model, dataset, scores, summary), recast, entries)
