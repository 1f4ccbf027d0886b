"""The conjunction recast (Cvetko-Vah et al., section 6).

Two positive verb-object entries, p ⊢ q and p′ ⊢ q′, give a positive entry and its reversal:

    order      positive           negative
    aligned    p ∧ p′ ⊢ q ∧ q′    q ∧ q′ ⊢ p ∧ p′    the paper's "non-comm."
    swapped    p′ ∧ p ⊢ q ∧ q′    q′ ∧ q ⊢ p ∧ p′    the paper's "comm."
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Literal, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.threads import Map, threaded
from ccds_spark.algebra import skew
from ccds_spark.algebra.skew import Triangular
from ccds_spark.composition import baselines
from ccds_spark.composition.logical import SkewLexicon
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import Cause, CcdsError, Unscorable
from ccds_spark.evaluation.recast_results import MEASURES, Recast
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.measures.association import Weighting
from ccds_spark.measures.inclusion import by_name
from ccds_spark.measures.overlap import overlap_of_rows
from ccds_spark.syntax.phrases.tree import Clause, spell

Features: TypeAlias = Weighting | Literal["nmf"]
Operation: TypeAlias = Callable[[Ints, Ints], list[Floats]]
"""From the rows of x and of y to the vectors scored for x ∧ y and, if it differs, for y ∧ x."""

_BLOCK = 96  # Pairs of sources scored at a time: few enough to stay in the processor's cache.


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
    usable, left_out = [], []
    refusals = _refusals(lexicon, positives, lexicons.values())
    for pair in dict.fromkeys(positives):
        reasons = [refusals[word] for word in _weighed(pair) if word in refusals]
        unseen = (word for phrase in pair for word in phrase.words if not lexicon.frequency(word))
        reasons += [str(Unscorable(Cause.NOT_IN_CORPUS, word=word)) for word in unseen]
        if reasons:
            left_out.append((spell(pair[0]), spell(pair[1]), reasons[0]))
        else:
            usable.append(pair)
    sources = [(spell(premise), spell(hypothesis)) for premise, hypothesis in usable]
    draws = _draw(len(sources), settings, options.all_pairs or settings.recast_all_pairs)

    # A large set has far more sources than are drawn, and only those are composed.
    drawn = np.unique(draws)
    phrases, places = [phrase for row in drawn for phrase in usable[row]], drawn.searchsorted(draws)
    scores = {}
    with threaded() as each:
        for weighting, own in lexicons.items() if phrases else ():
            matrices = skew.stack([own.compose(phrase) for phrase in phrases])
            for name, operation in _operations(matrices, options).items():
                scores[str(weighting), name] = _score(each, operation, places)
    frequencies = np.array([baselines.frequency(words, phrase)[0] for phrase in phrases])
    gain = (frequencies[1::2] - frequencies[::2])[places].mean(axis=1)
    frequency = np.stack([gain, -gain], axis=1).ravel()
    chosen = asdict(options) | {"weightings": list(options.weightings)}
    return Recast(chosen, settings, sources, left_out, draws, scores, frequency)


def _weighed(pair: tuple[Clause, Clause]) -> Iterator[str]:
    """The words that need weights. Adjectives and adverbs are constants, and may be rare."""
    for clause in pair:
        yield clause.verb
        yield from (side.noun for side in (clause.subject, clause.object) if side)


def _refusals(
    lexicon: Lexicon, pairs: Sequence[tuple[Clause, Clause]], models: Collection[SkewLexicon]
) -> dict[str, str]:
    """The words that have no weights, each with the reason."""
    found = {}
    words = {word for pair in pairs for word in _weighed(pair)}
    # A store numbers words by frequency, so in this order one read serves many.
    for word in sorted(words, key=lexicon.frequency):
        try:
            for model in models:
                model.weights(word)
        except Unscorable as error:
            found[word] = str(error)
    return found


def _skew_lexicon(words: WordMeanings, features: Features, options: RecastOptions) -> SkewLexicon:
    @cache
    def weights(word: str) -> Floats:
        if features != "nmf":
            return words.features(word, features)
        if (vector := words.vector(word)).min() < 0:
            raise Unscorable(Cause.NEGATIVE, measure="the recast")
        return vector

    verbs: dict[str, Callable[[str], Triangular]] = {
        "mask": lambda verb: skew.verb(weights(verb)),
        "ppmi-mask": lambda verb: skew.verb(words.features(verb, "ppmi")),
        "no-mask": lambda verb: skew.verb(np.ones_like(weights(verb))),
        "weighted": lambda verb: skew.weighted_verb(weights(verb)),
    }
    return SkewLexicon(weights, cache(verbs[options.verbs]))


def _operations(matrices: Triangular, options: RecastOptions) -> dict[str, Operation]:
    """The skew connective and its commutative control."""
    views: dict[str, Callable[[Triangular], Floats]] = {
        "b": lambda matrix: matrix.b,
        "a,b": Triangular.both,
        "matrix": lambda matrix: np.column_stack([matrix.a, matrix.corner, matrix.e, matrix.b]),
    }
    view = views[options.scored]
    vectors = view(matrices)
    connective = skew.meet if options.connective == "and" else skew.join
    control = np.minimum if options.connective == "and" else np.maximum

    def both_ways(first: Ints, second: Ints) -> list[Floats]:
        x, y = matrices[first], matrices[second]
        return [view(connective(x, y)), view(connective(y, x))]

    return {
        "skew": both_ways,
        "control": lambda first, second: [control(vectors[first], vectors[second])],
    }


def _draw(sources: int, settings: ScoreSettings, every: bool) -> Ints:
    """Ordered pairs of distinct sources, without repeats and in a seeded order."""
    total = sources * (sources - 1)
    size = total if every else min(settings.recast_pairs, total)
    numbers = np.random.default_rng(settings.seed).choice(total, size, replace=False)
    first, second = np.divmod(numbers, max(sources - 1, 1))
    return np.stack([first, second + (second >= first)], axis=1)


def _score(each: Map, operation: Operation, draws: Ints) -> Floats:
    """Scores by order, measure and entry. Draws (i, j) and (j, i) share their coordinations."""
    shape = (draws.max() + 1,) * 2
    unordered = np.ravel_multi_index(tuple(np.sort(draws).T), shape)
    keys, pair_of = np.unique(unordered, return_inverse=True)
    pairs = np.stack(np.unravel_index(keys, shape), axis=1)
    blocks = np.array_split(pairs, max(1, len(pairs) // _BLOCK))
    scores = np.concatenate(each(partial(_score_block, operation), blocks), axis=-1)
    way = np.repeat(draws[:, 0] > draws[:, 1], 2).astype(int)
    return np.array([scores[:, order, way, _both_sides(pair_of)] for order in (way, 1 - way)])


def _score_block(operation: Operation, pairs: Ints) -> Floats:
    """Scores by measure, the way round of the premise and of the hypothesis, and entry."""
    ways = operation(*map(_both_sides, pairs.T))
    rows = np.arange(len(ways) * 2 * len(pairs)).reshape(len(ways), -1)
    # Entry 2i is a positive and entry 2i + 1 its reversal, so neighbours swap sides.
    found = by_name(overlap_of_rows(np.concatenate(ways), rows[:, None], rows ^ 1))
    return np.broadcast_to(
        [found[name] for name in MEASURES], (len(MEASURES), 2, 2, 2 * len(pairs))
    )


def _both_sides(numbers: Ints) -> Ints:
    """Number 2i belongs to the premise of i, and 2i + 1 to its hypothesis."""
    return np.add.outer(2 * numbers, [0, 1]).ravel()
