"""The answer to one question: does this text entail that one?"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.shown import Shown
from ccds_spark.answers.steps import Step, worded
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference import edits
from ccds_spark.inference.forms import Link, heads
from ccds_spark.inference.weighing import Weighed
from ccds_spark.relations.evidence import WordEvidence
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.scoring.interface import LABELS, Pair, Score, Scorer
from ccds_spark.scoring.scores import checked
from ccds_spark.syntax.phrases.tree import spell

_VERDICTS = {True: ["yes"], False: ["no"], None: []}


@dataclass(frozen=True, repr=False)
class Entailment(Shown):
    """How far a premise entails a hypothesis. Bare phrases are given as they were read."""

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
    label: str | None = None  # "entailment", "contradiction" or "neutral"
    probabilities: dict[str, float] = field(default_factory=dict)  # of each label
    proof: tuple[Step, ...] = ()  # of a contradiction, if that is the label; or else of the score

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
        if self.label:
            caption += f": {self.label}"
        if self.label in self.probabilities:
            caption += f" {self.probabilities[self.label]:.3f}"
        if thin := [f"{each.premise} => {each.hypothesis}" for each in self.evidence if each.thin]:
            caption += f"; the evidence is thin for {' and '.join(thin)}"
        return [Grid(caption, [], rows)]


def answer(scorer: Scorer, pair: Pair, reverse: Pair, words: WordMeanings) -> Entailment:
    """Score a pair both ways. Raises `Unscorable` if it has no score in the way that was asked."""
    outcomes, info = scorer.outcomes([pair, reverse], words), scorer.info
    values, reasons, thin, labels, contradictions = checked(scorer, outcomes, 2)
    if reasons[0]:
        raise Unscorable(reasons[0])
    score, reverse_score = float(values[0]), None if reasons[1] else float(values[1])
    texts = pair.premise, pair.hypothesis
    if not isinstance(pair.reading, Reason) and not (scorer.reads_sentences and pair.needs_parser):
        texts = spell(pair.reading[0]), spell(pair.reading[1])

    probabilities: dict[str, float] = {}
    steps = []
    if (contradiction := float(contradictions[0])) >= 0:
        neutral = max(0.0, 1 - score - contradiction)
        probabilities = dict(zip(LABELS, (score, contradiction, neutral), strict=True))
    if isinstance(outcomes[0], Score) and (proof := outcomes[0].proof):
        steps = proof.refutation if proof.label == "contradiction" else proof.steps
    return Entailment(
        *texts, score, info.model, info.measure, reverse_score,
        info.verdict(score), info.verdict(reverse_score), thin[0],
        tuple(_evidence(steps, words.relations)), labels[0], probabilities,
        tuple(worded(steps, words.relations)),
    )  # fmt: skip


def _evidence(steps: list[Weighed], relations: WordRelations) -> Iterator[WordEvidence]:
    """For each word that must entail another, and each that has no counterpart."""
    for edit, probability in steps:
        if words := edit.words:
            try:
                yield relations.explain(*words)
            except Unscorable as unknown:
                yield WordEvidence(*words, probability, thin=True, evidence=[str(unknown)])
        elif edit.rule in (edits.ADDED, edits.ADDED_MODIFIER) and edit.want:
            assert not isinstance(edit.want, str)
            form = edit.want.form if isinstance(edit.want, Link) else edit.want
            yield WordEvidence(None, heads(form)[0].word, probability)
