"""The recast of every two positives, beside the products of matrices that are written out.

Our time is from the store to every score. The peer's is for its products alone, each made once.
"""

from itertools import compress

import numpy as np

from benchmarks.bench import Bench, Row, compared, require, timed
from ccds_spark import Model
from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.datasets.dataset import Dataset, read_datasets
from ccds_spark.evaluation.recast_results import MEASURES, Recast
from ccds_spark.evaluation.scored import recast_dataset, score_dataset
from ccds_spark.measures.association import Weighting
from ccds_spark.measures.inclusion import all_five
from ccds_spark.syntax.phrases.tree import spell


def dense(model: Model, words: tuple[str, ...], weighting: Weighting) -> Floats:
    """Definition 2's matrix for a verb, times that for its object."""
    size = model.settings.score.skew_features
    mask, weights = (model.weights(word, weighting)[:size].astype(float) for word in words)
    matrix = np.diag(np.pad(np.ones_like(weights), 1))
    matrix[0, 1:-1], matrix[1:-1, -1], matrix[0, -1] = weights, weights, weights @ weights
    return np.diag(np.pad(mask > 0, 1)) @ matrix


def products(matrices: Floats, draws: Ints) -> Floats:
    """The column b of each draw's conjunction, for the premises and for the hypotheses."""
    columns = np.zeros((len(matrices), len(matrices), 2, matrices.shape[-1] - 2))
    product = np.empty(matrices.shape[-2:])
    for i, j in draws:
        for side in 0, 1:
            np.matmul(matrices[i, side], matrices[j, side], out=product)
            columns[i, j, side] = product[1:-1, -1]
    return columns


def check(scores: Floats, columns: Floats, draws: Ints) -> None:
    first, second = draws.T
    size = columns.shape[-1]
    hypotheses = columns[first, second, ::-1].reshape(-1, size)
    for ours, order in zip(scores, [(first, second), (second, first)], strict=True):
        premises = columns[order].reshape(-1, size)
        kept = premises.any(axis=1) & hypotheses.any(axis=1)
        found = all_five(premises[kept], hypotheses[kept])
        same = np.array_equal(ours[:, kept], [found[name] for name in MEASURES])
        require(same and bool(np.isnan(ours[:, ~kept]).all()), "the recast's scores differ")


def _recast(model: Model, dataset: Dataset) -> Recast | None:
    words = model.meanings()
    return recast_dataset(words, dataset, score_dataset(words, dataset).readings)


def rows(bench: Bench) -> list[Row]:
    found = []
    for dataset in read_datasets(bench.datasets):
        model = Model.open(bench.model.root, {"score.recast_all_pairs": True})
        ours, recast = timed(lambda: _recast(model, dataset))  # noqa: B023
        if not recast or dataset.labels is None:
            continue
        read = compress(score_dataset(model.meanings(), dataset).readings, dataset.labels)
        phrases = {spell(p): p.words for pair in read if isinstance(pair, tuple) for p in pair}
        theirs = 0.0
        for weighting in recast.options["weightings"]:
            sides = (dense(model, phrases[p], weighting) for pair in recast.sources for p in pair)
            theirs += peer(np.array(list(sides)), recast.draws, recast.scores[weighting, "skew"])
        size, weightings = len(recast.sources), len(recast.options["weightings"])
        work = f"The recast, all {size} × {size - 1}, in {weightings} weightings"
        found.append(
            compared(work, "dense products", ours, theirs, "the same scores from both products")
        )
    require(bool(found), "no --dataset has verb-object pairs to recast")
    return found


def peer(sides: Floats, draws: Ints, scores: Floats) -> float:
    matrices = sides.reshape(-1, 2, *sides.shape[1:])
    seconds, columns = timed(lambda: products(matrices, draws))
    check(scores, columns, draws)
    return seconds
