"""R_N over the datasets, from the store to the scores, beside a loop with SciPy's logarithm."""

import numpy as np
from scipy.linalg import logm
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, Row, compared, fastest_threads, require, timed
from ccds_spark import Model
from ccds_spark.arrays import Floats
from ccds_spark.evaluation.datasets import read_datasets
from ccds_spark.phrases.reading import read_pair
from ccds_spark.phrases.tree import Clause, Phrase


def smoothed(model: Model, phrase: Phrase) -> Floats:
    """vᵀ n v, or for a transitive clause the sum of its two copy forms."""
    assert isinstance(phrase, Clause), "the datasets must be clauses of a verb and its nouns"
    verb = model.density(phrase.verb)
    nouns = [model.density(each.noun) for each in (phrase.subject, phrase.object) if each]
    acted = [verb.T @ noun @ verb for noun in nouns]
    matrix = acted[0] if len(nouns) == 1 else nouns[0] * acted[1] + acted[0] * nouns[1]
    share, size = model.settings.score.smoothing, len(matrix)
    return (1 - share) * matrix / np.trace(matrix) + share / size * np.eye(size)


def loop(model: Model, pairs: list[tuple[Phrase, Phrase]]) -> list[float]:
    scores = []
    for pair in pairs:
        rho, sigma = (smoothed(model, phrase) for phrase in pair)
        scores.append(1 / (1 + np.sum(rho * (logm(rho) - logm(sigma)).real)))
    return scores


def rows(bench: Bench) -> list[Row]:
    model, ours, scores, pairs = Model.open(bench.model.root), 0.0, [], []
    for dataset in read_datasets(bench.datasets):
        texts = list(zip(dataset.premises, dataset.hypotheses, strict=True))
        shape = dataset.shapes[0] if dataset.shapes else None
        seconds, found = timed(lambda: model.score_pairs(texts, "density-context", "r-n", shape))  # noqa: B023
        ours += seconds
        for row in np.flatnonzero(~np.isnan(found)):
            scores.append(found[row])
            pairs.append(read_pair(model.lexicon, *texts[row], shape))
    require(bool(pairs), "no pair of --dataset has an R_N")

    model = Model.open(model.root)
    with threadpool_limits(fastest_threads(lambda: loop(model, pairs[:10]))):
        theirs, expected = timed(lambda: loop(model, pairs))
    gap = np.abs(np.subtract(scores, expected)).max()
    require(gap < 1e-9, f"R_N differs by {gap:.0e}")
    work = f"R_N for {len(pairs):,} pairs"
    return [compared(work, "a loop with `scipy.linalg.logm`", ours, theirs, f"within {gap:.0e}")]
