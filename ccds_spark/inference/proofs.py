"""Align two phrases by their grammar, and weigh the evidence for each step."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference.alignment import Alignment, Step, alignments
from ccds_spark.relations import classifier
from ccds_spark.relations.classifier import Comparison, WordEvidence
from ccds_spark.relations.profiles import Profiles
from ccds_spark.relations.weights import shipped
from ccds_spark.syntax.phrases.tree import PhrasePair

UNSUPPORTED = 0.05
"""The factor for a word of the hypothesis that has no counterpart in the premise. Not fitted."""


class Proof(NamedTuple):
    """A pair's best alignment."""

    score: float
    thin: bool  # whether the evidence for any step is
    steps: Alignment


def prove(profiles: Profiles, pairs: Sequence[PhrasePair]) -> Iterator[Proof | Reason]:
    """Each pair's best alignment with its score, or the reason why none has a score."""
    options = [alignments(*pair) for pair in pairs]
    every = [alignment for each in options for alignment in each]
    comparisons: dict[Step, Comparison] = {}
    reasons: dict[Step, Reason] = {}
    for x, y in dict.fromkeys(step for alignment in every for step in alignment):
        try:
            if x is not None:
                comparisons[x, y] = classifier.compare(profiles, x, y)
        except Unscorable as error:
            reasons[x, y] = error.reason

    thin = {step for step, found in comparisons.items() if found.thin}
    scores = iter(_scores(profiles, every, comparisons).tolist())
    for each in options:
        scored = [(next(scores), alignment) for alignment in each]
        if usable := [option for option in scored if reasons.keys().isdisjoint(option[1])]:
            score, steps = max(usable, key=lambda option: option[0])
            yield Proof(score, not thin.isdisjoint(steps), steps)
        else:
            yield next(reasons[step] for step in each[0] if step in reasons)


def _scores(profiles: Profiles, every: list[Alignment], known: dict[Step, Comparison]) -> Floats:
    number = {step: n for n, step in enumerate(known)}
    uses = [(n, number[step]) for n, steps in enumerate(every) for step in steps if step in number]
    owners, steps = np.array(uses, int).reshape(-1, 2).T
    relatedness, direction = classifier.log_odds(profiles, list(known.values()))[:, steps]
    unsupported = np.array([sum(x is None for x, _ in alignment) for alignment in every])
    scores = shipped().probability(relatedness, direction, owners, len(every))
    return scores * UNSUPPORTED**unsupported


def explain(profiles: Profiles, x: str | None, y: str) -> WordEvidence:
    if x is None:
        return WordEvidence(None, y, UNSUPPORTED, False, {}, {}, {})
    return classifier.explain(profiles, classifier.compare(profiles, x, y))
