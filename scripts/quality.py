"""Print the README's quality table: the default scorer beside its peers. It needs no Spark.

    python scripts/quality.py --store STORE --neural neural.json --dataset FILE[:METRIC]...

The neural peer is slow, so it meets the default scorer on a seeded sample of each set. Its answers
are kept in the file that --neural names. Only pairs that are not there need torch and transformers.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ccds_spark import Model
from ccds_spark._util.plain import Json
from ccds_spark.config import read_overrides
from ccds_spark.datasets.dataset import Dataset, read_dataset
from ccds_spark.datasets.options import METRICS
from ccds_spark.evaluation.baselines import storeless_scores
from ccds_spark.evaluation.predictions import metric_names
from ccds_spark.evaluation.scored import Scored, score_dataset, with_relations
from ccds_spark.evaluation.summary import summarise
from ccds_spark.report import wording
from ccds_spark.scoring.interface import Score, ScorerInfo
from ccds_spark.scoring.scores import Scores
from ccds_spark.scoring.selection import BASELINE, DEFAULT

NEURAL = "cross-encoder/nli-deberta-v3-small"
PEER = ScorerInfo("neural", "probability")
SAMPLE = 300
BATCH = 16
BASELINES = {"overlap": "Word overlap", "majority": "Majority label", "frequency": "Frequency"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--dataset", nargs="+", required=True, metavar="FILE[:METRIC]")
    parser.add_argument("--neural", type=Path, metavar="FILE", help="add the neural peer")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    model = Model.open(options.store, read_overrides(None, options.set)[0])
    datasets = list(map(read, options.dataset))

    headings = ["Set", "Metric", "ccds-spark", *BASELINES.values()]
    if options.neural:
        headings += ["Sample: ccds-spark", "Sample: neural"]
    print("| " + " | ".join(headings) + " |")
    print("|---|---|" + "--:|" * (len(headings) - 2))
    for dataset in datasets:
        print("| " + " | ".join(row(model, dataset, options.neural)) + " |", flush=True)
    print(
        "\nFigures cover all pairs; a percentage is the share scored, where that is not all. Bold "
        "marks the winner of a paired test at p < 0.05: ccds-spark against the best baseline, and "
        f"against `{NEURAL}` on a sample of at most {SAMPLE} pairs."
    )


def read(argument: str) -> Dataset:
    path, _, metric = argument.rpartition(":")
    return read_dataset(path, metric=metric) if metric in METRICS else read_dataset(argument)


def row(model: Model, dataset: Dataset, cache: Path | None) -> list[str]:
    metric = metric_names(dataset)[0]
    ours = score_dataset(model.meanings(), dataset, [DEFAULT, BASELINE])
    if metric == "relation_f1":
        ours = with_relations(model, dataset, ours)
    summary = summarise(
        dataset, ours.beside(storeless_scores(dataset, metric)), model.settings.score
    )
    found = cells(summary)
    line = [dataset.name, wording.heading(summary), found[DEFAULT.name]]
    line += [found.get(name, "") for name in BASELINES]
    if not cache:
        return line
    if metric == "relation_f1" or dataset.ranked:  # The peer names no relations, and is too slow.
        return [*line, "", ""]
    rows = np.sort(np.random.default_rng(0).permutation(len(dataset))[:SAMPLE])
    sample = replace(dataset.take(rows.tolist()), metric=metric)
    scores = {DEFAULT.info: ours.scores[DEFAULT.info].take(rows), PEER: neural(sample, cache)}
    found = cells(summarise(sample, Scored([], scores, {}), model.settings.score, PEER.model))
    return [*line, found[DEFAULT.name], found[PEER.model]]


def cells(summary: Json) -> dict[str, str]:
    """Each scorer's main figure, by name. The winner of the default scorer's test is in bold."""
    lead = wording.leading(summary)
    test, winner = lead.get("against_baseline"), None
    if test and test["p"] is not None and test["p"] < 0.05:
        winner = lead if test["difference"]["value"] > 0 else wording.reference_of(summary, lead)
    found = {}
    for scorer in summary["scorers"]:
        figure = wording.figure_of(scorer)
        text = wording.number(figure["value"], ".2f")
        text = f"**{text}**" if scorer is winner else text
        share = f" ({wording.percent(figure)})" if figure["scored"] < figure["total"] else ""
        found[scorer["model"]] = "" if figure["value"] is None else text + share
    return found


def neural(dataset: Dataset, cache: Path) -> Scores:
    """The peer's probability of entailment, and its likeliest label."""
    known = json.loads(cache.read_text(encoding="utf-8")) if cache.exists() else {}
    keys = [f"{untagged(p)}\t{untagged(h)}" for p, h, _ in dataset.texts()]
    if new := sorted(set(keys) - known.keys(), key=len):
        known.update(zip(new, predict([key.split("\t") for key in new]), strict=True))
        cache.write_text(json.dumps(known), encoding="utf-8")
    answers = (known[key] for key in keys)
    return Scores.of(Score(each["entailment"], label=max(each, key=each.get)) for each in answers)


def untagged(text: str) -> str:
    return re.sub(r"/[A-Z]+\b|-[nvj]$", "", " ".join(text.split()))


def predict(pairs: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    from transformers import pipeline

    classify = pipeline("text-classification", NEURAL, top_k=None, batch_size=BATCH)
    answers = classify(
        [{"text": premise, "text_pair": hypothesis} for premise, hypothesis in pairs]
    )
    return [{each["label"]: each["score"] for each in answer} for answer in answers]


if __name__ == "__main__":
    main()
