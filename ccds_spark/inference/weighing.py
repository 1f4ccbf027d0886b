"""Give edits their probabilities, and find the likeliest way to a goal."""

from collections.abc import Callable, Iterable
from math import log, prod, tanh
from typing import NamedTuple, TypeAlias

from ccds_spark.errors import Reason
from ccds_spark.inference import edits
from ccds_spark.inference.edits import Choice, Edit, Goal, Position
from ccds_spark.inference.forms import Term
from ccds_spark.relations.labels import Label, WordRelation
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.words import split

UNKNOWN = 0.02
"""The probability that one word entails another, if the store lacks either."""

DOUBTFUL = 0.4
"""The most that the corpus alone can say for one name against another, or a verb against a noun."""

DIRECTION = 1.5
"""How sharply a proof is marked down if its words lead from the general to the specific."""

_TINY = 1e-6
_NEGLIGIBLE = 0.1  # Words that are less likely than this to be opposites are not tried as such.

Weighed: TypeAlias = tuple[Edit, float]


class _Odds(NamedTuple):
    """What inference needs of a relation, as plain numbers."""

    entails: float
    synonym: float
    antonym: float
    direction: float  # the log odds of hypernym against hyponym
    relation: WordRelation | Reason


class Weigher:
    """Looks up the words of all these edits at once."""

    def __init__(self, relations: WordRelations, every: Iterable[Edit]) -> None:
        pairs = list(dict.fromkeys(words for edit in every if (words := edit.words)))
        self._odds: dict[tuple[object, object], _Odds] = {}
        for words, found in zip(pairs, relations.relate(pairs), strict=True):
            if isinstance(found, Reason):
                self._odds[words] = _Odds(UNKNOWN, UNKNOWN, 0.0, 0.0, found)
            else:
                each = found.probabilities.tolist()
                direction = log((each[Label.HYPERNYM] + _TINY) / (each[Label.HYPONYM] + _TINY))
                synonym, antonym = each[Label.SYNONYM], each[Label.ANTONYM]
                self._odds[words] = _Odds(found.entails, synonym, antonym, direction, found)

    def relation(self, edit: Edit) -> WordRelation | Reason | None:
        return self._odds[edit.have, edit.want].relation if edit.words else None

    def best(self, goal: Goal) -> list[Weighed]:
        """The likeliest way to a goal."""
        return _best(goal, self._holds, {})

    def reversal(self, steps: list[Weighed]) -> list[Weighed]:
        """One more step, if several words together lead the wrong way.

        Words that change together mostly go the same way, so their evidence of direction adds up.
        """
        own = [edit for edit, _ in steps if edit.rule is edits.WORD and not edit.position.is_flat]
        direction = sum(self._odds[edit.have, edit.want].direction for edit in own)
        if len(own) < 2 or direction >= 0:
            return []
        pairs = [(x.want, x.have) if x.position.is_swapped else (x.have, x.want) for x in own]
        lists = (
            ", ".join(split(str(word))[0] for word in side) for side in zip(*pairs, strict=True)
        )
        old, new = (Term(text, "X", text) for text in lists)
        holds = max(1 + tanh(DIRECTION * direction), _TINY)
        return [(Edit(edits.REVERSED, old, new, Position()), holds)]

    def opposition(self, goal: Goal, open_edits: list[Edit]) -> list[Weighed]:
        """A would-be entailment in which one word is the opposite of its counterpart, if any."""
        if not any(self._opposes(edit) > _NEGLIGIBLE for edit in open_edits):
            return []
        steps = _best(goal, lambda edit: max(self._holds(edit), self._opposes(edit)), {})
        opposed = [edit for edit, holds in steps if holds > self._holds(edit)]
        if not opposed:
            return []
        # Two opposites may cancel, as in "won more" and "lost less". So only one counts.
        chosen = max(opposed, key=self._opposes)
        opposite = chosen._replace(rule=edits.OPPOSITION), self._opposes(chosen)
        return [opposite if edit is chosen else (edit, self._holds(edit)) for edit, _ in steps]

    def _holds(self, edit: Edit) -> float:
        rule, have, want, position = edit
        if not isinstance(have, str) or rule is edits.CONTRARY:  # It may still be an opposite.
            return rule.holds
        odds = self._odds[have, want]
        if rule is edits.OPPOSITE_WORD:
            return odds.antonym
        holds = odds.synonym if position.is_flat else odds.entails
        if rule is edits.DOUBTFUL_WORD and _is_classified(odds.relation):
            return min(holds, DOUBTFUL)
        return holds

    def _opposes(self, edit: Edit) -> float:
        rule, have, want, position = edit
        if not position.is_exclusive or rule is edits.OPPOSITE_WORD:
            return 0.0
        if not isinstance(have, str):
            return rule.opposes
        odds = self._odds[have, want]
        is_doubtful = rule is edits.DOUBTFUL_WORD and _is_classified(odds.relation)
        return min(odds.antonym, DOUBTFUL) if is_doubtful else odds.antonym


def _is_classified(relation: WordRelation | Reason) -> bool:
    return isinstance(relation, WordRelation) and relation.source == "corpus" and not relation.why


def open_edits(goal: Goal, seen: set[Choice] | None = None) -> list[Edit]:
    """The edits anywhere in a goal that depend on two words, or may be opposites."""
    found = []
    for item in goal:
        if not isinstance(item, Choice):
            if isinstance(item.have, str) or item.rule.opposes:
                found.append(item)
        elif item not in (seen := seen or set()):
            seen.add(item)
            for option in item.options:
                found += open_edits(option, seen)
    return found


def product(steps: list[Weighed]) -> float:
    return prod([holds for _, holds in steps], start=1.0)


def _best(
    goal: Goal, weigh: Callable[[Edit], float], chosen: dict[Choice, list[Weighed]]
) -> list[Weighed]:
    steps: list[Weighed] = []
    for item in goal:
        if not isinstance(item, Choice):
            steps.append((item, weigh(item)))
            continue
        if item not in chosen:
            chosen[item] = max([_best(each, weigh, chosen) for each in item.options], key=product)
        steps += chosen[item]
    return _without_repeats(steps) if len(steps) > 1 else steps


def _without_repeats(steps: list[Weighed]) -> list[Weighed]:
    """A pair of words that a proof needs twice counts once."""
    kept, seen = [], set()
    for step in steps:
        edit, holds = step
        if isinstance(edit.have, str):
            key = frozenset((edit.have, edit.want)), holds
            if key in seen:
                continue
            seen.add(key)
        kept.append(step)
    return kept
