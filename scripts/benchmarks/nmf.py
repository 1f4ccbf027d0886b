"""NMF beside scikit-learn's, which runs with its defaults until it fits as well."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import sklearn
from sklearn.decomposition import non_negative_factorization
from sklearn.exceptions import ConvergenceWarning

from benchmarks.bench import Bench, Row, compared, require, timed
from ccds_spark._util.arrays import Floats
from ccds_spark.lexicon.reduction import nmf
from ccds_spark.stages.build import weights_to_fit

MAX_ITERATIONS = 200  # scikit-learn's own default


def rows(bench: Bench) -> list[Row]:
    lexicon, space = bench.model.lexicon, bench.model.settings.space
    _, x = weights_to_fit(lexicon.vocabulary, lexicon.counts, space)
    rank = min(space.dimensions, *x.shape)

    def error(w: Floats, h: Floats) -> float:
        residual = x - w @ h
        return float(np.sqrt(np.vecdot(residual, residual).sum() / np.vecdot(x, x).sum()))

    ours, factors = timed(lambda: nmf(x, rank, space.iterations, space.seed))
    goal = error(*factors)

    def step(w: Floats | None, h: Floats | None) -> tuple[Floats, Floats]:
        start = None if w is None else "custom"
        return non_negative_factorization(x, w, h, rank, init=start, max_iter=1, random_state=0)[:2]

    # An iteration at a time, so that it stops as soon as it can. Finding the error is not timed.
    theirs, iterations, reached = 0.0, 0, np.inf
    found: tuple[Any, Any] = None, None
    with sklearn.config_context(assume_finite=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        while reached > goal and iterations < MAX_ITERATIONS:
            seconds, found = timed(partial(step, *found))
            theirs, iterations, reached = theirs + seconds, iterations + 1, error(*found)
    require(abs(reached / goal - 1) < 0.01, f"our error is {goal:.4f}, and theirs {reached:.4f}")
    work = f"NMF, {len(x):,} × {x.shape[1]:,} to {rank}"
    agreement = f"error {goal:.4f}; theirs {reached:.4f} after {iterations} iterations"
    return [compared(work, "scikit-learn", ours, theirs, agreement)]
