"""Scorers that compose a meaning for each phrase, and compare the two with a measure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self, TypeAlias, cast, get_args

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark._util.threads import Map, one_blas_thread, threaded
from ccds_spark.algebra.density import Density
from ccds_spark.algebra.operators import Operator
from ccds_spark.composition.derivations import Derivation, Text, TextPair
from ccds_spark.composition.meanings import WordMeanings, require_nonzero
from ccds_spark.composition.sentences import is_tagged_relative, read_texts
from ccds_spark.errors import Cause, CcdsError, Reason, Unscorable
from ccds_spark.scoring.interface import Outcome, Pair, Scorer, in_halves
from ccds_spark.scoring.schedule import blocks, by_verb, verbs_apart, walk
from ccds_spark.syntax.phrases.tree import Clause, Coordination

BLOCK_PAIRS = 4096
"""How many pairs a vector measure takes at once."""

BLOCK_DENSITIES = 32
"""How many density matrices are held at once. At 300 dimensions each takes 2 to 4 MB."""

BLOCK_OPERATORS = 256
"""The same for operators, which take 74 KB a word."""

Kind: TypeAlias = Literal["frequency", "vector", "density", "operator"]
Meaning: TypeAlias = Floats | Density | Operator


@dataclass(frozen=True, eq=False)
class Measure:
    """Takes a premise's meaning and a hypothesis's to a score. Higher means *entails*.

    Args:
        name: What it is called in a report.
        function: Takes two vectors, or two `Density` objects, whose `matrix` has trace 1.
        kinds: The kinds of meaning that it accepts: "vector", "density" or both.
        description: What it computes, in a line.
        signed: Whether a vector may have negative entries.
        batch: Whether `function` takes many vectors at once, with a row for each pair.
        setting: A `score.*` key, whose value is passed to `function` after the meanings.

    >>> covered = Measure("covered", lambda u, v: np.minimum(u, v).sum() / u.sum())
    """

    name: str
    function: Callable[..., Any]
    kinds: tuple[Kind, ...] = ("vector",)
    description: str = ""
    signed: bool = True
    batch: bool = False
    setting: str | None = None

    def __post_init__(self) -> None:
        if not self.kinds or not set(self.kinds) <= set(get_args(Kind)):
            raise CcdsError(f'{self.name}: kinds must be a tuple of "vector", "density" or both')


@dataclass(frozen=True, eq=False)
class PhraseModel:
    """Takes a phrase to a meaning.

    Args:
        name: What it is called in a report.
        compose: Takes `WordMeanings` and a phrase, and returns a vector or a positive matrix. It
            raises `Unscorable`, with the reason, if it has none to give.
        measures: Its usual measures, by name or as objects. The first is its default.
        kind: What `compose` returns: "vector" or "density".
        description: What a phrase means under it, in a line.
        variant_of: A model that differs from it only on transitive clauses, and can share work.
        sentences: Whether `compose` also takes the `Derivation` of a text that is no phrase.

    >>> last = PhraseModel("last-word", lambda words, phrase: words.vector(phrase.words[-1]))
    """

    name: str
    compose: Callable[[WordMeanings, Any], Meaning]
    measures: tuple[str | Measure, ...] = ("cosine",)
    kind: Kind = "vector"
    description: str = ""
    variant_of: "PhraseModel | None" = None
    sentences: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise CcdsError(f'{self.name}: kind must be "vector" or "density", not {self.kind!r}')
        if isinstance(self.measures, str | Measure) or not self.measures:
            raise CcdsError(f'{self.name}: measures must be a tuple, such as ("cosine",)')


@dataclass
class ComposedScorer(Scorer):
    """A model with a measure. Measures of one model share each composition and decomposition."""

    model: PhraseModel
    compare: Measure

    def __post_init__(self) -> None:
        self.name, self.measure = self.model.name, self.compare.name

    def score(self, pairs: Sequence[Pair], words: WordMeanings) -> Iterable[Outcome]:
        return self.score_together([self], pairs, words)[0]

    @classmethod
    def score_together(
        cls, scorers: Sequence[Self], pairs: Sequence[Pair], words: WordMeanings
    ) -> list[list[Outcome]]:
        found: dict[int, list[Outcome]] = {}
        for sentences in {scorer.model.sentences for scorer in scorers}:
            group = [scorer for scorer in scorers if scorer.model.sentences == sentences]
            readings = _derived(pairs, words) if sentences else [pair.reading for pair in pairs]
            found |= zip(map(id, group), _score_readings(group, readings, words), strict=True)
        return [found[id(scorer)] for scorer in scorers]


def _derived(pairs: Sequence[Pair], words: WordMeanings) -> list[TextPair | Reason]:
    """Each pair's phrases or, if it is beyond them, its derivations."""
    rows = [row for row, pair in enumerate(pairs) if _is_beyond_phrases(pair)]
    texts = {text for row in rows for text in (pairs[row].premise, pairs[row].hypothesis)}
    derived = read_texts(texts, words.parse) if texts else {}
    readings: list[TextPair | Reason] = [pair.reading for pair in pairs]
    for row in rows:
        premise, hypothesis = derived[pairs[row].premise], derived[pairs[row].hypothesis]
        if not isinstance(premise, Reason) and not isinstance(hypothesis, Reason):
            readings[row] = premise, hypothesis
        elif pairs[row].form == "sentence":
            readings[row] = premise if isinstance(premise, Reason) else cast(Reason, hypothesis)
    return readings


def _is_beyond_phrases(pair: Pair) -> bool:
    if not isinstance(pair.reading, Reason):
        return False
    if pair.form == "fixed":  # Its tags or its shape must be kept to.
        return any(map(is_tagged_relative, (pair.premise, pair.hypothesis)))
    return pair.form == "sentence" or pair.reading.cause in (Cause.UNSUPPORTED, Cause.UNREADABLE)


def _score_readings(
    scorers: Sequence[ComposedScorer], readings: Sequence[TextPair | Reason], words: WordMeanings
) -> Iterator[list[Outcome]]:
    read = {row: each for row, each in enumerate(readings) if not isinstance(each, Reason)}
    transitive = {row: each for row, each in read.items() if any(map(_is_transitive, each))}
    others = {row: each for row, each in read.items() if row not in transitive}

    # A variant composes only the transitive pairs, and leaves the others to its main model.
    rows: dict[PhraseModel, dict[int, TextPair]] = defaultdict(dict)
    measures: dict[PhraseModel, set[Measure]] = defaultdict(set)
    for scorer in scorers:
        for model, share in (scorer.model, transitive), (_main(scorer.model), others):
            rows[model] |= share
            measures[model].add(scorer.compare)
    found = {model: _score(words, model, measures[model], rows[model]) for model in rows}

    unread = {row: each for row, each in enumerate(readings) if isinstance(each, Reason)}
    for scorer in scorers:
        shared = found[_main(scorer.model)][scorer.compare]
        outcomes = unread | shared | found[scorer.model][scorer.compare]
        yield [outcomes[row] for row in range(len(readings))]


def _main(model: PhraseModel) -> PhraseModel:
    return model.variant_of or model


def _score(
    words: WordMeanings, model: PhraseModel, measures: set[Measure], pairs: dict[int, TextPair]
) -> dict[Measure, dict[int, Outcome]]:
    """For each measure, the outcome of each row of `pairs`."""
    outcomes: dict[Measure, dict[int, Outcome]] = {measure: {} for measure in measures}
    capacity = {"density": BLOCK_DENSITIES, "operator": BLOCK_OPERATORS}.get(
        model.kind, 2 * BLOCK_PAIRS
    )
    meanings: dict[Text, Meaning | Reason] = {}
    order = pairs if model.kind == "frequency" else walk(pairs)  # It costs less than the walk.
    is_costly = model.kind == "density" and len(pairs) > 2
    with threaded(worthwhile=is_costly) as each, one_blas_thread():
        for block in blocks(pairs, order, capacity, BLOCK_PAIRS):
            phrases = {phrase for row in block for phrase in pairs[row]}
            meanings = {phrase: meanings[phrase] for phrase in phrases & meanings.keys()}
            new = sorted(phrases - meanings.keys(), key=by_verb)
            new = verbs_apart(new) if model.kind == "density" else new
            meanings |= zip(new, each(partial(_meaning, words, model), new), strict=True)
            sides = {row: (meanings[pairs[row][0]], meanings[pairs[row][1]]) for row in block}
            for measure in measures:
                outcomes[measure] |= _compare(each, words, model, measure, sides)
            del sides  # It would keep this block's meanings alive through the next.
    return outcomes


def _meaning(words: WordMeanings, model: PhraseModel, phrase: Text) -> Meaning | Reason:
    try:
        meaning = model.compose(words, phrase)
        if isinstance(meaning, Density | Operator):
            return meaning
        meaning = np.asarray(meaning)
        if model.kind != "frequency":  # A word that was seen once has a log frequency of zero.
            require_nonzero(meaning, phrase)
        return Density(meaning) if model.kind == "density" else meaning
    except Unscorable as error:
        return error.reason


def _compare(
    each: Map, words: WordMeanings, model: PhraseModel, measure: Measure, sides: dict[int, Any]
) -> dict[int, Outcome]:
    """Apply one measure to the (premise, hypothesis) meanings of some rows."""
    setting = [getattr(words.settings, measure.setting)] if measure.setting else []

    def compare(row: int) -> Outcome:
        try:
            return measure.function(*sides[row], *setting)
        except Unscorable as error:
            return error.reason

    def compare_batch(rows: Sequence[int]) -> Iterable[Outcome]:
        premises, hypotheses = zip(*(sides[row] for row in rows), strict=True)
        return measure.function(np.array(premises), np.array(hypotheses), *setting)

    outcomes: dict[int, Outcome] = {}
    for row, (premise, hypothesis) in sides.items():
        if reason := _refusal(premise, measure) or _refusal(hypothesis, measure):
            outcomes[row] = reason
    rows = [row for row in sides if row not in outcomes]
    if rows and measure.batch and model.kind != "density":
        values = in_halves(compare_batch, rows)
    else:
        values = each(compare, rows)
    return outcomes | dict(zip(rows, values, strict=True))


def _refusal(meaning: Meaning | Reason, measure: Measure) -> Reason | None:
    if isinstance(meaning, Reason):
        return meaning
    if isinstance(meaning, Density | Operator) or measure.signed or meaning.min() >= 0:
        return None
    return Reason(Cause.NEGATIVE, {"measure": measure.name})


def _is_transitive(phrase: Text) -> bool:
    if isinstance(phrase, Derivation):
        return True  # It may be, and that is all that a variant needs to know.
    if isinstance(phrase, Coordination):
        return _is_transitive(phrase.left) or _is_transitive(phrase.right)
    return isinstance(phrase, Clause) and bool(phrase.subject and phrase.object)
