"""What a scorer said of every pair of a dataset, and how well that agrees with the judgements.

No pair is left out. One with no score ranks below all others, and its label is wrong.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.datasets.tables.values import RELATIONS
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import bootstrap, metrics, thresholds
from ccds_spark.evaluation.baselines import commonest
from ccds_spark.scoring.interface import ScorerInfo
from ccds_spark.scoring.scores import Scores

YES, NO, UNSCORED = "entailment", "non-entailment", "unscored"


def metric_names(dataset: Dataset) -> list[str]:
    """The metrics that a dataset's judgements allow. The main one is first."""
    names = ["spearman"] if dataset.ratings is not None else []
    if dataset.ranked:
        names += ["mean_average_precision"]
    elif dataset.labels is not None:
        ranking = ["auc", "average_precision"]
        names += ["accuracy", *ranking] if dataset.has_sentences else [*ranking, "accuracy"]
    if _relations_to_name(dataset):
        names += ["relation_f1"]
    if dataset.metric and dataset.metric not in names:
        choices = f"choose from {', '.join(names)}" if names else "it has no labels or ratings"
        raise CcdsError(f"{dataset.name} cannot be judged by {dataset.metric}; {choices}")
    return sorted(names, key=lambda name: name != dataset.metric)


def _relations_to_name(dataset: Dataset) -> list[str]:
    present = set(dataset.relations or ())
    return [name for name in RELATIONS if name in present and name != "unrelated"]


class Gold:
    """A dataset's judgements, as arrays."""

    def __init__(self, dataset: Dataset) -> None:
        self.ratings: Any = dataset.ratings
        self.labels: Any = dataset.labels
        self.three_way = dataset.classes is not None
        self.classes: Any = None
        if dataset.labels is not None and not dataset.ranked:
            two_way = np.where(dataset.labels, YES, NO)
            self.classes = np.array(dataset.classes) if self.three_way else two_way
        self.relations = np.array(dataset.relations or ())
        self.relations_to_name = _relations_to_name(dataset)
        # Pairs that are not independent are resampled together, and share a fold.
        if dataset.ranked:
            self.groups: Ints = np.unique(dataset.premises, return_inverse=True)[1]
        else:
            self.groups = bootstrap.reversal_groups(dataset.premises, dataset.hypotheses)


@dataclass(frozen=True)
class Predictions:
    gold: Gold
    info: ScorerInfo
    scores: Scores
    seed: int
    relations: np.ndarray | None = None  # of str, or None for a pair with no answer

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.scores.values)

    @cached_property
    def values(self) -> Floats:
        return np.where(self.scored, self.scores.values, -np.inf)

    @cached_property
    def decided_by(self) -> str:
        labels = self.scores.labels[self.scored]
        if self.gold.three_way and len(labels) and all(labels):
            return "label"
        if self.info.threshold is not None:
            return "verdict"
        return "label" if len(labels) and all(labels) else "held-out threshold"

    @cached_property
    def classes(self) -> np.ndarray | None:
        """The class that it gave each pair; none if too few have scores to hold any out."""
        gold, scored = self.gold, self.scored
        said = np.full(len(scored), UNSCORED, object)
        if self.decided_by == "label":
            labels = self.scores.labels[scored]
            said[scored] = labels if gold.three_way else np.where(labels == YES, YES, NO)
            return said
        # A plain no stands for the likeliest class that it could mean.
        no = commonest(gold.classes[~gold.labels].tolist()) or NO
        values, groups = self.values[scored], gold.groups[scored]
        if self.info.threshold is not None:
            said[scored] = np.where(values >= self.info.threshold, YES, no)
        elif scored.any():
            if not np.ptp(groups):
                return None
            gains = gold.labels[scored].astype(int) - (gold.classes[scored] == no)
            choose = thresholds.most_accurate_threshold
            yes = thresholds.held_out_decisions(values, gains, groups, self.seed, choose)
            said[scored] = np.where(yes, YES, no)
        return said

    @cached_property
    def _ranking(self) -> metrics.Ranking:
        return metrics.Ranking(self.values, self.gold.labels)

    @cached_property
    def _ranks(self) -> tuple[metrics.Ranks, metrics.Ranks]:
        return metrics.Ranks(self.values), metrics.Ranks(self.gold.ratings)

    @cached_property
    def _right(self) -> Floats:
        if self.classes is None:
            return np.full(len(self.scored), np.nan)
        return (self.classes == self.gold.classes).astype(float)

    @cached_property
    def _by_relation(self) -> dict[str, tuple[Bools, Bools]]:
        """For each relation, the pairs that were said to have it, and those that do."""
        said, true = np.asarray(self.relations), self.gold.relations
        return {name: (said == name, true == name) for name in self.gold.relations_to_name}

    def answered(self, metric: str) -> Bools:
        """The pairs that it gave an answer to, of the kind that a metric needs."""
        if metric != "relation_f1":
            return self.scored
        return np.zeros_like(self.scored) if self.relations is None else self.relations.astype(bool)

    def measure(self, metric: str, weights: Floats | Bools) -> Any:
        """A metric's value for one set of weights, or for each row of several."""
        gold = self.gold
        if metric == "relation_f1" and self.relations is not None:
            return metrics.weighted_f1(self._by_relation.values(), weights)
        if metric == "accuracy":
            return metrics.mean(self._right, weights)
        if metric == "spearman":
            return metrics.Ranks.correlation(*self._ranks, weights)
        if metric == "auc":
            return self._ranking.auc(weights)
        if metric == "average_precision":
            return self._ranking.average_precision(weights)
        if metric == "mean_average_precision":
            return metrics.mean_average_precision(self.values, gold.labels, gold.groups, weights)
        return np.full(weights.shape[:-1], np.nan)

    def f1_by_relation(self) -> dict[str, float]:
        return {name: metrics.confusion(*each).f1 for name, each in self._by_relation.items()}


def confusion_matrix(gold: np.ndarray, said: np.ndarray) -> Json:
    """For each true class, how many pairs were given each answer."""
    counts = Counter(zip(gold.tolist(), (each or UNSCORED for each in said), strict=True))
    matrix: Json = {}
    for (true, answer), count in sorted(counts.items()):
        matrix.setdefault(true, {})[str(answer)] = count
    return matrix
