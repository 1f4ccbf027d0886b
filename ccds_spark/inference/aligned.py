"""The default scorer: align two phrases by their grammar, and weigh the evidence for each step."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Unscorable
from ccds_spark.inference.alignment import Alignment, Step, alignments
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.relations.features import FEATURES, WordPairs
from ccds_spark.relations.weights import GATES, shipped, sigmoid
from ccds_spark.syntax.phrases.tree import PhrasePair
from ccds_spark.syntax.words import split

THRESHOLD = 0.5
"""The score from which the answer is yes."""

UNSUPPORTED = 0.05
"""The factor for a word of the hypothesis that has no counterpart in the premise. Not fitted."""

RARE = 50
FEW_MATCHES = 3
"""Evidence is thin for a word seen less often, or a noun in fewer hyponymy patterns."""

_BLOCK = 4096  # steps at a time


@dataclass(frozen=True)
class WordEvidence:
    """Why one word is taken to entail another, or not."""

    premise: str | None  # None if the premise has no word in this role
    hypothesis: str
    score: float  # of this step alone
    thin: bool
    gates: dict[str, float]  # the probability of relatedness, and of the right direction
    features: dict[str, float]  # values; `evidence.FEATURES` describes them
    contributions: dict[str, dict[str, float]]  # for each gate, each feature's share of log odds


class Comparison(NamedTuple):
    """The words that stand for a step's two, their rows, and the weights that apply to them."""

    x: str
    y: str
    rows: tuple[int, int]
    word_class: str


class Judged(NamedTuple):
    """A pair's best alignment."""

    score: float
    steps: Alignment
    thin: bool  # whether the evidence for any step is


def probabilities(lexicon: Lexicon, pairs: Sequence[PhrasePair]) -> list[float | str]:
    """Each pair's score, or the reason why it has none."""
    return [best if isinstance(best, str) else best.score for best in judge(lexicon, pairs)]


def explain(lexicon: Lexicon, pair: PhrasePair) -> tuple[WordEvidence, ...]:
    """The steps of a pair's best alignment. A word that stays the same has none."""
    [best] = judge(lexicon, [pair])
    if isinstance(best, str):
        raise Unscorable(best)
    return tuple(_explain(lexicon, step) for step in best.steps)


def compare(lexicon: Lexicon, x: str, y: str) -> Comparison:
    """Raises `Unscorable` if nothing is known of a word."""
    (x_lemma, x_tag), (y_lemma, y_tag) = split(x), split(y)
    if x_tag != y_tag and x_lemma != y_lemma:  # Hyponymy holds within a part of speech.
        nouns = _as_noun(lexicon, x), _as_noun(lexicon, y)
        if all(lexicon.taxonomy.find(noun) is not None for noun in nouns):
            x, y = nouns
    x, y = (_as_noun(lexicon, word) if word.endswith("/NOUN") else word for word in (x, y))
    tags = {split(x)[1], split(y)[1]}
    word_class = "predicate" if tags <= {"VERB", "ADJ", "ADV"} else "noun"
    return Comparison(x, y, (_row(lexicon, x), _row(lexicon, y)), word_class)


def word_pairs(lexicon: Lexicon, comparisons: Sequence[Comparison]) -> WordPairs:
    x, y = np.array([each.rows for each in comparisons]).T
    return WordPairs(lexicon.taxonomy, x, y)


def _as_noun(lexicon: Lexicon, word: str) -> str:
    """A lemma's common noun, unless that is rare and its proper noun is commoner."""
    lemma = split(word)[0]
    noun, name = f"{lemma}/NOUN", f"{lemma}/PROPN"
    seen = lexicon.frequency(noun)
    if seen < RARE and 10 * seen < lexicon.frequency(name):
        return noun if lexicon.taxonomy.find(name) is None else name
    return noun


def _row(lexicon: Lexicon, word: str) -> int:
    row = lexicon.taxonomy.find(word)
    if row is None:
        seen = lexicon.frequency(word)
        raise Unscorable(f"{word} is too rare for a profile, or is not a content word: seen {seen}")
    return row


def judge(lexicon: Lexicon, pairs: Sequence[PhrasePair]) -> Iterator[Judged | str]:
    """Each pair's best alignment with its score, or the reason why none has a score."""
    options = [alignments(*pair) for pair in pairs]
    every = [alignment for each in options for alignment in each]
    comparisons: dict[Step, Comparison] = {}
    reasons: dict[Step, str] = {}
    for x, y in dict.fromkeys(step for alignment in every for step in alignment):
        try:
            if x is not None:
                comparisons[x, y] = compare(lexicon, x, y)
        except Unscorable as error:
            reasons[x, y] = str(error)

    thin = {step for step, found in comparisons.items() if is_thin(lexicon, found)}
    scores = iter(_scores(lexicon, every, comparisons).tolist())
    for each in options:
        scored = [(next(scores), alignment) for alignment in each]
        if usable := [option for option in scored if reasons.keys().isdisjoint(option[1])]:
            score, steps = max(usable, key=lambda option: option[0])
            yield Judged(score, steps, not thin.isdisjoint(steps))
        else:
            yield next(reasons[step] for step in each[0] if step in reasons)


def _scores(lexicon: Lexicon, every: list[Alignment], known: dict[Step, Comparison]) -> Floats:
    number = {step: n for n, step in enumerate(known)}
    uses = [(n, number[step]) for n, steps in enumerate(every) for step in steps if step in number]
    owners, steps = np.array(uses, int).reshape(-1, 2).T
    relatedness, direction = _log_odds(lexicon, list(known.values()))[:, steps]
    unsupported = np.array([sum(x is None for x, _ in alignment) for alignment in every])
    scores = shipped().probability(relatedness, direction, owners, len(every))
    return scores * UNSUPPORTED**unsupported


def _log_odds(lexicon: Lexicon, comparisons: list[Comparison]) -> Floats:
    """A row for each gate."""
    odds = np.zeros((len(GATES), len(comparisons)))
    for word_class, gates in shipped().classes.items():
        chosen = [n for n, each in enumerate(comparisons) if each.word_class == word_class]
        chosen.sort(key=lambda n: comparisons[n].rows[1])  # Pairs with one y share their work.
        for start in range(0, len(chosen), _BLOCK):
            block = chosen[start : start + _BLOCK]
            values = _features(lexicon, [comparisons[n] for n in block])
            for row, gate in zip(odds, GATES, strict=True):
                row[block] = sum(weight * values[name] for name, weight in gates[gate].items())
    return odds


def _features(lexicon: Lexicon, comparisons: list[Comparison]) -> dict[str, Floats]:
    """The features that have a weight, for comparisons of one class."""
    gates = shipped().classes[comparisons[0].word_class]
    pairs = word_pairs(lexicon, comparisons)
    names = dict.fromkeys(name for gate in GATES for name in gates[gate])
    return {name: FEATURES[name].of(pairs).astype(np.float64) for name in names}


def _explain(lexicon: Lexicon, step: Step) -> WordEvidence:
    if step[0] is None:
        return WordEvidence(None, step[1], UNSUPPORTED, False, {}, {}, {})
    found = compare(lexicon, step[0], step[1])
    values = {name: float(value[0]) for name, value in _features(lexicon, [found]).items()}
    shares = {
        gate: {name: weight * values[name] for name, weight in weights.items()}
        for gate, weights in shipped().classes[found.word_class].items()
    }
    odds = np.array([[sum(shares[gate].values())] for gate in GATES])
    [score] = shipped().probability(odds[0], odds[1], np.zeros(1, int), 1)
    gates = dict(zip(GATES, sigmoid(odds[:, 0]).tolist(), strict=True))
    return WordEvidence(
        found.x, found.y, float(score), is_thin(lexicon, found), gates, values, shares
    )


def is_thin(lexicon: Lexicon, found: Comparison) -> bool:
    matches = round(math.expm1(min(lexicon.taxonomy.trait("matches")[row] for row in found.rows)))
    unmatched = found.word_class == "noun" and matches < FEW_MATCHES
    return unmatched or min(map(lexicon.frequency, (found.x, found.y))) < RARE
