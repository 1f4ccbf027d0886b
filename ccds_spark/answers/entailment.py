"""The answer to one question: does this phrase entail that one?"""

from dataclasses import dataclass

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.shown import Shown
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.relations.evidence import WordEvidence
from ccds_spark.scoring.interface import Pair, Scorer
from ccds_spark.scoring.scores import score_pairs
from ccds_spark.syntax.phrases.tree import spell

_VERDICTS = {True: ["yes"], False: ["no"], None: []}


@dataclass(frozen=True, repr=False)
class Entailment(Shown):
    """How far a premise entails a hypothesis. Both are given as they were read."""

    premise: str
    hypothesis: str
    score: float
    model: str
    measure: str
    reverse_score: float | None = None  # of the hypothesis entailing the premise, if it has one
    # The rest come from the scorers that can give them, such as the default.
    verdict: bool | None = None  # yes or no
    reverse_verdict: bool | None = None
    thin: bool | None = None  # whether the corpus says little about a word that decides it
    evidence: tuple[WordEvidence, ...] = ()  # for each word that changes

    def grids(self) -> list[Grid]:
        directions = (
            (self.verdict, self.score, f"{self.premise} => {self.hypothesis}"),
            (self.reverse_verdict, self.reverse_score, f"{self.hypothesis} => {self.premise}"),
        )
        rows = [
            Row([*_VERDICTS[verdict], f"{score:.3f}", text])
            for verdict, score, text in directions
            if score is not None
        ]
        caption = f"{self.model} ({self.measure})"
        if thin := [f"{each.premise} => {each.hypothesis}" for each in self.evidence if each.thin]:
            caption += f"; the evidence is thin for {' and '.join(thin)}"
        return [Grid(caption, [], rows)]


def answer(scorer: Scorer, pair: Pair, reverse: Pair, words: WordMeanings) -> Entailment:
    """Score a pair both ways. Raises `Unscorable` if it has no score in the way that was asked."""
    [(info, (values, reasons, thin, _))] = score_pairs([scorer], [pair, reverse], words).items()
    if reasons[0]:
        raise Unscorable(reasons[0])
    score, reverse_score = float(values[0]), None if reasons[1] else float(values[1])
    # A scorer of plain text may have scored a pair that has no reading.
    premise, hypothesis = pair[:2] if isinstance(pair.reading, Reason) else map(spell, pair.reading)
    return Entailment(
        premise, hypothesis, score, info.model, info.measure, reverse_score,
        info.verdict(score), info.verdict(reverse_score), thin[0], scorer.evidence(pair, words),
    )  # fmt: skip
