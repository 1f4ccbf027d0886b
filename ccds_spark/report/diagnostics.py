"""What a report shows of a dataset beyond its metrics: curves, errors and two density matrices."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark._util.plain import Json
from ccds_spark.answers.contexts import WordContexts
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.evaluation.predictions import Gold, Predictions
from ccds_spark.evaluation.scored import Scored
from ccds_spark.inference.proofs import counterparts
from ccds_spark.model import Model
from ccds_spark.report.mistakes import mistakes
from ccds_spark.report.wording import leading
from ccds_spark.scoring.interface import Reading

CURVE_POINTS = 200
CONTEXTS = 6  # from each of the two words
_ATTEMPTS = 20  # pairs in which to look for two words with matrices


def illustrate(model: Model, dataset: Dataset, scored: Scored, summary: Json) -> Json:
    """`model` is the one that the leading scorer used."""
    if not dataset.judged:
        return {}
    info = list(scored.scores)[summary["scorers"].index(leading(summary))]
    seed, relations = model.settings.score.seed, scored.relations.get(info)
    lead = Predictions(Gold(dataset), info, scored.scores[info], seed, relations)
    ranked = np.argsort(-lead.values, kind="stable")[: lead.scored.sum()]
    curves: list[Any] = [[] for _ in scored.scores]
    if dataset.labels is not None:
        ranked = ranked[dataset.labels[ranked]]
        if not dataset.ranked:
            curves = [roc(each.values, dataset.labels) for each in scored.scores.values()]
    return {
        "curves": curves,
        "mistakes": mistakes(model, dataset, lead),
        "matrices": _example(model, (scored.readings[row] for row in ranked[:_ATTEMPTS])),
    }


def roc(scores: Floats, labels: Bools) -> list[list[float]]:
    """Points (false positive rate, true positive rate). A pair with no score comes last.

    >>> roc(np.array([3.0, 2.0, 2.0, np.nan]), np.array([True, True, False, False]))
    [[0.0, 0.0], [0.0, 0.5], [0.5, 1.0], [1.0, 1.0]]
    """
    keys = np.where(np.isnan(scores), np.inf, -scores)
    classes = [np.sort(keys[labels == label]) for label in (False, True)]
    if not all(map(len, classes)):
        return []
    cuts = np.sort(keys)
    cuts = cuts[np.linspace(0, len(cuts) - 1, CURVE_POINTS).round().astype(int)]
    cuts = np.unique([*cuts, keys[keys < np.inf].max(initial=-np.inf)])  # and the last real score
    rates = [each.searchsorted(cuts, "right") / len(each) for each in classes]
    return [[0.0, 0.0], *np.transpose(rates).tolist()]


def _example(model: Model, entailments: Iterable[Reading]) -> Json | None:
    """The first pair of words that differ in one of these entailments, and have matrices."""
    for pair in entailments:
        steps = () if isinstance(pair, Reason) else counterparts(pair)
        for x, y in reversed(steps):  # Nouns come last, and have the more telling contexts.
            try:
                if found := _matrices(model, [x, y]):
                    return found
            except Unscorable:
                continue
    return None


def _matrices(model: Model, words: list[str]) -> Json | None:
    strongest = [WordContexts(model.lexicon, word).strongest(CONTEXTS) for word in words]
    contexts = list(dict.fromkeys(found.word for each in strongest for found in each))
    if not all(strongest):
        return None
    matrices = {word: model.correlations(word, contexts) for word in words}
    return {
        "contexts": contexts,
        "words": {word: (each / each.trace()).tolist() for word, each in matrices.items()},
    }
