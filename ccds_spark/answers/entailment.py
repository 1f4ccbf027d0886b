"""The answer to one question: does this phrase entail that one?"""

from dataclasses import dataclass

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.shown import Shown
from ccds_spark.inference.aligned import WordEvidence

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
    # Only the default scorer is calibrated, so only it gives the rest.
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
