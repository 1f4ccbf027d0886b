"""Print the figures of docs/density.md. It needs no Spark.

    python scripts/density_quality.py --store STORE --data FOLDER [--models NAME...] [--sample N]

FOLDER has the files named below. A pair with no score ranks last. `--part` keeps the quarter of
each set that was set aside while the model was designed, or the rest.
"""

import argparse
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ccds_spark import Model, PhraseModel, Scorer
from ccds_spark.algebra.pregroup import Ungrammatical, reduce
from ccds_spark.composition.reductions import reduction
from ccds_spark.composition.sentences import read_texts
from ccds_spark.datasets.dataset import Dataset, read_dataset
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.evaluation import metrics
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.relations.profiles import unit
from ccds_spark.scoring.selection import scorer
from ccds_spark.syntax.parsers import load_parser

SICK = "sentences/SICK_train.txt"
EWT = "treebank/en_ewt-ud-dev.conllu.gz"
RELPRON = "as-published/relpron.dev"
SETS = {
    "BLESS, AP": "words/bless-val.tsv",
    "LEDS, AP": "words/leds-val.tsv",
    "WBLESS, AP": "words/wbless-val.tsv",
    "HyperLex nouns, ρ": "words/hyperlex-train.txt",
    "wordnet-mixed, AUC": "phrases/wordnet-mixed.tsv",
    "MoNLI, AUC": "sentences/monli-train.tsv",
    "SICK, AUC": SICK,
}
UNIT_SUM = PhraseModel(
    "addition of unit vectors",
    lambda words, text: np.sum([unit(words.vector(word)) for word in text.words], axis=0),
    sentences=True,
)
ON_RELPRON = ("additive", UNIT_SUM, "relational", "original-relational", "lexical-function")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="*", default=["density"], metavar="MODEL[:MEASURE]")
    parser.add_argument("--part", choices=["all", "set-aside", "rest"], default="all")
    parser.add_argument("--sample", type=int, help="at most so many pairs of each set, seeded")
    parser.add_argument("--grammar", action="store_true", help="add the diagrams and RELPRON")
    options = parser.parse_args()
    model = Model.open(options.store)

    datasets = {
        title: rows(read(options.data / path), options.part, options.sample)
        for title, path in SETS.items()
    }
    print("| Model | " + " | ".join(datasets) + " |\n|---|" + "--:|" * len(datasets))
    for name in options.models:
        cells = (figure(model, scorer(*name.split(":")), *each) for each in datasets.items())
        print(f"| `{name}` | " + " | ".join(cells) + " |", flush=True)
    if options.grammar:
        sick = read(options.data / SICK)
        print(f"\nReduce to s: SICK {reducing({*sick.premises, *sick.hypotheses}):.1%}, ", end="")
        print(f"EWT with a verb {reducing(set(with_verbs(options.data / EWT))):.1%}")
        relpron = read(options.data / RELPRON)
        for chosen in (scorer(each, "cosine") for each in ON_RELPRON):
            print(f"RELPRON, {chosen.info}: {figure(model, chosen, 'MAP', relpron)}")


def read(path: Path) -> Dataset:
    if "hyperlex" in path.name:
        return read_dataset(path, rows={"POS": "N"})
    return read_dataset(path, "noun" if path.parent.name == "words" else None)


def rows(dataset: Dataset, part: str, sample: int | None) -> Dataset:
    aside = [zlib.crc32(f"{p}\t{h}".encode()) % 4 == 0 for p, h, _ in dataset.texts()]
    kept = np.flatnonzero([part == "all" or each == (part == "set-aside") for each in aside])
    return dataset.take(sorted(np.random.default_rng(0).permutation(kept)[:sample].tolist()))


def figure(model: Model, chosen: Scorer, title: str, dataset: Dataset) -> str:
    """The metric that ends the title, and the share of pairs scored if that is not nearly all."""
    [scores] = score_dataset(model.meanings(), dataset, [chosen]).scores.values()
    values = np.nan_to_num(scores.values, nan=-1e300)
    truth = dataset.ratings if title.endswith("ρ") else dataset.labels
    assert truth is not None
    if title == "MAP":
        queries = np.unique(dataset.premises, return_inverse=True)[1]
        value = metrics.mean_average_precision(values, truth.astype(bool), queries)
    elif title.endswith("ρ"):
        value = metrics.spearman(values, truth)
    else:
        metric = metrics.auc if title.endswith("AUC") else metrics.average_precision
        value = metric(values, truth)
    scored = np.isfinite(scores.values).mean()
    return f"{value:.3f}" + (f" ({scored:.0%})" if scored < 0.98 else "")


def with_verbs(treebank: Path) -> Iterator[str]:
    for sentence in gzip.decompress(treebank.read_bytes()).decode().split("\n\n"):
        if "\tVERB\t" in sentence:
            yield sentence.partition("# text = ")[2].partition("\n")[0]


def reducing(texts: set[str]) -> float:
    """The share whose types reduce to s, by a search that knows nothing of the parse."""
    count = 0
    for derivation in read_texts(texts, load_parser("fast")).values():
        try:
            count += not isinstance(derivation, Reason) and bool(
                reduce(reduction(derivation)[1].types)
            )
        except (Ungrammatical, Unscorable):
            continue
    return count / len(texts)


if __name__ == "__main__":
    main()
