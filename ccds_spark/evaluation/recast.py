"""The conjunction recast (Cvetko-Vah et al., section 6).

Two positive verb-object entries, p ⊢ q and p′ ⊢ q′, give a positive entry and its reversal:

    order      positive           negative
    aligned    p ∧ p′ ⊢ q ∧ q′    q ∧ q′ ⊢ p ∧ p′    the paper's "non-comm."
    swapped    p′ ∧ p ⊢ q ∧ q′    q′ ∧ q ⊢ p ∧ p′    the paper's "comm."
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from ccds_spark.algebra import skew
from ccds_spark.algebra.skew import Triangular
from ccds_spark.arrays import Floats, Ints
from ccds_spark.composition import baselines
from ccds_spark.composition.logical import SkewLexicon
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.evaluation.recast_results import MEASURES, Recast
from ccds_spark.lexicon.interface import Lexicon, Weighting
from ccds_spark.measures.inclusion import all_five
from ccds_spark.phrases.tree import Clause, spell

Features: TypeAlias = Weighting | Literal["nmf"]
Operation: TypeAlias = Callable[[Triangular, Triangular], Floats]

_BLOCK = 128  # Entries scored at a time: few enough to stay in the processor's cache.


@dataclass(frozen=True)
class RecastOptions:
    """The choices that the paper leaves open, and the variants that it leaves to future work."""

    connective: Literal["and", "or"] = "and"
    # Each is run in turn: a weighting of the most frequent basis words, or the reduced vectors.
    weightings: tuple[Features, ...] = ("ppmi", "ratio", "log-ratio")
    # A verb's diagonal: 1 where its weight is positive, 1 where its PPMI is, all 1, or its weights.
    verbs: Literal["mask", "ppmi-mask", "no-mask", "weighted"] = "mask"
    # What is scored: b, a and b end to end, or every entry that the matrix can have.
    scored: Literal["b", "a,b", "matrix"] = "b"
    # Take every ordered pair of positives, whatever `score.recast_all_pairs` says.
    all_pairs: bool = False

    def __post_init__(self) -> None:
        if self.verbs == "weighted" and self.connective == "or":
            raise CcdsError("verbs with real weights are no skew lattice, so they have no 'or'")
        if self.verbs == "ppmi-mask" and "nmf" in self.weightings:
            raise CcdsError("PPMI weighs basis words, so it cannot mask NMF features")


def recast(
    lexicon: Lexicon,
    positives: Sequence[tuple[Clause, Clause]],
    settings: ScoreSettings,
    options: RecastOptions | None = None,
) -> Recast:
    """Coordinate the positive entries with one another, and score the results."""
    options = options or RecastOptions()
    words = WordMeanings(lexicon, settings)
    lexicons = {name: _skew_lexicon(words, name, options) for name in options.weightings}
    sources, left_out, frequencies = [], [], []
    matrices: dict[str, list[Triangular]] = {name: [] for name in lexicons}
    for pair in dict.fromkeys(positives):
        spelt = spell(pair[0]), spell(pair[1])
        try:
            composed = {name: [each.compose(p) for p in pair] for name, each in lexicons.items()}
            premise, hypothesis = (baselines.frequency(words, phrase)[0] for phrase in pair)
        except Unscorable as error:
            left_out.append((*spelt, str(error)))
            continue
        sources.append(spelt)
        frequencies.append(hypothesis - premise)
        for name, both in composed.items():
            matrices[name] += both

    draws = _draw(len(sources), settings, options.all_pairs or settings.recast_all_pairs)
    scores = {
        (weighting, name): _score(skew.stack(each), draws, operation)
        for weighting, each in matrices.items()
        for name, operation in _operations(options).items()
        if len(draws)
    }
    gain = np.array(frequencies)[draws].mean(axis=1)
    frequency = np.stack([gain, -gain], axis=1).ravel()
    chosen = asdict(options) | {"weightings": list(options.weightings)}
    return Recast(chosen, settings, sources, left_out, draws, scores, frequency)


def _skew_lexicon(words: WordMeanings, features: Features, options: RecastOptions) -> SkewLexicon:
    def weights(word: str) -> Floats:
        if features != "nmf":
            return words.features(word, features)
        if (vector := words.vector(word)).min() < 0:
            raise Unscorable("the recast needs vectors with no negative entries, unlike SVD's")
        return vector

    verbs: dict[str, Callable[[str], Triangular]] = {
        "mask": lambda verb: skew.verb(weights(verb)),
        "ppmi-mask": lambda verb: skew.verb(words.features(verb, "ppmi")),
        "no-mask": lambda verb: skew.verb(np.ones_like(weights(verb))),
        "weighted": lambda verb: skew.weighted_verb(weights(verb)),
    }
    return SkewLexicon(weights, verbs[options.verbs])


def _operations(options: RecastOptions) -> dict[str, Operation]:
    """The skew connective and its commutative control, each giving the vector that is scored."""
    views: dict[str, Callable[[Triangular], Floats]] = {
        "b": lambda matrix: matrix.b,
        "a,b": Triangular.both,
        "matrix": lambda matrix: np.column_stack([matrix.a, matrix.corner, matrix.e, matrix.b]),
    }
    view = views[options.scored]
    connective = skew.meet if options.connective == "and" else skew.join
    control = np.minimum if options.connective == "and" else np.maximum
    return {
        "skew": lambda x, y: view(connective(x, y)),
        "control": lambda x, y: control(view(x), view(y)),
    }


def _draw(sources: int, settings: ScoreSettings, every: bool) -> Ints:
    """Ordered pairs of distinct sources, without repeats and in a seeded order."""
    total = sources * (sources - 1)
    size = total if every else min(settings.recast_pairs, total)
    numbers = np.random.default_rng(settings.seed).choice(total, size, replace=False)
    first, second = np.divmod(numbers, max(sources - 1, 1))
    return np.stack([first, second + (second >= first)], axis=1)


def _score(matrices: Triangular, draws: Ints, operation: Operation) -> Floats:
    """Scores by order, measure and entry. Matrix 2i is source i's premise, and 2i + 1 its other."""
    score_block = partial(_score_block, matrices, operation)
    blocks = [score_block(draws[start : start + _BLOCK]) for start in range(0, len(draws), _BLOCK)]
    return np.concatenate(blocks, axis=-1)


def _score_block(matrices: Triangular, operation: Operation, draws: Ints) -> Floats:
    # Entry 2i is draw i's positive and entry 2i + 1 its reversal, so neighbours swap sides.
    first, second = (matrices[(2 * side[:, None] + [0, 1]).ravel()] for side in draws.T)
    aligned, swapped = operation(first, second), operation(second, first)
    hypotheses = aligned[np.arange(len(aligned)) ^ 1]
    scores = _measure(aligned, hypotheses)
    # Where swapping changes no vector, as in the control, it changes no score.
    by_order = scores, scores if np.array_equal(aligned, swapped) else _measure(swapped, hypotheses)
    return np.array(by_order)


def _measure(premises: Floats, hypotheses: Floats) -> Floats:
    """A row for each measure, with NaN where either side is zero."""
    scores = np.full((len(MEASURES), len(premises)), np.nan)
    kept = premises.any(axis=1) & hypotheses.any(axis=1)
    found = all_five(premises[kept], hypotheses[kept])
    scores[:, kept] = [found[measure] for measure in MEASURES]
    return scores
