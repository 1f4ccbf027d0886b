"""One dataset's results, as the plain values that `metrics.json` holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Bools, Floats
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


def summarise(
    dataset: Dataset, scored: Scored, settings: ScoreSettings, reference: str | None = None
) -> Json:
    """Each scorer's coverage and metrics. A value that is undefined is None."""
    summary = _describe_dataset(dataset)
    rows = {info: _describe_scorer(info, each) for info, each in scored.scores.items()}
    if names := metric_names(dataset):
        gold, main = Gold(dataset), names[0]
        every = [
            Predictions(gold, info, each, settings.seed, scored.relations.get(info))
            for info, each in scored.scores.items()
        ]
        _assess(rows, every, names, settings, reference)
        # A kind often has one class only, and then it has an accuracy but no ranking.
        by_kind = (
            "accuracy" if "accuracy" in names and main not in ("spearman", "relation_f1") else main
        )
        summary |= {"metric": main, "kind_metric": by_kind}
        splits = _parts(dataset.splits)
        relations = dataset.relations if by_kind == "accuracy" else None
        kinds = _parts(dataset.kinds or relations)
        for each in every:
            row = rows[each.info]
            row |= _decisions(each) | _relations(each)
            if splits:
                few = len(splits) <= _SPLITS_WITH_INTERVALS
                row["by_split"] = _breakdown(each, main, splits, settings if few else None)
            if kinds:
                row["by_kind"] = _breakdown(each, by_kind, kinds)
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


def _assess(
    rows: dict[ScorerInfo, Json],
    every: Sequence[Predictions],
    names: Sequence[str],
    settings: ScoreSettings,
    reference: str | None,
) -> None:
    """Add the figures that have intervals. All see the same resamples, so tests are paired."""
    held_out = {each.info: _tune(rows[each.info], each) for each in every}
    keys = [(each.info, "metrics", name) for each in every for name in names]
    keys += [
        (info, "cross_validated", name)
        for info, decisions in held_out.items()
        if decisions is not None
        for name in DECISION_METRICS
    ]
    gold = every[0].gold

    def statistics(weights: Floats) -> Floats:
        found = [each.measure(name, weights) for each in every for name in names]
        for decisions in held_out.values():
            if decisions is not None:
                found += _decision_metrics(decisions, gold.labels, weights)
        return np.array(found)

    values = dict(zip(keys, statistics(np.ones(len(gold.groups))), strict=True))
    resampled = dict(zip(keys, _resample(statistics, gold, settings), strict=True))
    for key in keys:
        info, group, name = key
        rows[info].setdefault(group, {})[name] = _estimate(values[key], resampled[key])
    for each in every:
        rows[each.info]["scored_only"] = {
            name: number(each.measure(name, each.answered(name))) for name in names
        }

    main = {each.info: (each.info, "metrics", names[0]) for each in every}
    figures = {info: values[key] for info, key in main.items()}
    for info, other in references(figures, reference).items():
        differences = resampled[main[info]] - resampled[main[other]]
        rows[info]["against_baseline"] = {
            "reference": str(other),
            "metric": names[0],
            "pairs": len(gold.groups),
            "difference": _estimate(figures[info] - figures[other], differences),
            "p": number(bootstrap.p_value(differences)),
        }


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


def _parts(names: Sequence[str] | None) -> dict[str, Bools]:
    """The pairs of each split or kind, the largest first; nothing unless there are several."""
    counts, column = Counter(names or ()), np.array(names or (), object)
    parts = {name or "(blank)": column == name for name, _ in counts.most_common(MAX_PARTS)}
    return parts if len(parts) > 1 else {}


def _breakdown(
    found: Predictions, metric: str, parts: dict[str, Bools], settings: ScoreSettings | None = None
) -> Json:
    """A metric on each part. With `settings`, it has an interval."""

    def figure(rows: Bools) -> Json:
        resampled: Floats = np.empty(0)
        if settings and len(np.unique(found.gold.groups[rows])) >= bootstrap.MIN_GROUPS:
            resampled = _resample(lambda w: found.measure(metric, w * rows), found.gold, settings)
        coverage = {"scored": int(found.answered(metric)[rows].sum()), "total": int(rows.sum())}
        return _estimate(found.measure(metric, rows), resampled) | coverage

    return {name: figure(rows) for name, rows in parts.items()}


def _resample(statistic: Callable[[Floats], Floats], gold: Gold, settings: ScoreSettings) -> Floats:
    return bootstrap.resample(statistic, gold.groups, settings.resamples, settings.seed)


def _decision_metrics(decisions: Bools, labels: Bools, weights: Floats | None) -> list[Any]:
    outcomes = metrics.confusion(decisions, labels, weights)
    return [getattr(outcomes, name) for name in DECISION_METRICS]


def _estimate(value: float, resampled: Floats) -> Json:
    low, high = bootstrap.interval(resampled)
    return {"value": number(value), "low": number(low), "high": number(high)}
