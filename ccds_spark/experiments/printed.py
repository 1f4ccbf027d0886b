"""What the papers print. None is a cell that is garbled in our copy of the paper.

The first paper is Sadrzadeh, Kartsaklis and Balkır, "Sentence Entailment in Compositional
Distributional Semantics". The second is Cvetko-Vah, Sadrzadeh, Kartsaklis and Blundell,
"Non-Commutative Logic for Compositional Distributional Semantics".
"""

from dataclasses import replace
from importlib import resources
from typing import TypeAlias

from ccds_spark.datasets.dataset import Dataset, read_dataset

Figures: TypeAlias = tuple[float | None, ...]


def rated_pairs() -> Dataset:
    """The 18 of its 35 pairs that the first paper prints, with the mean of its 16 annotators."""
    with resources.as_file(resources.files(__package__) / "rated_pairs.csv") as path:
        return replace(read_dataset(path), name="the printed pairs")


# The first paper's Tables 1 and 3: ρ, informedness, F1 and accuracy.
TABLES: dict[int, dict[str, Figures]] = {
    1: {
        "verb-only:r-kl": (0.24, 0.37, 0.57, 0.74),
        "relational:r-kl": (None, None, 0.74, None),
        "density-correlation:r-n": (0.42, 0.67, 0.80, 0.87),
        "density-context:r-n": (0.48, 0.60, 0.76, 0.78),
        "additive:r-kl": (None, None, 0.71, None),
        "multiplicative:r-kl": (0.41, 0.32, 0.64, 0.61),
    },
    3: {
        "verb-only:r-kl": (0.40, 0.62, 0.75, 0.83),
        "relational-copy-subject:r-kl": (0.43, 0.12, 0.33, 0.67),
        "relational-copy-object:r-kl": (0.42, 0.62, 0.75, 0.83),
        "relational:r-kl": (0.72, 0.62, 0.75, 0.83),
        "relational-copy-product:r-kl": (0.70, 0.62, 0.75, 0.83),
        "density-context-copy-subject:r-n": (0.38, 0.75, 0.86, 0.92),
        "density-context-copy-object:r-n": (0.26, 0.62, 0.75, 0.83),
        "density-context:r-n": (0.34, 0.75, 0.86, 0.92),
        "density-context-copy-product:r-n": (0.06, 0.62, 0.75, 0.83),
        "additive:r-kl": (0.68, 0.62, 0.75, 0.83),
        "multiplicative:r-kl": (0.14, 0.38, 0.57, 0.75),
    },
}
TABLE_PAIRS = {1: 23, 3: 12}
RATER_AGREEMENT = {1: 0.66, 3: 0.75}

# Its Table 2: each scorer's threshold, and then each pair's scores and decisions in that order.
THRESHOLDS = {
    "relational:r-kl": 0.12,
    "density-context:r-n": 0.17,
    "additive:r-kl": 0.13,
    "multiplicative:r-kl": 0.08,
}
TABLE_2 = {
    "arrange task": ((0.164, 0.371, 0.192, 0.142), "TTTT"),
    "recommend development": ((0.146, 0.250, 0.182, 0.084), "TTTT"),
    "notice advertises": ((0.114, 0.187, 0.100, 0.090), "FTFT"),  # there, "advertise notice"
    "confirm number": ((0.111, 0.140, 0.087, 0.084), "FFFT"),
    "recall time": ((0.070, 0.169, 0.126, 0.072), "FFFF"),
    "editor threatens": ((0.082, 0.184, 0.092, 0.080), "FTFF"),
}

# Its two words and two basis words, with the words' off-diagonal shares and, twice, their matrices.
SHARES: dict[tuple[str, ...], list[float]] = {
    ("evidence", "cigarette", "smoking", "gun"): [1.00, 0.00],
    ("car", "animal", "zebra", "crossing"): [0.91, 0.09],
    ("bird", "dancing", "night", "owl"): [0.85, 0.15],
    ("goldfish", "cat", "pet", "fish"): [0.71, 0.29],
    ("BB", "rifle", "toy", "gun"): [0.69, 0.31],
    ("chlorine", "fish", "swimming", "pool"): [0.56, 0.44],
}
MATRICES: dict[tuple[str, ...], list[list[list[int]]]] = {
    ("evidence", "cigarette", "smoking", "gun"): [[[1390, 67], [67, 468]], [[4429, 0], [0, 121]]],
    ("car", "animal", "zebra", "crossing"): [[[81, 11], [11, 332]], [[389, 1], [1, 44]]],
}

# The second paper's Figure 4: the words, and the weights of wine and of glass for empty and full.
CASE_STUDY = ("drink", "wine", "fill", "glass", "empty", "full")
CASE_STUDY_WEIGHTS = [[8.7, 10.9], [10.2, 11.0]]

# Its Figures 6 and 7: the AUC of inclusion, APinc, BAPinc, SAPinc and SBAPinc in two samples.
# Its "non-comm." rows are aligned, and its "comm." rows swapped.
RECAST: dict[tuple[str, str], tuple[Figures, Figures]] = {
    ("ppmi", "aligned"): ((0.52, 0.67, 0.60, 0.82, 0.82), (0.58, 0.64, 0.60, 0.81, 0.80)),
    ("ppmi", "swapped"): ((None,) * 5, (0.57, 0.61, 0.58, 0.79, 0.78)),
    ("ratio", "aligned"): ((0.58, 0.65, 0.61, 0.80, 0.79), (0.57, 0.63, 0.60, 0.82, 0.80)),
    ("ratio", "swapped"): ((0.56, 0.60, 0.57, 0.79, 0.77), (0.56, 0.60, 0.58, 0.80, 0.78)),
}
