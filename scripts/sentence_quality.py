"""Print the table of results in docs/inference.md. It needs no Spark.

    python scripts/sentence_quality.py --store STORE --sets FOLDER [--wordnet FOLDER]

A quarter of each set, chosen by a checksum of its pairs, was set aside while the grammar was
written. It is reported apart. A pair with no score counts as wrong, and is ranked last.
"""

import argparse
import csv
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ccds_spark import Model
from ccds_spark._util.arrays import Floats
from ccds_spark.evaluation.metrics import auc, average_precision
from ccds_spark.scoring.scores import read_pairs, score_pairs
from ccds_spark.scoring.selection import DEFAULT


class Results(NamedTuple):
    scores: Floats
    labels: np.ndarray  # None where there is no score
    gold: np.ndarray

    @property
    def truth(self) -> np.ndarray:
        return self.gold == "entailment"


def three_way(found: Results) -> str:
    return f"{np.mean(found.labels == found.gold):.3f}"


def two_way(found: Results) -> str:
    is_right = (found.labels == "entailment") == found.truth
    return f"{np.mean(is_right & (found.scores >= 0)):.3f}"


def area(found: Results) -> str:
    return f"{auc(found.scores, found.truth):.3f}"


def precision(found: Results) -> str:
    return f"{average_precision(found.scores, found.truth):.3f}"


def of_yes(found: Results) -> str:
    is_yes = found.labels == "entailment"
    return f"{found.truth[is_yes].mean():.3f}, {is_yes[found.truth].mean():.3f}"


SETS: list[tuple[str, str, Callable[[Results], str]]] = [
    ("SICK, three-way accuracy", "SICK_*.txt", three_way),
    ("MED, accuracy", "med-*.tsv", two_way),
    ("MoNLI, accuracy", "monli-*.tsv", two_way),
    ("HANS, accuracy", "hans-*.tsv", two_way),
    ("Everyday questions, accuracy", "questions.tsv", two_way),
    ("ANT, AUC", "ant-*.tsv", area),
    ("Breaking NLI, AUC", "breaking-*.tsv", area),
    ("Levy/Holt, average precision", "levyholt-dev.tsv", precision),
    ("Its directional part, AUC", "levyholt-directional-*.tsv", area),
    ("SNLI, precision and recall of yes", "snli-*.tsv", of_yes),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--sets", required=True, type=Path)
    parser.add_argument("--wordnet", help="add the figures with this as score.knowledge")
    options = parser.parse_args()
    models = {"Text only": Model.open(options.store)}
    if options.wordnet:
        models["With WordNet"] = Model.open(options.store, {"score.knowledge": options.wordnet})

    headings = [heading for name in models for heading in (name, "Set aside")]
    print("| " + " | ".join(["Set", "Pairs", "Scored", *headings]) + " |")
    print("|---|" + "--:|" * (2 + len(headings)))
    for name, pattern, metric in SETS:
        if not (rows := [row for path in sorted(options.sets.glob(pattern)) for row in read(path)]):
            parser.error(f"{options.sets} has no pairs in {pattern}")
        aside = np.array([zlib.crc32(f"{p}\t{h}".encode()) % 4 == 0 for p, h, _ in rows])
        found = [results(model, rows) for model in models.values()]
        parts = (Results(*(x[part] for x in each)) for each in found for part in (~aside, aside))
        cells = [
            name,
            f"{len(rows):,}",
            f"{np.mean(found[0].scores >= 0):.1%}",
            *map(metric, parts),
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


def read(path: Path) -> list[tuple[str, str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    names = "premise", "hypothesis", "label"
    if path.name.startswith("SICK"):
        names = "sentence_A", "sentence_B", "entailment_judgment"
    return [(row[names[0]], row[names[1]], row[names[2]].lower()) for row in rows]


def results(model: Model, rows: list[tuple[str, str, str]]) -> Results:
    words = model.meanings()
    pairs = read_pairs(words, [(p, h, None) for p, h, _ in rows], sentences=False)
    found = score_pairs([DEFAULT], pairs, words)[DEFAULT.info]
    gold = np.array([label for _, _, label in rows])
    return Results(np.nan_to_num(found.values, nan=-1), found.labels, gold)


if __name__ == "__main__":
    main()
