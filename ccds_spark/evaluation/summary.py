"""One dataset's results, as the plain values that `metrics.json` holds."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.plain import Json, number
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.evaluation import bootstrap, metrics, thresholds
from ccds_spark.scoring.interface import ScorerInfo
from ccds_spark.scoring.scores import Scores

Metric: TypeAlias = Callable[..., Any]

RATING_SCALE = (1, 7)
POSITIVE_ABOVE = 4
"""On the first paper's scale, a mean rating above this is an entailment."""

DECISION_METRICS = ("informedness", "f1", "accuracy")
_REASONS = 5


def summarise(
    dataset: Dataset, scores: Mapping[ScorerInfo, Scores], settings: ScoreSettings
) -> Json:
    """Each scorer's coverage and metrics. A value that is undefined is None."""
    labels, ratings = dataset.labels, dataset.ratings
    summary: Json = {"pairs": len(dataset), "kind": "unlabelled"}
    if ratings is not None:
        summary["kind"] = "rated"
        if labels is None and np.array_equal(ratings, ratings.clip(*RATING_SCALE)):
            labels, summary["positive_above"] = ratings > POSITIVE_ABOVE, POSITIVE_ABOVE
    elif labels is not None:
        summary["kind"] = "labelled"
    if labels is not None:
        summary["positives"] = int(labels.sum())
    if dataset.raters is not None:
        summary["rater_agreement"] = number(metrics.rater_agreement(dataset.raters))

    rows = {scorer: _describe(scorer, each) for scorer, each in scores.items()}
    if dataset.judged:
        groups = bootstrap.reversal_groups(dataset.premises, dataset.hypotheses)
        evaluator = _Evaluator(labels, ratings, groups, settings)
        baseline = next((each for info, each in scores.items() if info.role == "baseline"), None)
        for scorer, row in rows.items():
            row |= evaluator.assess(scores[scorer].values)
            if baseline and not row["baseline"]:
                row["against_baseline"] = evaluator.compare(scores[scorer].values, baseline.values)
    return {**summary, "scorers": list(rows.values())}


def _describe(scorer: ScorerInfo, scores: Scores) -> Json:
    missing = scores.reasons[np.isnan(scores.values)]
    reasons = Counter(map(str, missing)).most_common(_REASONS)
    return {
        "model": scorer.model,
        "measure": scorer.measure,
        "default": scorer.role == "default",
        "baseline": scorer.role == "baseline",
        "coverage": {
            "scored": len(scores.values) - len(missing),
            "total": len(scores.values),
            "reasons": [{"reason": reason, "pairs": count} for reason, count in reasons],
        },
    }


@dataclass(frozen=True)
class _Evaluator:
    """Holds scores against one dataset's judgements, on the pairs that have a score."""

    labels: Bools | None
    ratings: Floats | None
    groups: Ints
    settings: ScoreSettings

    @property
    def rankings(self) -> list[tuple[str, Metric, np.ndarray]]:
        """The metrics that need no threshold, each with its truth. The main one is first."""
        every = (
            ("spearman", metrics.spearman, self.ratings),
            ("auc", metrics.auc, self.labels),
            ("average_precision", metrics.average_precision, self.labels),
        )
        return [(name, metric, truth) for name, metric, truth in every if truth is not None]

    def assess(self, values: Floats) -> Json:
        kept = ~np.isnan(values)
        scores, groups = values[kept], self.groups[kept]
        rankings = [(name, metric, truth[kept]) for name, metric, truth in self.rankings]
        labels = None if self.labels is None else self.labels[kept]
        result: Json = {}
        held_out = None
        if labels is not None and 0 < labels.sum() < len(labels):
            threshold = thresholds.best_threshold(scores, labels)
            tuned = map(number, _decision_metrics(scores >= threshold, labels, None))
            result["tuned"] = dict(zip(DECISION_METRICS, tuned, strict=True))
            result["tuned"]["threshold"] = number(threshold)
            if np.ptp(groups):
                held_out = thresholds.held_out_decisions(scores, labels, groups, self.settings.seed)

        def statistics(weights: Floats | None) -> Floats:
            found = [metric(scores, truth, weights) for _, metric, truth in rankings]
            if held_out is not None and labels is not None:
                found += _decision_metrics(held_out, labels, weights)
            return np.array(found)

        estimates = list(map(_estimate, statistics(None), self._resample(statistics, groups)))
        names = [name for name, _, _ in rankings]
        if held_out is not None:
            decisions = estimates[len(names) :]
            result["cross_validated"] = dict(zip(DECISION_METRICS, decisions, strict=True))
        return {"metrics": dict(zip(names, estimates, strict=False)), **result}

    def compare(self, values: Floats, baseline: Floats) -> Json:
        """A paired test of the main metric, on the pairs that both can score."""
        both = ~np.isnan(values) & ~np.isnan(baseline)
        name, metric, truth = self.rankings[0]
        ours, theirs, truth = values[both], baseline[both], truth[both]

        def difference(weights: Floats | None) -> Floats:
            return np.array([metric(ours, truth, weights) - metric(theirs, truth, weights)])

        [resampled] = self._resample(difference, self.groups[both])
        return {
            "metric": name,
            "pairs": int(both.sum()),
            "difference": _estimate(difference(None)[0], resampled),
            "p": number(bootstrap.p_value(resampled)),
        }

    def _resample(self, statistics: Callable[[Floats | None], Floats], groups: Ints) -> Floats:
        return bootstrap.resample(statistics, groups, self.settings.resamples, self.settings.seed)


def _decision_metrics(decisions: Bools, labels: Bools, weights: Floats | None) -> list[Any]:
    outcomes = metrics.confusion(decisions, labels, weights)
    return [getattr(outcomes, name) for name in DECISION_METRICS]


def _estimate(value: float, resampled: Floats) -> Json:
    low, high = bootstrap.interval(resampled)
    return {"value": number(value), "low": number(low), "high": number(high)}
