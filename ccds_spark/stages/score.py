"""score: datasets to scores, metrics, the conjunction recast and a report."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial, reduce
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ccds_spark._util.display import printable
from ccds_spark._util.memory import collector_paused
from ccds_spark._util.plain import Json
from ccds_spark._util.threads import meanwhile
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
from ccds_spark.scoring.composed import ComposedScorer
from ccds_spark.scoring.interface import Scorer
from ccds_spark.scoring.selection import Choices
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import InProcess, Tasks
from ccds_spark.stages.comparisons import Plan, check_names, plan_scorers
from ccds_spark.stages.unreadable import check_usable, count_usable

MAX_TASK_PAIRS = 20_000
MIN_TASK_PAIRS = 50

ROUND_PAIRS = 100_000
"""A Spark job scores about this many pairs, and they are written out before the next starts."""

SMALL_SECONDS = 30
"""Less work than this is not worth starting Spark for. It is also the most that one task gets."""

SMALL_METRICS = 50_000
"""The metrics of a dataset with fewer scores are not worth a Spark job."""

# Rough seconds for one pair, on a laptop.
_DEFAULT_SECONDS = {"phrases": 0.0005, "sentences": 0.002}
_COMPOSED_SECONDS = {"frequency": 0.0, "vector": 0.0002, "operator": 0.001, "density": 0.004}
_OWN_SECONDS = 0.002

Runner: TypeAlias = Tasks | InProcess
_Work: TypeAlias = tuple[Dataset, Callable[[], list[Scorer]]]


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

    costs = {dataset.name: _pair_seconds(dataset, plan) for dataset in datasets}
    seconds = sum(costs[dataset.name] * len(dataset) for dataset in datasets)
    runner = tasks if tasks.chosen or seconds > SMALL_SECONDS else InProcess()

    usable: Counter[str] = Counter()
    # Beside Spark the driver only gathers millions of readings, which are no garbage.
    pause = collector_paused() if runner is tasks else nullcontext()
    with pause, Results(model, out, kept) as results:
        rounds = list(_rounds(datasets))
        for number, pieces in enumerate(rounds, 1):
            title = "score: composing and comparing"
            title += f", round {number} of {len(rounds)}" if len(rounds) > 1 else ""
            compared = _compare(runner, title, variants, pieces, plan, costs)
            for piece, scored in zip(pieces, compared, strict=True):
                name, rows = piece.pairs.name, piece.start + np.arange(len(piece.pairs))
                scored = scored.beside(storeless[name].take(rows))
                usable[name] += count_usable(scored)
                results.add(*piece, scored)
                # Only an evaluation needs the readings, and they are large.
                kept[name].append(scored if piece.pairs.judged else scored._replace(readings=[]))

        found = {
            d.name: _evaluate(runner, model, d, Scored.joined(kept.pop(d.name)), reference)
            for d in datasets
        }
        about = {name: {"store": m.root, **m.provenance} for name, m in variants.items() if name}
        metrics = results.finish(
            {
                **({"variants": about} if about else {}),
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


def _pair_seconds(dataset: Dataset, plan: Plan) -> float:
    default = _DEFAULT_SECONDS["sentences" if dataset[:1000].has_sentences else "phrases"]

    def of(scorer: Scorer) -> float:
        if isinstance(scorer, ComposedScorer):
            return _COMPOSED_SECONDS[scorer.model.kind]
        return default if scorer.role == "default" else _OWN_SECONDS

    # Any scorer needs the pair read, which is much of what the default one costs.
    return sum(max(default, sum(map(of, scorers[dataset.name]))) for scorers in plan.values())


def _compare(
    runner: Runner,
    title: str,
    variants: Mapping[str, Model],
    pieces: list[_Piece],
    plan: Plan,
    costs: Mapping[str, float],
) -> list[Scored]:
    """Each piece's scores under every variant. A job has one model, so that workers stay warm."""
    splits = [_split(pairs, costs[pairs.name], runner.parallelism) for pairs, _ in pieces]
    runs = []
    for name, model in variants.items():
        scorers = {pairs.name: runner.ship(plan[name][pairs.name]) for pairs, _ in pieces}
        work = [
            (pairs.take(rows), scorers[pairs.name])
            for (pairs, _), split in zip(pieces, splits, strict=True)
            for rows in split
        ]
        run = _score_on_executor if isinstance(runner, Tasks) else _score
        parts = iter(runner.map(title, partial(run, model), work))
        shuffled = [Scored.joined([next(parts) for _ in split]).named(name) for split in splits]
        orders = (np.argsort(np.concatenate(split)) for split in splits)
        runs.append(list(map(Scored.take, shuffled, orders)))
    return [reduce(Scored.beside, each) for each in zip(*runs, strict=True)]


def _split(dataset: Dataset, pair_seconds: float, parallelism: int) -> list[list[int]]:
    """The rows for each task. A pair and its reversal are neighbours, so they share their work."""
    pairs = list(map(sorted, zip(dataset.premises, dataset.hypotheses, strict=True)))
    rows = sorted(range(len(dataset)), key=pairs.__getitem__)
    most = min(MAX_TASK_PAIRS, SMALL_SECONDS / pair_seconds)
    waves = math.ceil(len(rows) / (parallelism * most))  # so that no core waits idle
    size = max(MIN_TASK_PAIRS, math.ceil(len(rows) / (parallelism * waves)))
    return [rows[start : start + size] for start in range(0, len(rows), size)]


_opened: dict[str, Model] = {}


def warm(model: Model) -> Model:
    """This worker's earlier copy of the model, whose caches are full."""
    key = repr((model.root, model.snapshot, model.settings))
    if key not in _opened:
        _opened.clear()
    return _opened.setdefault(key, model)


def _score_on_executor(model: Model, work: _Work) -> Scored:
    return _score(warm(model), work)


def _score(model: Model, work: _Work) -> Scored:
    dataset, scorers = work
    return with_relations(model, dataset, score_dataset(model.meanings(), dataset, scorers()))


def _evaluate(
    runner: Runner, model: Model, dataset: Dataset, scored: Scored, reference: str | None
) -> _Evaluation:
    """The driver does all but a large dataset's metrics, as the readings are too many to send."""
    if len(dataset) * len(scored.scores) < SMALL_METRICS:
        runner = InProcess()
    each = partial(runner.map, f"score: metrics of {printable(dataset.name)}")
    recasting = meanwhile(partial(_recast, model, dataset, scored))
    summary = summarise(dataset, scored, model.settings.score, reference, each)
    illustrations = illustrate(model, dataset, scored, summary)
    return _Evaluation(summary, illustrations, *recasting.result())


def _recast(model: Model, dataset: Dataset, scored: Scored) -> tuple[Json | None, pa.Table]:
    done = recast_dataset(model.meanings(), dataset, scored.readings)
    entries = done.table() if done else recast_results.SCHEMA.empty_table()
    names = pa.repeat(pa.scalar(dataset.name), len(entries))
    return done.summary() if done else None, entries.add_column(0, "dataset", names)
