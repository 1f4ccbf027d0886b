"""Scores that need no store: word overlap, the majority label, and columns of the dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Unscorable
from ccds_spark.evaluation.scored import Scored
from ccds_spark.scoring.interface import LABELS, Outcome, Score, ScorerInfo
from ccds_spark.scoring.scores import Scores

OVERLAP = ScorerInfo("overlap", "words", role="baseline")
MAJORITY = ScorerInfo("majority", "label", 0.5, "baseline")

_WORD = re.compile(r"(\w+)(?:/[A-Z]+\b)?")  # less its tag


def storeless_scores(dataset: Dataset, metric: str | None) -> Scored:
    """The dataset's own columns of scores, and the baselines that suit it and its main metric."""
    scores, relations = {}, {}
    for name, cells in dataset.scores.items():
        labelled = any(isinstance(cell, str) for cell in cells)
        info = ScorerInfo(name, "column", threshold=0.5 if labelled else None)
        scores[info] = Scores.of(map(_outcome, cells))
    sentences = dataset.judged and dataset.has_sentences
    if sentences:
        scores[OVERLAP] = Scores.of(map(word_overlap, dataset.premises, dataset.hypotheses))
    labelled = dataset.labels is not None and not dataset.ranked
    if metric in ("accuracy", "relation_f1") or (sentences and labelled):
        scores[MAJORITY] = Scores.of([_majority(dataset)] * len(dataset))
        # F1 by relation gives no credit for `unrelated`.
        if relation := commonest([r for r in dataset.relations or () if r != "unrelated"]):
            relations[MAJORITY] = np.full(len(dataset), relation, object)
    return Scored([], scores, relations)


def word_overlap(premise: str, hypothesis: str) -> float:
    """The share of the hypothesis's words that are in the premise.

    >>> word_overlap("The dog/NOUN barked.", "the dog is barking")
    0.5
    """
    known = {word.lower() for word in _WORD.findall(premise)}
    words = _WORD.findall(hypothesis)
    return sum(word.lower() in known for word in words) / max(1, len(words))


def commonest(names: Sequence[str]) -> str | None:
    return Counter(names).most_common(1)[0][0] if names else None


def _majority(dataset: Dataset) -> Outcome:
    if dataset.classes:
        return _outcome(commonest(dataset.classes))
    return float(dataset.labels is not None and 2 * dataset.labels.sum() > len(dataset))


def _outcome(cell: Any) -> Outcome:
    if isinstance(cell, str):
        return Score(float(cell in ("yes", "entailment")), label=cell if cell in LABELS else None)
    return Unscorable("the cell is blank").reason if cell is None else cell
