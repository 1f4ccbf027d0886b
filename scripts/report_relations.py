"""Print the table of results in docs/relations.md.

    python scripts/report_relations.py --store STORE... --data FOLDER [--wordnet PATH]

FOLDER has `words/` and `phrases/`, with the public sets under the names below. A pair with no score
counts as a no, and comes last in a ranking.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np

from ccds_spark import Model
from ccds_spark._util.arrays import Floats
from ccds_spark.datasets.dataset import Dataset, read_dataset
from ccds_spark.evaluation.metrics import auc, average_precision, confusion, spearman

EVERYDAY = Path(__file__).with_name("everyday-pairs.tsv")
COGALEX = ("hypernym", "synonym", "antonym", "part-of")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", nargs="+", required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--wordnet", help="also give each store's figures with this knowledge")
    parser.add_argument("--aside", action="store_true", help="only the quarter that was set aside")
    options = parser.parse_args()
    columns = {}
    for store in options.store:
        for knowledge in dict.fromkeys(["", options.wordnet or ""]):
            model = Model.open(store, {"score.knowledge": knowledge})
            name = f"{Path(store).name}, {'with WordNet' if knowledge else 'text only'}"
            columns[name] = figures(model, options.data, options.aside)
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


def figures(model: Model, data: Path, aside: bool) -> dict[str, str]:
    def read(name: str, quarters: int = 4) -> Dataset:
        dataset = read_dataset(data / name)
        kept = (quarter(x, y) < (1 if aside else quarters) for x, y, _ in dataset.texts())
        return dataset.take(np.flatnonzero(list(kept)).tolist())

    def scores(dataset: Dataset, shape: str | None = None) -> Floats:
        pairs = zip(dataset.premises, dataset.hypotheses, strict=True)
        return np.nan_to_num(model.score_pairs(pairs, shape=shape), nan=-1)

    def yes(values: Floats) -> str:
        return f"{np.mean(values >= 0.5):.1%}"

    found = {}
    # The weights saw WordNet's pairs, apart from those in this half of AntSynNET.
    pairs = read("words/antsynnet-train.tsv", quarters=2)
    values, synonyms = scores(pairs), np.array(pairs.relations) == "synonym"
    found["AntSynNET: antonyms that get yes"] = yes(values[~synonyms])
    found["AntSynNET: synonyms that get yes"] = yes(values[synonyms])
    found["AntSynNET: AUC between the two"] = f"{auc(values, synonyms):.3f}"

    pairs = read("words/cogalex-train.tsv")
    gold = np.array(pairs.relations)
    said = np.array(model.relate_pairs(zip(pairs.premises, pairs.hypotheses, strict=True)))
    f1 = [confusion(said == label, gold == label).f1 for label in COGALEX]
    found["CogALex: parts that get yes"] = yes(scores(pairs)[gold == "part-of"])
    found["CogALex: F1"] = f"{np.average(f1, weights=[np.sum(gold == n) for n in COGALEX]):.3f}"

    for tag, name, size in ("NOUN", "nouns", 2000), ("VERB", "verbs", 500):
        words = [word for word in model.targets if word.endswith(f"/{tag}")][:size]
        drawn = np.random.default_rng(1).choice(words, (5000, 2)).tolist()
        values = model.score_pairs((x, y) for x, y in drawn if x != y)
        found[f"Random pairs of the {size:,} commonest {name} that get yes"] = yes(values)

    for name in "BLESS", "LEDS", "WBLESS":
        pairs = read(f"words/{name.lower()}-val.tsv")
        values, labels = scores(pairs), np.array(pairs.labels)
        if name == "BLESS":
            found["BLESS: hypernyms that get yes"] = yes(values[labels])
        found[f"{name}: average precision"] = f"{average_precision(values, labels):.3f}"

    rated = read("words/hyperlex-train.txt")
    for shape in "noun", "verb":
        pairs = rated.take(np.flatnonzero(np.array(rated.shapes) == shape).tolist())
        rho = spearman(scores(pairs, shape), np.array(pairs.ratings))
        found[f"HyperLex {shape}s: ρ"] = f"{rho:.3f}"

    for name in "sv.txt", "vo.txt", "svo.txt", "mixed.tsv":
        pairs = read(f"phrases/wordnet-{name}")
        values, labels = scores(pairs), np.array(pairs.labels)
        found[f"wordnet-{Path(name).stem}: AUC"] = f"{auc(values, labels):.3f}"
    found["wordnet-mixed: entailments that get yes"] = yes(values[labels])

    pairs = read_dataset(EVERYDAY)
    said, synonyms = scores(pairs) >= 0.5, np.array(pairs.relations) == "synonym"
    found["Of 50 everyday opposites, get no"] = str(np.sum(~said & ~synonyms))
    found["Of 50 everyday synonyms, get yes"] = str(np.sum(said & synonyms))
    return found


def quarter(x: str, y: str) -> int:
    """A pair and its reversal are in the same one. Quarter 0 was set aside."""
    return zlib.crc32(" ".join(sorted([x, y])).encode()) % 4


if __name__ == "__main__":
    main()
