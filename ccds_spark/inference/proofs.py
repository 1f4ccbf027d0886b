"""Align two phrases by their grammar, and join the evidence for each step."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ccds_spark.errors import Reason
from ccds_spark.inference.alignment import Alignment, alignments
from ccds_spark.relations.evidence import WordEvidence
from ccds_spark.relations.labels import WordRelation
from ccds_spark.relations.word_relations import WordRelations, head_of
from ccds_spark.syntax.phrases.compounds import joined
from ccds_spark.syntax.phrases.tree import PhrasePair

UNSUPPORTED = 0.05
"""The factor for a word of the hypothesis that has no counterpart in the premise. Not fitted."""


class Proof(NamedTuple):
    """A pair's best alignment. Every step must hold, so its score is the product of theirs."""

    score: float
    thin: bool  # whether the evidence for any step is
    steps: Alignment


def prove(relations: WordRelations, pairs: Sequence[PhrasePair]) -> Iterator[Proof | Reason]:
    """Each pair's best alignment with its score, or the reason why none has a score."""
    options = [_options(relations, pair) for pair in pairs]
    steps = list({(x, y): 0 for each in options for steps in each for x, y in steps if x})
    related = dict(zip(steps, relations.relate(steps), strict=True))
    for each in options:
        proofs, reasons = [], []
        for alignment in each:
            found = [related[x, y] for x, y in alignment if x]
            reasons += [step for step in found if isinstance(step, Reason)]
            known = [step for step in found if isinstance(step, WordRelation)]
            if len(known) == len(found):
                score = math.prod(step.entails for step in known)
                score *= UNSUPPORTED ** (len(alignment) - len(known))
                proofs.append(Proof(score, any(step.thin for step in known), alignment))
        yield max(proofs, key=lambda proof: proof.score) if proofs else reasons[0]


def word_steps(relations: WordRelations, pairs: Sequence[Any]) -> Iterator[list[tuple[str, str]]]:
    """For each pair that was read, the word entailments that it needs; none if it needs more."""
    proofs = prove(relations, [p.reading for p in pairs if not isinstance(p.reading, Reason)])
    for pair in pairs:
        proof = pair.reading if isinstance(pair.reading, Reason) else next(proofs)
        steps = () if isinstance(proof, Reason) else proof.steps
        found = [(x, y) for x, y in steps if x]
        yield found if len(found) == len(steps) else []


def _options(relations: WordRelations, pair: PhrasePair) -> list[Alignment]:
    """A known compound is one word. It is also a modified head, if it is a kind of that."""
    premise, hypothesis = (joined(side, relations.knows) for side in pair)
    found = alignments(premise, hypothesis)
    if premise != pair[0] and hypothesis == pair[1]:
        heads = tuple((x, y) for x in premise.words if x not in pair[0].words and (y := head_of(x)))
        found = found + [heads + steps for steps in alignments(*pair)]
    return found


def explain(relations: WordRelations, x: str | None, y: str) -> WordEvidence:
    return WordEvidence(None, y, UNSUPPORTED) if x is None else relations.explain(x, y)
