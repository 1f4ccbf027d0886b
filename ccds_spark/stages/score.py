"""score: datasets to scores, metrics, the conjunction recast and a report."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import recast_results
from ccds_spark.evaluation.baselines import storeless_scores
from ccds_spark.evaluation.predictions import metric_names
from ccds_spark.evaluation.scored import Scored, recast_dataset, score_dataset, with_relations
from ccds_spark.evaluation.summary import summarise
from ccds_spark.model import Model
from ccds_spark.report.diagnostics import illustrate
from ccds_spark.report.folder import Results
from ccds_spark.scoring.interface import Scorer
from ccds_spark.scoring.selection import Choices
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks
from ccds_spark.spark.user_code import Shipped
from ccds_spark.stages.comparisons import Plan, check_names, plan_scorers
from ccds_spark.stages.unreadable import check_usable, count_usable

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
    tasks: Tasks,
    variants: Mapping[str, Model],
    datasets: Sequence[Dataset],
    models: Choices,
    out: str,
    reference: str | None = None,
) -> Json:
    """Write the results to the folder `out`, and return the contents of `metrics.json`.

    `variants` has a model for each store or setting to compare, by name. The first is the main one.
    """
    started = time.monotonic()
    kept: dict[str, list[Scored]] = {dataset.name: [] for dataset in datasets}
    if len(kept) < len(datasets) or not all(map(len, datasets)):
        raise CcdsError("each dataset needs a name of its own, and at least one pair")
    model = next(iter(variants.values()))
    plan = plan_scorers(list(variants), datasets, models)
    storeless = {d.name: storeless_scores(d, next(iter(metric_names(d)), None)) for d in datasets}
    check_names(plan, storeless, reference)

    usable: Counter[str] = Counter()
    with Results(model, out, kept) as results:
        for pieces in _rounds(datasets):
            for piece, scored in zip(pieces, _compare(tasks, variants, pieces, plan), strict=True):
                name, rows = piece.pairs.name, piece.start + np.arange(len(piece.pairs))
                scored = scored.beside(storeless[name].take(rows))
                usable[name] += count_usable(scored)
                results.add(*piece, scored)
                # Only an evaluation needs the readings, and they are large.
                kept[name].append(scored if piece.pairs.judged else scored._replace(readings=[]))

        # Without judgements there is nothing to resample, and too much text to send to a task.
        work = [(dataset, Scored.joined(kept[dataset.name])) for dataset in datasets]
        evaluate = partial(_evaluate, model, reference)
        heavy = [each for each in work if each[0].judged]
        done = iter(tasks.map("score: metrics and recast", evaluate, heavy))
        found = {d.name: next(done) if d.judged else evaluate((d, s)) for d, s in work}
        compared = {name: {"store": m.root, **m.provenance} for name, m in variants.items() if name}
        metrics = results.finish(
            {
                **({"variants": compared} if compared else {}),
                "datasets": {name: each.summary for name, each in found.items()},
                "recast": {name: each.recast for name, each in found.items() if each.recast},
            },
            [each.entries for each in found.values()],
            {name: each.illustrations for name, each in found.items()},
        )
    log.info("score: %s pairs; %.0f s", f"{sum(map(len, datasets)):,}", time.monotonic() - started)
    check_usable(usable, metrics, out)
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


def _compare(
    tasks: Tasks, variants: Mapping[str, Model], pieces: list[_Piece], plan: Plan
) -> list[Scored]:
    """Each piece's scores under every variant. A job has one model, so that workers stay warm."""
    runs = []
    for name, model in variants.items():
        shipped = {pairs.name: Shipped(plan[name][pairs.name]) for pairs, _ in pieces}
        runs.append([scored.named(name) for scored in _run(tasks, model, pieces, shipped)])
    return [reduce(Scored.beside, each) for each in zip(*runs, strict=True)]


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
    model = warm(model)
    return with_relations(model, dataset, score_dataset(model.meanings(), dataset, scorers.open()))


def _evaluate(model: Model, reference: str | None, result: tuple[Dataset, Scored]) -> _Evaluation:
    dataset, scored = result
    model = warm(model) if dataset.judged else model
    summary = summarise(dataset, scored, model.settings.score, reference)
    recast, entries = None, recast_results.SCHEMA.empty_table()
    if done := recast_dataset(model.meanings(), dataset, scored.readings):
        recast, entries = done.summary(), done.table()
    entries = entries.add_column(0, "dataset", pa.repeat(pa.scalar(dataset.name), len(entries)))
    return _Evaluation(summary, illustrate(model, dataset, scored, summary), recast, entries)
