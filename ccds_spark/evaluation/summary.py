"""One dataset's results, as the plain values that `metrics.json` holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.plain import Json, number
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Cause, Reason
from ccds_spark.evaluation import bootstrap, metrics, thresholds
from ccds_spark.evaluation.predictions import (
    YES,
    Gold,
    Predictions,
    confusion_matrix,
    metric_names,
)
from ccds_spark.evaluation.references import references
from ccds_spark.evaluation.scored import Scored
from ccds_spark.scoring.interface import ScorerInfo
from ccds_spark.scoring.scores import Scores

DECISION_METRICS = ("informedness", "f1", "accuracy")
MAX_PARTS = 200
"""A column with more splits or kinds than this gets figures for the commonest."""

_SPLITS_WITH_INTERVALS = 10  # Each costs a bootstrap.
_REASONS = 5


class _Test(NamedTuple):
    """What every scorer of one dataset is judged by."""

    gold: Gold
    names: list[str]  # of the metrics, with the main one first
    kind_metric: str
    splits: dict[str, Ints]
    kinds: dict[str, Ints]
    settings: ScoreSettings


def summarise(
    dataset: Dataset,
    scored: Scored,
    settings: ScoreSettings,
    reference: str | None = None,
    each: Callable[..., Iterable[Any]] = map,
) -> Json:
    """Each scorer's coverage and metrics. A value that is undefined is None.

    `each` is a `map` over the scorers, which may run elsewhere.
    """
    summary = _describe_dataset(dataset)
    rows = {info: _describe_scorer(info, scores) for info, scores in scored.scores.items()}
    if names := metric_names(dataset):
        # A kind often has one class only, and then it has an accuracy but no ranking.
        by_accuracy = "accuracy" in names and names[0] not in ("spearman", "relation_f1")
        by_kind = "accuracy" if by_accuracy else names[0]
        summary |= {"metric": names[0], "kind_metric": by_kind}
        kinds = dataset.kinds or (dataset.relations if by_kind == "accuracy" else None)
        test = _Test(Gold(dataset), names, by_kind, _parts(dataset.splits), _parts(kinds), settings)
        work = [
            (info, scores, scored.relations.get(info)) for info, scores in scored.scores.items()
        ]
        main: dict[ScorerInfo, Floats] = {}
        for info, (figures, values) in zip(rows, each(partial(_assess, test), work), strict=True):
            rows[info] |= figures
            main[info] = values
        for info, other in references({i: v[0] for i, v in main.items()}, reference).items():
            differences = main[info] - main[other]
            rows[info]["against_baseline"] = {
                "reference": str(other),
                "metric": names[0],
                "pairs": len(dataset),
                "difference": _estimate(differences),
                "p": number(bootstrap.p_value(differences[1:])),
            }
    return {**summary, "scorers": list(rows.values())}


def _describe_dataset(dataset: Dataset) -> Json:
    kind = "rated" if dataset.ratings is not None else "labelled"
    summary: Json = {"pairs": len(dataset), "kind": kind if dataset.judged else "unlabelled"}
    summary |= {"read_as": dataset.read_as, "left_out": dataset.left_out}
    if dataset.labels is not None:
        summary["positives"] = int(dataset.labels.sum())
    if dataset.positive_above is not None:
        summary["positive_above"] = dataset.positive_above
    if dataset.classes is not None:
        summary["classes"] = dict(Counter(dataset.classes).most_common())
    if dataset.raters is not None:
        summary["rater_agreement"] = number(metrics.rater_agreement(dataset.raters))
    return summary


def _describe_scorer(info: ScorerInfo, scores: Scores) -> Json:
    missing = scores.reasons[np.isnan(scores.values)]
    return {
        "model": info.model,
        "measure": info.measure,
        "variant": info.variant,
        "default": info.role == "default",
        "baseline": info.role == "baseline",
        "coverage": {
            "scored": len(scores.values) - len(missing),
            "total": len(scores.values),
            "reasons": commonest_reasons(missing),
        },
    }


def commonest_reasons(reasons: Iterable[Reason]) -> list[Json]:
    """Reasons that differ only in a word or a phrase count as one, worded as the commonest is."""
    alike: dict[Any, Counter[str]] = defaultdict(Counter)
    for reason in reasons:
        detail = "text" if reason.cause is Cause.OTHER else "construction"
        alike[reason.cause, reason.details.get(detail)][str(reason)] += 1
    found = []
    for texts in sorted(alike.values(), key=Counter.total, reverse=True)[:_REASONS]:
        [(text, _)] = texts.most_common(1)
        found.append({"reason": text + ", and the like" * (len(texts) > 1), "pairs": texts.total()})
    return found


def _assess(test: _Test, work: tuple[ScorerInfo, Scores, np.ndarray | None]) -> tuple[Json, Floats]:
    """One scorer's figures; and its main metric on all pairs, and then on each resample.

    Every scorer draws the same resamples, so tests between them are paired.
    """
    info, scores, relations = work
    gold, names = test.gold, test.names
    found = Predictions(gold, info, scores, test.settings.seed, relations)
    row: Json = {}
    held_out = _tune(row, found)
    keys = [("metrics", name) for name in names]
    if held_out is not None:
        keys += [("cross_validated", name) for name in DECISION_METRICS]

    def statistics(weights: Floats) -> Floats:
        values = [found.measure(name, weights) for name in names]
        if held_out is not None:
            values += _decision_metrics(held_out, gold.labels, weights)
        return np.array(values)

    values = _with_resamples(statistics, gold, test.settings)
    for (group, name), own in zip(keys, values, strict=True):
        row.setdefault(group, {})[name] = _estimate(own)
    row["scored_only"] = {name: number(found.measure(name, found.answered(name))) for name in names}
    row |= _decisions(found) | _relations(found)
    if test.splits:
        few = len(test.splits) <= _SPLITS_WITH_INTERVALS
        row["by_split"] = _breakdown(found, names[0], test.splits, test.settings if few else None)
    if test.kinds:
        row["by_kind"] = _breakdown(found, test.kind_metric, test.kinds)
    return row, values[0]


def _tune(row: Json, found: Predictions) -> Bools | None:
    """Add the figures at the first paper's tuned threshold, and return held-out decisions."""
    gold, scored = found.gold, found.scored
    if gold.classes is None or not 0 < gold.labels[scored].sum() < scored.sum():
        return None
    scores, labels, groups = found.values[scored], gold.labels[scored], gold.groups[scored]

    def of_all(decisions: Bools) -> Bools:
        said = ~gold.labels  # A pair with no score is decided wrongly.
        said[scored] = decisions
        return said

    threshold = thresholds.best_threshold(scores, labels)
    tuned = map(number, _decision_metrics(of_all(scores >= threshold), gold.labels, None))
    row["tuned"] = dict(zip(DECISION_METRICS, tuned, strict=True))
    row["tuned"]["threshold"] = number(threshold)
    if not np.ptp(groups):
        return None
    return of_all(thresholds.held_out_decisions(scores, labels, groups, found.seed))


def _decisions(found: Predictions) -> Json:
    if found.gold.classes is None or found.classes is None:
        return {}
    outcomes = metrics.confusion(found.classes == YES, found.gold.labels)
    decisions = {
        "by": found.decided_by,
        "precision": number(outcomes.precision),
        "recall": number(outcomes.recall),
        "confusion": confusion_matrix(found.gold.classes, found.classes),
    }
    return {"decisions": decisions}


def _relations(found: Predictions) -> Json:
    if found.relations is None or not found.gold.relations_to_name:
        return {}
    relations = {
        "scored": int(found.answered("relation_f1").sum()),
        "f1": {name: number(value) for name, value in found.f1_by_relation().items()},
        "confusion": confusion_matrix(found.gold.relations, found.relations),
    }
    return {"relations": relations}


def _parts(names: Sequence[str] | None) -> dict[str, Ints]:
    """The rows of each split or kind, the largest first; nothing unless there are several."""
    rows = defaultdict(list)
    for row, name in enumerate(names or ()):
        rows[name].append(row)
    largest = sorted(rows, key=lambda name: -len(rows[name]))[:MAX_PARTS]
    return {name or "(blank)": np.array(rows[name]) for name in largest} if len(rows) > 1 else {}


def _breakdown(
    found: Predictions, metric: str, parts: dict[str, Ints], settings: ScoreSettings | None = None
) -> Json:
    """A metric on each part. With `settings`, it has an interval."""

    def figure(rows: Ints) -> Json:
        within = np.bincount(rows, minlength=len(found.scored)) > 0
        if settings and len(np.unique(found.gold.groups[rows])) >= bootstrap.MIN_GROUPS:
            values = _with_resamples(
                lambda weights: found.measure(metric, weights * within), found.gold, settings
            )
        else:
            values = np.array([found.measure(metric, within)])
        coverage = {"scored": int(found.answered(metric)[rows].sum()), "total": len(rows)}
        return _estimate(values) | coverage

    return {name: figure(rows) for name, rows in parts.items()}


def _with_resamples(statistic: bootstrap.Statistic, gold: Gold, settings: ScoreSettings) -> Floats:
    """A statistic's value on all the pairs, and then on each resample."""
    resampled = bootstrap.resample(statistic, gold.groups, settings.resamples, settings.seed)
    return np.concatenate([statistic(np.ones((1, len(gold.groups)))), resampled], axis=-1)


def _decision_metrics(decisions: Bools, labels: Bools, weights: Floats | None) -> list[Any]:
    outcomes = metrics.confusion(decisions, labels, weights)
    return [getattr(outcomes, name) for name in DECISION_METRICS]


def _estimate(values: Floats) -> Json:
    """From what `_with_resamples` gives."""
    low, high = bootstrap.interval(values[1:])
    return {"value": number(values[0]), "low": number(low), "high": number(high)}
