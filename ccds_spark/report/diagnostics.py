"""What a report shows of a dataset beyond its metrics: curves, errors and two density matrices."""

from collections.abc import Iterable

import numpy as np

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark._util.plain import Json
from ccds_spark.answers.contexts import WordContexts
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.evaluation.scored import Scored
from ccds_spark.inference.alignment import alignments
from ccds_spark.model import Model
from ccds_spark.report.overview import leading
from ccds_spark.scoring.interface import Reading

ERRORS = 10  # of each kind
CURVE_POINTS = 200
CONTEXTS = 6  # from each of the two words
_ATTEMPTS = 20  # pairs in which to look for two words with matrices


def illustrate(model: Model, dataset: Dataset, scored: Scored, summary: Json) -> Json:
    """Ratings on a scale of the user's own are divided at the middle of their range."""
    labels, ratings, middle = dataset.labels, dataset.ratings, None
    if labels is None:
        if ratings is None:
            return {}
        middle = summary.get("positive_above", float(ratings.min() + ratings.max()) / 2)
        labels = ratings > middle
    scores = list(scored.scores.values())
    values = scores[summary["scorers"].index(leading(summary))].values
    ranked = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    positives, negatives = ranked[labels[ranked]], ranked[~labels[ranked]]

    def pairs(rows: np.ndarray) -> list[tuple[str, str, float]]:
        return [(dataset.premises[i], dataset.hypotheses[i], float(values[i])) for i in rows]

    # A pair is an error only if one of the other class outranks it.
    missed = positives[values[positives] < values[negatives].max(initial=-np.inf)]
    accepted = negatives[values[negatives] > values[positives].min(initial=np.inf)]
    return {
        "positive_above": middle,
        # Where the summary has no classes it has no AUC, which a curve would illustrate.
        "curves": [roc(s.values, labels) if "positives" in summary else [] for s in scores],
        "missed": pairs(missed[::-1][:ERRORS]),
        "accepted": pairs(accepted[:ERRORS]),
        "matrices": _example(model, (scored.readings[row] for row in positives[:_ATTEMPTS])),
    }


def roc(scores: Floats, labels: Bools) -> list[list[float]]:
    """Points (false positive rate, true positive rate); none unless both classes have scores.

    >>> roc(np.array([3.0, 2.0, 2.0, np.nan]), np.array([True, True, False, False]))
    [[0.0, 0.0], [0.0, 0.5], [1.0, 1.0]]
    """
    scored = ~np.isnan(scores)
    classes = [np.sort(-scores[scored & (labels == label)]) for label in (False, True)]
    if not all(map(len, classes)):
        return []
    cuts = np.sort(-scores[scored])
    cuts = np.unique(cuts[np.linspace(0, len(cuts) - 1, CURVE_POINTS).round().astype(int)])
    rates = [each.searchsorted(cuts, "right") / len(each) for each in classes]
    return [[0.0, 0.0], *np.transpose(rates).tolist()]


def _example(model: Model, entailments: Iterable[Reading]) -> Json | None:
    """The first pair of words that differ in one of these entailments, and have matrices."""
    for pair in entailments:
        steps = () if isinstance(pair, Reason) else alignments(*pair)[0]
        for x, y in reversed(steps):  # Nouns come last, and have the more telling contexts.
            try:
                if x and (found := _matrices(model, [x, y])):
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
