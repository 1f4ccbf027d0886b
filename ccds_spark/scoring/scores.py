"""Read some pairs, and score them. Questions and jobs all come through here."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.memory import collector_paused
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Cause, CcdsError, Reason, Unscorable
from ccds_spark.inference.proofs import Label
from ccds_spark.scoring.interface import LABELS, Outcome, Pair, Score, Scorer, ScorerInfo
from ccds_spark.syntax.phrases.bare import is_bare, is_tagged
from ccds_spark.syntax.phrases.reader import Reader
from ccds_spark.syntax.words import WordCounts

UNREAD = Reason(Cause.OTHER, {"text": "the pair was not read as phrases"})


class Scores(NamedTuple):
    """One scorer's outcomes, as columns. A value is NaN exactly where there is a reason."""

    values: Floats
    reasons: np.ndarray  # of Reason or None
    thin: np.ndarray  # of bool, or None if the scorer cannot tell
    labels: np.ndarray  # of Label, or None if the scorer gives none
    contradictions: Floats  # their probabilities, or NaN if the scorer gives none

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Scores":
        rows = np.array(list(map(_row, outcomes)), object).reshape(-1, 5)
        values, reasons, thin, labels, contradictions = rows.T.copy()
        return cls(values.astype(float), reasons, thin, labels, contradictions.astype(float))

    @classmethod
    def joined(cls, parts: Iterable["Scores"]) -> "Scores":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints) -> "Scores":
        return Scores(*(column[rows] for column in self))


@collector_paused()
def read_pairs(
    lexicon: WordCounts, texts: Iterable[tuple[str, str, str | None]], sentences: bool = True
) -> list[Pair]:
    """Read each (premise, hypothesis, shape) as phrases; running text too, if `sentences`."""
    reader, pairs = Reader(lexicon), []
    for premise, hypothesis, shape in texts:
        form: Literal["fixed", "bare", "sentence"] = "sentence"
        if is_tagged(premise) or is_tagged(hypothesis):
            form = "fixed"
        elif is_bare(premise, shape) and is_bare(hypothesis, shape):
            form = "fixed" if shape else "bare"
        try:
            is_wanted = sentences or form != "sentence"
            reading = reader.pair(premise, hypothesis, shape) if is_wanted else UNREAD
        except Unscorable as error:
            reading = error.reason
        pairs.append(Pair(premise, hypothesis, reading, form))
    return pairs


def score_pairs(
    scorers: Sequence[Scorer], pairs: Sequence[Pair], words: WordMeanings
) -> dict[ScorerInfo, Scores]:
    """Each scorer's scores, in the scorers' order. Those of one class may share their work."""
    found: dict[ScorerInfo, Scores] = {}
    for kind in dict.fromkeys(type(scorer) for scorer in scorers):
        group = [scorer for scorer in scorers if type(scorer) is kind]
        for scorer, outcomes in zip(group, kind.score_together(group, pairs, words), strict=True):
            found[scorer.info] = checked(scorer, outcomes, len(pairs))
    return {scorer.info: found[scorer.info] for scorer in scorers}


def checked(scorer: Scorer, outcomes: Iterable[Outcome], size: int) -> Scores:
    scores = Scores.of(outcomes)
    if len(scores.values) != size:
        raise CcdsError(f"{scorer.info} gave {len(scores.values)} scores for {size} pairs")
    return scores


def _row(outcome: Outcome) -> tuple[float, Reason | None, bool | None, Label | None, float | None]:
    if isinstance(outcome, Reason):
        return math.nan, outcome, None, None, None
    score: tuple[Any, ...] = outcome if isinstance(outcome, Score) else (outcome, None, None, None)
    value, thin, label, contradiction = score[:4]
    if not isinstance(value, float | None) and (isinstance(value, str) or np.ndim(value)):
        raise CcdsError(f"a score must be one number, not {value!r:.60}")
    if label is not None and label not in LABELS:
        raise CcdsError(f"a label must be one of {', '.join(LABELS)}, not {label!r:.60}")
    if value is None or not math.isfinite(value):
        return math.nan, Reason(Cause.NO_NUMBER), None, None, None
    return value, None, thin, label, contradiction
