"""score: datasets to scores, metrics, the conjunction recast and a report."""

import math
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import recast_results
from ccds_spark.evaluation.scored import Scored, recast_dataset, score_dataset
from ccds_spark.evaluation.summary import summarise
from ccds_spark.model import Model
from ccds_spark.report.diagnostics import illustrate
from ccds_spark.report.folder import Results
from ccds_spark.scoring.interface import Scorer
from ccds_spark.scoring.selection import DEFAULT, Choices, select
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks
from ccds_spark.spark.user_code import Shipped

MAX_TASK_PAIRS = 20_000
MIN_TASK_PAIRS = 50

ROUND_PAIRS = 100_000
"""A Spark job scores about this many pairs, and they are written out before the next starts."""


class _Piece(NamedTuple):
    pairs: Dataset
    start: int  # the row of its first pair


class _Evaluation(NamedTuple):
    summary: Json
    illustrations: Json
    recast: Json | None
    entries: pa.Table  # of the recast


def score(
    tasks: Tasks, model: Model, datasets: Sequence[Dataset], models: Choices, out: str
) -> Json:
    """Write the results to the folder `out`, and return the contents of `metrics.json`."""
    started = time.monotonic()
    kept: dict[str, list[Scored]] = {dataset.name: [] for dataset in datasets}
    if len(kept) < len(datasets) or not all(map(len, datasets)):
        raise CcdsError("each dataset needs a name of its own, and at least one pair")
    # Unless the user chooses, pairs with no labels or ratings get the default scorer alone.
    chosen = Shipped(select(models))
    scorers = {d.name: chosen if d.judged or models else Shipped([DEFAULT]) for d in datasets}
    with Results(model, out, kept) as results:
        for pieces in _rounds(datasets):
            for piece, scored in zip(pieces, _run(tasks, model, pieces, scorers), strict=True):
                results.add(*piece, scored)
                # Only an evaluation needs the readings, and they are large.
                needed = scored if piece.pairs.judged else scored._replace(readings=[])
                kept[piece.pairs.name].append(needed)

        # Without judgements there is nothing to resample, and too much text to send to a task.
        work = [(dataset, Scored.joined(kept[dataset.name])) for dataset in datasets]
        heavy = [each for each in work if each[0].judged]
        done = iter(tasks.map("score: metrics and recast", partial(_evaluate, model), heavy))
        found = {d.name: next(done) if d.judged else _evaluate(model, (d, s)) for d, s in work}
        metrics = results.finish(
            {
                "datasets": {name: each.summary for name, each in found.items()},
                "recast": {name: each.recast for name, each in found.items() if each.recast},
            },
            [each.entries for each in found.values()],
            {name: each.illustrations for name, each in found.items()},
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


def _run(
    tasks: Tasks, model: Model, pieces: list[_Piece], scorers: dict[str, Shipped[list[Scorer]]]
) -> Iterator[Scored]:
    splits = [_split(piece.pairs, tasks.parallelism) for piece in pieces]
    work = [
        (pairs.take(rows), scorers[pairs.name])
        for (pairs, _), split in zip(pieces, splits, strict=True)
        for rows in split
    ]
    parts = iter(tasks.map("score: composing and comparing", partial(_score, model), work))
    for split in splits:
        shuffled = Scored.joined([next(parts) for _ in split])
        yield shuffled.take(np.argsort(np.concatenate(split)))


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


def _score(model: Model, work: tuple[Dataset, Shipped[list[Scorer]]]) -> Scored:
    dataset, scorers = work
    return score_dataset(warm(model).meanings(), dataset, scorers.open())


def _evaluate(model: Model, result: tuple[Dataset, Scored]) -> _Evaluation:
    dataset, scored = result
    model = warm(model) if dataset.judged else model
    summary = summarise(dataset, scored.scores, model.settings.score)
    recast, entries = None, recast_results.SCHEMA.empty_table()
    if done := recast_dataset(model.meanings(), dataset, scored.readings):
        recast, entries = done.summary(), done.table()
    entries = entries.add_column(0, "dataset", pa.repeat(pa.scalar(dataset.name), len(entries)))
    return _Evaluation(summary, illustrate(model, dataset, scored, summary), recast, entries)
