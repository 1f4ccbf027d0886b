"""R_N over the datasets, from the store to the scores, beside a loop with SciPy's logarithm."""

import numpy as np
from scipy.linalg import logm
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, Row, compared, require, timed
from ccds_spark import Model
from ccds_spark._util.arrays import Floats
from ccds_spark.datasets.dataset import Dataset, read_datasets
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.scoring.selection import scorer
from ccds_spark.syntax.phrases.tree import Clause, Phrase

R_N = scorer("density-context", "r-n")
REPEATS = 3  # Our time is short enough for noise to matter, so it is a median.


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


def score(root: str, datasets: list[Dataset]) -> Floats:
    model = Model.open(root)
    found = (score_dataset(model.meanings(), d, [R_N]) for d in datasets)
    return np.concatenate([each.scores[R_N.info].values for each in found])


def rows(bench: Bench) -> list[Row]:
    model, datasets = bench.model, read_datasets(bench.datasets)
    runs = [timed(lambda: score(model.root, datasets)) for _ in range(REPEATS)]
    scores = runs[0][1]
    read = [pair for d in datasets for pair in score_dataset(model.meanings(), d).readings]
    pairs = [p for p, s in zip(read, scores, strict=True) if s >= 0 and isinstance(p, tuple)]
    require(bool(pairs), "no pair of --dataset has an R_N")
    ours = float(np.median([seconds for seconds, _ in runs])) / len(pairs)

    def beside(peer: str, step: int) -> Row:
        seconds, expected = timed(lambda: loop(Model.open(model.root), pairs[::step]))
        gap = np.abs(scores[scores >= 0][::step] - expected).max()
        require(gap < 1e-9, f"R_N differs by {gap:.0e}")
        times = 1000 * ours, 1000 * seconds / len(expected)
        check = f"{len(expected)} pairs, within {gap:.0e}"
        return compared(f"R_N over {len(pairs):,} pairs, a pair", peer, *times, check, unit="ms")

    # NumPy and SciPy each bring a BLAS, and the two fight over the cores.
    as_installed = beside("a loop with `scipy.linalg.logm`", step=5)
    with threadpool_limits(1):
        return [as_installed, beside("the same, with BLAS held to one thread", step=1)]
