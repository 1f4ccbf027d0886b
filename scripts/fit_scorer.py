"""Fit the default scorer's weights to labelled pairs, and write them into the package."""

import argparse
from pathlib import Path

from scorer.examples import read_examples
from scorer.fitting import fit

from ccds_spark import Model, relations
from ccds_spark.relations.weights import Weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    parser.add_argument("--dataset", nargs="+", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=Path(relations.__path__[0], "weights.toml"))
    options = parser.parse_args()
    examples = read_examples(Model.open(options.store), options.dataset)
    options.out.write_text(as_toml(fit(examples, examples.scorable)), encoding="utf-8")


def as_toml(weights: Weights) -> str:
    lines = ["# Written by scripts/fit_scorer.py. docs/scorer.md says which labels these saw."]
    lines += [f"{key} = {value:.4f}" for key, value in vars(weights).items() if key != "classes"]
    for word_class, gates in weights.classes.items():
        for gate, features in gates.items():
            lines += ["", f"[classes.{word_class}.{gate}]"]
            lines += [f"{name} = {weight:.4f}" for name, weight in features.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    main()
