"""Score pairs of phrases in batches. Measures share each composition and decomposition."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark._util.threads import Map, threaded
from ccds_spark.algebra.density import Density
from ccds_spark.composition.meanings import WordMeanings, require_nonzero
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import Unscorable
from ccds_spark.inference import aligned
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.scoring.measures import MEASURES
from ccds_spark.scoring.models import MODELS, PhraseModel
from ccds_spark.scoring.schedule import blocks, by_verb
from ccds_spark.scoring.selection import Scorer, scorer
from ccds_spark.syntax.phrases.tree import Clause, Coordination, Phrase, PhrasePair

BLOCK_PAIRS = 4096
"""How many pairs a vector measure takes at once."""

BLOCK_DENSITIES = 32
"""How many density matrices are held at once. At 300 dimensions each takes 2 to 4 MB."""

Meaning: TypeAlias = Floats | Density | str
"""What a phrase means, or the reason why it means nothing."""

Outcome: TypeAlias = float | aligned.Judged | str
"""A pair's score, or the reason why it has none."""


class Scores(NamedTuple):
    """An entry for each pair. A value is NaN exactly where there is a reason."""

    values: Floats
    reasons: list[str | None]
    thin: list[bool | None]  # whether the evidence is; only the default scorer can tell

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Scores":
        values = (x.score if isinstance(x, aligned.Judged) else x for x in outcomes)
        return cls(
            np.array([np.nan if isinstance(x, str) else x for x in values], dtype=np.float64),
            [x if isinstance(x, str) else None for x in outcomes],
            [x.thin if isinstance(x, aligned.Judged) else None for x in outcomes],
        )

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> "Scores":
        values, reasons, thin = zip(*parts, strict=True)
        return cls(np.concatenate(values), list(chain(*reasons)), list(chain(*thin)))

    def take(self, rows: list[int]) -> "Scores":
        reasons, thin = [self.reasons[i] for i in rows], [self.thin[i] for i in rows]
        return Scores(self.values[rows], reasons, thin)


def score_phrases(
    lexicon: Lexicon,
    pairs: Sequence[PhrasePair],
    scorers: Sequence[Scorer],
    settings: ScoreSettings,
) -> dict[Scorer, Scores]:
    """Score each (premise, hypothesis) with each scorer."""
    measures: defaultdict[str, set[str]] = defaultdict(set)
    for model, measure in (scorer(*names) for names in scorers):
        measures[model].add(measure)

    # A model and its variants agree on a pair with no transitive clause, so they share that work.
    transitive = [any(map(_is_transitive, pair)) for pair in pairs]

    def source(model: str, index: int) -> str:
        return model if transitive[index] else MODELS[model].variant_of or model

    rows: defaultdict[str, set[int]] = defaultdict(set)
    for model in list(measures):
        for index in range(len(pairs)):
            rows[source(model, index)].add(index)
        measures[MODELS[model].variant_of or model] |= measures[model]

    words = WordMeanings(lexicon, settings)
    outcomes = {
        model: _score_model(words, MODELS[model], measures[model], pairs, sorted(indices))
        for model, indices in rows.items()
    }
    return {
        chosen: Scores.of(
            [outcomes[source(chosen.model, i)][chosen.measure][i] for i in range(len(pairs))]
        )
        for chosen in scorers
    }


def _score_model(
    words: WordMeanings,
    model: PhraseModel,
    measures: set[str],
    pairs: Sequence[PhrasePair],
    rows: list[int],
) -> dict[str, dict[int, Outcome]]:
    """For each measure, the outcome of each of these rows of `pairs`."""
    if model.compose is None:
        found = list(aligned.judge(words.lexicon, [pairs[row] for row in rows]))
        return {measure: dict(zip(rows, found, strict=True)) for measure in measures}
    outcomes: dict[str, dict[int, Outcome]] = {measure: {} for measure in measures}
    capacity = BLOCK_DENSITIES if model.kind == "density" else 2 * BLOCK_PAIRS
    meanings: dict[Phrase, Meaning] = {}
    with threaded(worthwhile=model.kind == "density" and len(rows) > 2) as each:
        for positions in blocks([pairs[row] for row in rows], capacity, BLOCK_PAIRS):
            block = [rows[position] for position in positions]
            phrases = {phrase for row in block for phrase in pairs[row]}
            meanings = {phrase: meanings[phrase] for phrase in phrases & meanings.keys()}
            new = sorted(phrases - meanings.keys(), key=by_verb)
            meanings |= zip(new, each(partial(_meaning, words, model), new), strict=True)
            sides = {row: (meanings[pairs[row][0]], meanings[pairs[row][1]]) for row in block}
            for measure in measures:
                outcomes[measure] |= _compare(each, sides, model, measure, words.settings)
            del sides  # It would keep this block's meanings alive through the next.
    return outcomes


def _meaning(words: WordMeanings, model: PhraseModel, phrase: Phrase) -> Meaning:
    assert model.compose is not None
    try:
        meaning = model.compose(words, phrase)
        if isinstance(meaning, np.ndarray) and model.kind == "vector":
            require_nonzero(meaning, phrase)
        return meaning
    except Unscorable as error:
        return str(error)


def _compare(
    each: Map,
    sides: dict[int, tuple[Meaning, Meaning]],
    model: PhraseModel,
    measure: str,
    settings: ScoreSettings,
) -> dict[int, Outcome]:
    """Apply one measure to the (premise, hypothesis) meanings of some rows."""
    outcomes: dict[int, Outcome] = {}
    for row, (premise, hypothesis) in sides.items():
        if reason := _refusal(premise, measure) or _refusal(hypothesis, measure):
            outcomes[row] = reason
    if rows := [row for row in sides if row not in outcomes]:
        form = MEASURES[measure].forms[model.kind]
        if model.kind == "density":
            values = each(lambda row: form(*sides[row], settings), rows)
        else:
            premises, hypotheses = zip(*(sides[row] for row in rows), strict=True)
            values = form(np.array(premises), np.array(hypotheses), settings)
        outcomes.update(zip(rows, map(float, values), strict=True))
    return outcomes


def _refusal(meaning: Meaning, measure: str) -> str | None:
    if isinstance(meaning, str):
        return meaning
    if isinstance(meaning, Density) or MEASURES[measure].signed or meaning.min() >= 0:
        return None
    return f"{measure} needs vectors with no negative entries, which SVD does not give"


def _is_transitive(phrase: Phrase) -> bool:
    if isinstance(phrase, Coordination):
        return _is_transitive(phrase.left) or _is_transitive(phrase.right)
    return isinstance(phrase, Clause) and bool(phrase.subject and phrase.object)
