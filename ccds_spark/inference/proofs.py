"""Prove a batch of pairs: match each, look up all of their words, and keep the best of each."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ccds_spark.errors import Reason
from ccds_spark.inference import edits
from ccds_spark.inference.edits import Edit, Goal
from ccds_spark.inference.matching.clauses import denial_goal, entailment_goal
from ccds_spark.inference.reading import Statement, read_phrase
from ccds_spark.inference.weighing import Weighed, Weigher, open_edits, product
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.phrases.tree import PhrasePair

Label: TypeAlias = Literal["entailment", "contradiction", "neutral"]

THRESHOLD = 0.5

_SUBSTITUTIONS = (edits.WORD, edits.DOUBTFUL_WORD)


class Proof(NamedTuple):
    """The best case for an entailment, and the best for a contradiction."""

    score: float  # the product over `steps`
    steps: list[Weighed]
    contradiction: float  # the product over `refutation`, but at most 1 - score
    refutation: list[Weighed]
    thin: bool  # whether the evidence is, for any word that decides the label

    @property
    def label(self) -> Label:
        if self.score >= THRESHOLD:
            return "entailment"
        return "contradiction" if self.contradiction >= THRESHOLD else "neutral"

    def word_entailments(self) -> list[tuple[str, str]]:
        """The pairs of words on which alone the entailment depends, each specific word first.

        There are none if it fails for another reason, or needs two words to be synonyms.
        """
        others = [x for x in self.steps if x[0].rule not in (*_SUBSTITUTIONS, edits.REVERSED)]
        own = [edit for edit, _ in self.steps if edit.rule in _SUBSTITUTIONS]
        if product(others) < THRESHOLD or any(edit.position.is_flat for edit in own):
            return []
        return [words for edit in own if (words := edit.words)]


def prove(
    relations: WordRelations, pairs: Sequence[tuple[Statement, Statement]]
) -> Iterator[Proof | Reason]:
    """Each pair's proof. A pair of bare phrases has none if it needs a word that is unknown."""
    goals = [(entailment_goal(*pair), denial_goal(*pair)) for pair in pairs]
    undecided = [open_edits(entailment + denial) for entailment, denial in goals]
    weigher = Weigher(relations, (edit for each in undecided for edit in each))
    for (premise, _), (entailment, denial), own in zip(pairs, goals, undecided, strict=True):
        proof = _proof(weigher, entailment, denial, own)
        found = (weigher.relation(edit) for edit, _ in proof.steps if premise.is_phrase)
        yield next((x for x in found if isinstance(x, Reason)), proof) if proof.thin else proof


def _proof(weigher: Weigher, entailment: Goal, denial: Goal, undecided: list[Edit]) -> Proof:
    steps = weigher.best(entailment)
    if product(steps) < THRESHOLD:  # This only ranks the pairs that get no.
        steps = steps + weigher.reversal(steps)
    score = product(steps)
    opposition = weigher.opposition(entailment, undecided) if score < THRESHOLD else []
    refutations = [each for each in (opposition, weigher.best(denial)) if each]
    refutation = max(refutations, key=product, default=[])
    contradiction = min(product(refutation), 1 - score) if refutation else 0.0
    deciding = refutation if score < THRESHOLD <= contradiction else steps
    related = [weigher.relation(edit) for edit, _ in deciding if isinstance(edit.have, str)]
    thin = any(isinstance(each, Reason) or (each and each.thin) for each in related)
    return Proof(score, steps, contradiction, refutation, thin)


def counterparts(phrases: PhrasePair) -> list[tuple[str, str]]:
    """The words of two phrases that differ and have the same role, by grammar alone."""
    premise, hypothesis = (read_phrase(phrase, "", lambda word: False) for phrase in phrases)
    undecided = open_edits(entailment_goal(premise, hypothesis))
    return list(dict.fromkeys(words for edit in undecided if (words := edit.words)))
