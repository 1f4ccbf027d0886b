"""Weigh the edits of a batch of pairs by their words' relations, and choose each pair's proof."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Literal, NamedTuple, TypeAlias

from ccds_spark.errors import Reason
from ccds_spark.inference import edits
from ccds_spark.inference.edits import Choice, Edit, Goal
from ccds_spark.inference.matching.clauses import denial_goal, entailment_goal
from ccds_spark.inference.reading import Statement, read_phrase
from ccds_spark.relations.labels import Label as WordLabel
from ccds_spark.relations.labels import WordRelation
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.phrases.tree import PhrasePair

Label: TypeAlias = Literal["entailment", "contradiction", "neutral"]

THRESHOLD = 0.5

UNKNOWN = 0.02
"""The probability that one word entails another, if the store lacks either."""

DOUBTFUL = 0.4
"""The most that the corpus alone can say for one name against another, or a verb against a noun."""

_SUBSTITUTIONS = (edits.WORD, edits.DOUBTFUL_WORD)

Weighed: TypeAlias = tuple[Edit, float]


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
        others = [step for step in self.steps if step[0].rule not in _SUBSTITUTIONS]
        own = [edit for edit, _ in self.steps if edit.rule in _SUBSTITUTIONS]
        if _product(others) < THRESHOLD or any(edit.position.is_flat for edit in own):
            return []
        return [words for edit in own if (words := word_pair(edit))]


def prove(
    relations: WordRelations, pairs: Sequence[tuple[Statement, Statement]]
) -> Iterator[Proof | Reason]:
    """Each pair's proof. A pair of bare phrases has none if it needs a word that is unknown."""
    goals = []
    wanted: dict[tuple[str, str], None] = {}
    for premise, hypothesis in pairs:
        entailment, denial = entailment_goal(premise, hypothesis), denial_goal(premise, hypothesis)
        _collect_words(entailment + (denial or ()), wanted, set())
        goals.append((entailment, denial))
    scale = _Scale(dict(zip(wanted, relations.relate(list(wanted)), strict=True)))
    for (premise, _), (entailment, denial) in zip(pairs, goals, strict=True):
        proof = scale.proof(entailment, denial)
        reasons = scale.reasons(proof.steps) if premise.is_phrase else None
        yield reasons[0] if reasons else proof


def counterparts(phrases: PhrasePair) -> list[tuple[str, str]]:
    """The words of two phrases that differ and have the same role, by grammar alone."""
    premise, hypothesis = (read_phrase(phrase, "", lambda word: False) for phrase in phrases)
    found: dict[tuple[str, str], None] = {}
    _collect_words(entailment_goal(premise, hypothesis), found, set())
    return list(found)


def word_pair(edit: Edit) -> tuple[str, str] | None:
    """The words of an edit that depends on their relation. The first must entail the second."""
    if isinstance(edit.have, str) and isinstance(edit.want, str):
        return edit.have, edit.want
    return None


def _collect_words(goal: Goal, found: dict[tuple[str, str], None], seen: set[Choice]) -> None:
    for item in goal:
        if not isinstance(item, Choice):
            if words := word_pair(item):
                found[words] = None
        elif item not in seen:
            seen.add(item)
            for option in item.options:
                _collect_words(option, found, seen)


class _Scale:
    """Gives edits their probabilities."""

    def __init__(self, relations: dict[tuple[str, str], WordRelation | Reason]) -> None:
        self._relations = relations

    def proof(self, entailment: Goal, denial: Goal | None) -> Proof:
        steps = _best(entailment, self._holds, {})
        score = _product(steps)
        refutation = self._opposition(entailment) if score < THRESHOLD else []
        contradiction = _product(refutation) if refutation else 0.0
        if denial is not None:
            denied = _best(denial, self._holds, {})
            if _product(denied) > contradiction:
                refutation, contradiction = denied, _product(denied)
        deciding = refutation if score < THRESHOLD <= contradiction else steps
        thin = any(self._is_thin(edit) for edit, _ in deciding)
        return Proof(score, steps, min(contradiction, 1 - score), refutation, thin)

    def reasons(self, steps: list[Weighed]) -> list[Reason]:
        found = (self._relation(edit) for edit, _ in steps)
        return [each for each in found if isinstance(each, Reason)]

    def _opposition(self, goal: Goal) -> list[Weighed]:
        """A would-be entailment in which one word is the opposite of its counterpart."""
        steps = _best(goal, lambda edit: max(self._holds(edit), self._opposes(edit)), {})
        opposed = [edit for edit, holds in steps if holds > self._holds(edit)]
        if not opposed:
            return []
        # Two opposites may cancel, as in "won more" and "lost less". So only one counts.
        chosen = max(opposed, key=self._opposes)
        opposite = chosen._replace(rule=edits.OPPOSITION), self._opposes(chosen)
        return [opposite if edit is chosen else (edit, self._holds(edit)) for edit, _ in steps]

    def _relation(self, edit: Edit) -> WordRelation | Reason | None:
        words = word_pair(edit)
        return self._relations[words] if words else None

    def _holds(self, edit: Edit) -> float:
        relation = self._relation(edit)
        if relation is None:
            return edit.rule.holds
        if isinstance(relation, Reason):
            return UNKNOWN
        if edit.rule is edits.OPPOSITE_WORD:
            return float(relation.probabilities[WordLabel.ANTONYM])
        if edit.rule is edits.DOUBTFUL_WORD and relation.source == "corpus":
            return min(relation.entails, DOUBTFUL)
        if edit.position.is_flat:
            return float(relation.probabilities[WordLabel.SYNONYM])
        return relation.entails

    def _opposes(self, edit: Edit) -> float:
        if not edit.position.is_exclusive or edit.rule is edits.OPPOSITE_WORD:
            return 0.0
        relation = self._relation(edit)
        if relation is None or isinstance(relation, Reason):
            return edit.rule.opposes
        return float(relation.probabilities[WordLabel.ANTONYM])

    def _is_thin(self, edit: Edit) -> bool:
        relation = self._relation(edit)
        return relation is not None and (isinstance(relation, Reason) or relation.thin)


def _best(
    goal: Goal, weigh: Callable[[Edit], float], chosen: dict[Choice, list[Weighed]]
) -> list[Weighed]:
    """The likeliest way to a goal. A pair of words that it needs twice counts once."""
    steps: list[Weighed] = []
    for item in goal:
        if not isinstance(item, Choice):
            steps.append((item, weigh(item)))
            continue
        if item not in chosen:
            chosen[item] = max([_best(each, weigh, chosen) for each in item.options], key=_product)
        steps += chosen[item]
    return _without_repeats(steps) if len(steps) > 1 else steps


def _without_repeats(steps: list[Weighed]) -> list[Weighed]:
    kept, seen = [], set()
    for step in steps:
        edit = step[0]
        if words := word_pair(edit):
            key = frozenset(words) if edit.position.is_flat else words
            if (key, step[1]) in seen:
                continue
            seen.add((key, step[1]))
        kept.append(step)
    return kept


def _product(steps: list[Weighed]) -> float:
    return prod([holds for _, holds in steps], start=1.0)
