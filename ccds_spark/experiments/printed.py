"""What the papers print, from `printed.toml`. None is a cell that is garbled in our copy.

The first paper is Sadrzadeh, Kartsaklis and Balkır, "Sentence Entailment in Compositional
Distributional Semantics". The second is Cvetko-Vah, Sadrzadeh, Kartsaklis and Blundell,
"Non-Commutative Logic for Compositional Distributional Semantics".
"""

import tomllib
from dataclasses import replace
from importlib import resources
from typing import Any

from ccds_spark._util.plain import number
from ccds_spark.datasets.dataset import Dataset, read_dataset

_PRINTED = tomllib.loads(
    resources.files(__package__).joinpath("printed.toml").read_text("utf-8"),
    parse_float=lambda text: number(float(text)),
)


def rated_pairs() -> Dataset:
    """The 18 of its 35 pairs that the first paper prints, with the mean of its 16 annotators."""
    with resources.as_file(resources.files(__package__) / "rated_pairs.csv") as path:
        return replace(read_dataset(path, positive_above=4), name="the printed pairs")


def _by_words(section: str) -> dict[tuple[str, ...], Any]:
    return {tuple(key.split()): value for key, value in _PRINTED[section].items()}


def _by_table(key: str) -> dict[int, Any]:
    return {int(name): table[key] for name, table in _PRINTED["tables"].items()}


TABLES = _by_table("figures")
TABLE_PAIRS = _by_table("pairs")
RATER_AGREEMENT = _by_table("rater_agreement")
THRESHOLDS = _PRINTED["thresholds"]
TABLE_2 = _PRINTED["table_2"]
SHARES = _by_words("shares")
MATRICES = _by_words("matrices")
CASE_STUDY = tuple(_PRINTED["case_study"]["words"])
CASE_STUDY_WEIGHTS = _PRINTED["case_study"]["weights"]
RECAST = _by_words("recast")
