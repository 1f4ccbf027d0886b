"""Score a pair of words: weigh each feature, and sum the results into log odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.relations.features import FEATURES, WordPairs
from ccds_spark.relations.profiles import Profiles
from ccds_spark.relations.weights import GATES, shipped, sigmoid
from ccds_spark.syntax.words import split

RARE = 50
FEW_MATCHES = 3
"""Evidence is thin for a word seen less often, or a noun in fewer hyponymy patterns."""

_BLOCK = 4096  # pairs at a time


@dataclass(frozen=True)
class WordEvidence:
    """Why one word is taken to entail another, or not."""

    premise: str | None  # None if the premise has no word in this role
    hypothesis: str
    score: float  # of this step alone
    thin: bool
    gates: dict[str, float]  # the probability of relatedness, and of the right direction
    features: dict[str, float]  # values; `features.FEATURES` describes them
    contributions: dict[str, dict[str, float]]  # for each gate, each feature's share of log odds


class Comparison(NamedTuple):
    """The words that stand for two others, their rows, and the weights that apply to them."""

    x: str
    y: str
    rows: tuple[int, int]
    word_class: str
    thin: bool


def compare(profiles: Profiles, x: str, y: str) -> Comparison:
    """Raises `Unscorable` if nothing is known of a word."""
    (x_lemma, x_tag), (y_lemma, y_tag) = split(x), split(y)
    if x_tag != y_tag and x_lemma != y_lemma:  # Hyponymy holds within a part of speech.
        nouns = _as_noun(profiles, x), _as_noun(profiles, y)
        if all(profiles.find(noun) is not None for noun in nouns):
            x, y = nouns
    x, y = (_as_noun(profiles, word) if word.endswith("/NOUN") else word for word in (x, y))
    tags = {split(x)[1], split(y)[1]}
    word_class = "predicate" if tags <= {"VERB", "ADJ", "ADV"} else "noun"
    rows = _row(profiles, x), _row(profiles, y)
    matches = round(math.expm1(min(profiles.trait("matches")[row] for row in rows)))
    unmatched = word_class == "noun" and matches < FEW_MATCHES
    rare = min(map(profiles.frequency, (x, y))) < RARE
    return Comparison(x, y, rows, word_class, unmatched or rare)


def log_odds(profiles: Profiles, comparisons: Sequence[Comparison]) -> Floats:
    """A row for each gate, and a column for each comparison."""
    odds = np.zeros((len(GATES), len(comparisons)))
    for word_class in shipped().classes:
        chosen = [n for n, each in enumerate(comparisons) if each.word_class == word_class]
        chosen.sort(key=lambda n: comparisons[n].rows[1])  # Pairs with one y share their work.
        for start in range(0, len(chosen), _BLOCK):
            block = chosen[start : start + _BLOCK]
            values = _features(profiles, [comparisons[n] for n in block])
            odds[:, block] = shipped().log_odds(word_class, values)
    return odds


def explain(profiles: Profiles, found: Comparison) -> WordEvidence:
    columns = _features(profiles, [found])
    odds = shipped().log_odds(found.word_class, columns)
    [score] = shipped().probability(odds[0], odds[1], np.zeros(1, int), 1)
    gates = dict(zip(GATES, sigmoid(odds[:, 0]).tolist(), strict=True))
    values = {name: float(column[0]) for name, column in columns.items()}
    shares = shipped().contributions(found.word_class, values)
    return WordEvidence(found.x, found.y, float(score), found.thin, gates, values, shares)


def _features(profiles: Profiles, comparisons: list[Comparison]) -> dict[str, Floats]:
    """The features that have a weight, for comparisons of one class."""
    gates = shipped().classes[comparisons[0].word_class]
    pairs = WordPairs(profiles, *np.array([each.rows for each in comparisons]).T)
    names = dict.fromkeys(name for gate in GATES for name in gates[gate])
    return {name: FEATURES[name].of(pairs).astype(np.float64) for name in names}


def _as_noun(profiles: Profiles, word: str) -> str:
    """A lemma's common noun, unless that is rare and its proper noun is commoner."""
    lemma = split(word)[0]
    noun, name = f"{lemma}/NOUN", f"{lemma}/PROPN"
    seen = profiles.frequency(noun)
    if seen < RARE and 10 * seen < profiles.frequency(name):
        return noun if profiles.find(name) is None else name
    return noun


def _row(profiles: Profiles, word: str) -> int:
    row = profiles.find(word)
    if row is None:
        raise Unscorable(Cause.NO_PROFILE, word=word, seen=profiles.frequency(word))
    return row
