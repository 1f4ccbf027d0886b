"""Print the tables of docs/scorer.md. Every figure is from weights that never saw its pairs."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scorer.examples import ASIDE, Examples, read_examples
from scorer.fitting import cross_validated, even_odds, fit, fold_weights, predict

from ccds_spark import Model
from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.datasets.dataset import read_dataset
from ccds_spark.errors import Reason
from ccds_spark.evaluation.bootstrap import interval, resample, reversal_groups
from ccds_spark.evaluation.metrics import auc, average_precision, spearman
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.relations.features import FEATURES
from ccds_spark.relations.profiles import unit
from ccds_spark.scoring.interface import Reading
from ccds_spark.scoring.selection import DEFAULT, scorer

INGREDIENTS = {
    "similarity": "topic syntax syntax_squared conjuncts",
    "direct matches": "matches match_lead",
    "low-rank smoothing": "low_rank low_rank_cosine breadth",
    "neighbours": "neighbours x_crowding y_crowding",
    "siblings": "siblings",
    "inclusion": "inclusion",
    "roles in hyponymy patterns": "as_category x_as_example y_as_example",
    "compounds and *of*": "as_head as_modifier after_of y_after_of",
    "verb patterns": "as_end as_means",
    "frequency, specificity, arguments": "frequency specificity subjects objects",
}
PATTERNS = (
    "direct matches",
    "low-rank smoothing",
    "neighbours",
    "siblings",
    "roles in hyponymy patterns",
)
SIMILARITIES = (scorer("additive", "cosine"), scorer("relational", "cosine"), DEFAULT)

Row = Iterable[object]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--dataset", nargs="+", type=Path, required=True)
    parser.add_argument("--small", help="a store of less text, to try the same weights on")
    parser.add_argument("--similarity", nargs="+", type=Path, default=[])
    parser.add_argument("--aside", action="store_true", help="also score the part set aside")
    options = parser.parse_args()
    model = Model.open(options.store)
    examples = read_examples(model, options.dataset)
    weights = fold_weights(examples)
    scores, kept = cross_validated(examples, weights), examples.folds != ASIDE

    columns = {"Cross-validated": figures(examples, scores, kept, intervals=True)}
    if options.aside:
        final = predict(examples, fit(examples, examples.apart_from(~kept)))
        columns["Set aside"] = figures(examples, final, ~kept, intervals=True)
    columns["Frequency"] = figures(examples, examples.baseline, kept)
    commoner = kept & (examples.baseline < 0)
    columns["Commoner premise"] = figures(examples, scores, commoner)
    columns["Frequency there"] = figures(examples, examples.baseline, commoner)
    if options.small:
        small = read_examples(Model.open(options.small), options.dataset)
        small = replace(small, folds=examples.folds)
        columns["Small store"] = figures(small, cross_validated(small, weights), kept)
        columns["Frequency on it"] = figures(small, small.baseline, kept)
    metrics = [_metric(examples, n).__name__ for n in range(len(examples.names))]
    sizes = np.bincount(examples.sets)
    rows = zip(examples.names, sizes, metrics, *columns.values(), strict=True)
    show(["Set", "Pairs", "Metric", *columns], rows)
    show(["Without", *examples.names], ablations(examples, scores))
    show(["Pairs", "Mean score", "True", "Verdict right"], calibration(examples, scores))
    show(
        ["Set", *(str(each.info) for each in SIMILARITIES), "profiles"],
        correlations(model, options.similarity),
    )


def figures(
    examples: Examples, scores: Floats, chosen: Bools, intervals: bool = False
) -> list[str]:
    """One for each set. A pair with no score gets the lowest, or the median in a rated set."""
    cells = []
    for number in range(len(examples.names)):
        rows = np.flatnonzero(chosen & (examples.sets == number))
        graded, metric = examples.graded(number), _metric(examples, number)
        values, targets = scores[rows], examples.targets[rows]
        filler = np.nanmedian(values) if graded else np.nanmin(values) - 1
        sample = np.nan_to_num(values, nan=float(filler)), targets if graded else targets > 0
        cells.append(f"{metric(*sample):.3f}")
        if intervals:
            groups = reversal_groups(*zip(*(examples.texts[row] for row in rows), strict=True))
            low, high = interval(resample(partial(metric, *sample), groups, 1000, 0))
            cells[-1] += f" ({low:.2f}–{high:.2f})"
    return cells


def ablations(examples: Examples, scores: Floats) -> Iterator[Row]:
    kept = examples.folds != ASIDE
    yield "nothing", *figures(examples, scores, kept)
    groups = INGREDIENTS | {"all hyponymy patterns": " ".join(INGREDIENTS[n] for n in PATTERNS)}
    for name, features in groups.items():
        assert set(features.split()) <= FEATURES.keys()
        refitted = cross_validated(examples, fold_weights(examples, features.split()))
        yield name, *figures(examples, refitted, kept)


def calibration(examples: Examples, scores: Floats) -> Iterator[Row]:
    """Over the labelled sets, with positives and negatives weighing the same in each."""
    scored = ~np.isnan(scores)
    mass, fifth = even_odds(examples, scored), np.minimum(scores // 0.2, 4)
    parts = {f"scored {n / 5:.1f} to {(n + 1) / 5:.1f}": fifth == n for n in range(5)}
    right = (scores >= 0.5) == (examples.targets > 0.5)
    for name, rows in (parts | {"thin": examples.thin, "not thin": ~examples.thin}).items():
        rows = rows & scored
        means = (np.average(x[rows], weights=mass[rows]) for x in (scores, examples.targets, right))
        yield name, *(f"{mean:.2f}" for mean in means)


def correlations(model: Model, paths: list[Path]) -> Iterator[Row]:
    for dataset in map(read_dataset, paths):
        assert dataset.ratings is not None
        found = score_dataset(model.meanings(), dataset, SIMILARITIES).scores
        cosines = np.array(
            [
                _profile_cosine(model, pair)
                for pair in score_dataset(model.meanings(), dataset).readings
            ]
        )
        columns = [*(each.values for each in found.values()), cosines]
        filled = (np.nan_to_num(values, nan=np.nanmedian(values)) for values in columns)
        yield dataset.name, *(f"{spearman(values, dataset.ratings):.2f}" for values in filled)


def show(header: list[str], rows: Iterable[Row]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def _profile_cosine(model: Model, pair: Reading) -> float:
    """The cosine of two phrases, each the sum of the vectors that the default scorer reads."""
    if isinstance(pair, Reason):
        return np.nan
    rows = [list(map(model.lexicon.profiles.find, side.words)) for side in pair]
    if None in rows[0] + rows[1]:
        return np.nan
    u, v = (unit(model.lexicon.profiles.meanings(np.array(side)).sum(axis=0)) for side in rows)
    return float(u @ v)


def _metric(examples: Examples, number: int) -> Callable[..., Any]:
    if examples.graded(number):
        return spearman
    return auc if examples.names[number].startswith("wordnet") else average_precision


if __name__ == "__main__":
    main()
