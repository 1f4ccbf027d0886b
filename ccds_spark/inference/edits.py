"""The edits that turn a premise into a hypothesis, and how far each keeps the truth.

The probabilities are plain constants, not fitted. An edit that is understood has 0.6 or more. One
that is not has less than a half, so that it alone rules out a yes, and its size only ranks pairs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod
from typing import NamedTuple, TypeAlias, TypeVar

from ccds_spark.inference.forms import Form, Link
from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity

F = TypeVar("F")


class Rule(NamedTuple):
    description: str
    holds: float  # the probability that the edit keeps the truth
    opposes: float = 0.0  # that it makes a contradiction


# `holds` is only the most that these can have. The words' relation decides.
WORD = Rule("a word for another", 1.0)
DOUBTFUL_WORD = Rule("a name for another, or a verb for another kind of word", 1.0)
OPPOSITION = Rule("a word for its opposite", 1.0)
OPPOSITE_WORD = Rule("a word for its opposite, negated or turned round", 1.0)
REVERSED = Rule("taken together, these words lead the other way", 1.0)

KEPT = Rule("a phrase that has a counterpart", 1.0)
DROPPED = Rule("a detail less", 1.0)
WEAKER_QUANTIFIER = Rule("a weaker quantifier", 1.0)
ALTERNATIVE = Rule("an alternative more", 1.0)
ASSERTED = Rule("a clause that the sentence is committed to", 1.0)
DENIED = Rule("one sentence denies what the other says", 0.98)
VOICE = Rule("the same roles in another voice", 1.0)
ANYTHING = Rule("anything is something", 0.98)
DEFINITE = Rule("both sentences speak of the same thing", 0.95)
WIDER_PREPOSITION = Rule("a preposition that follows from the other", 0.9)
REPHRASED = Rule("the same dependent in another construction", 0.9)
WEAKER_MODE = Rule("a weaker modal", 0.9)
POSSIBLE = Rule("what is so, may be so", 0.9)
ON_CONDITION = Rule("what is so anyway, is so on any condition", 0.9)
LIGHT_VERB = Rule("a verb for the noun that names its action", 0.9)
LOCATED = Rule("whoever acts in a place is in that place", 0.85)
DOER = Rule("a verb for the noun that names its doer", 0.9)
CONTENTS = Rule("what is in a container, for the container", 0.9)
GOVERNED = Rule("each predicate takes its own preposition", 0.85)
TITLE = Rule("a name that says what it names", 0.85)
PRONOUN = Rule("a pronoun for its noun", 0.8)
COUNTED = Rule("several things, counted together", 0.95)
SIMULTANEOUS = Rule("both happen in one scene", 0.8)
HABIT = Rule("the present tense may describe one scene", 0.8)
MEASURED = Rule("a word that only groups or portions", 0.9)
SAME_PLACE = Rule("the phrase may describe the verb in both sentences", 0.7)

TENSE = Rule("another tense", 0.45)
CONVERSE = Rule("another predicate may give its nouns other roles", 0.45)
UNFINISHED = Rule("what was going on may not have been finished", 0.4)
LOOSELY_LOCATED = Rule("the place may be that of the object", 0.4)
NUMBER = Rule("a plural for a singular", 0.4)
HEDGED = Rule("a modal or a verb that nothing supports", 0.35)
OTHER_PREPOSITION = Rule("another preposition", 0.3)
OTHER_HOST = Rule("the phrase describes another noun", 0.3)
DEGREE = Rule("another degree", 0.2)
FUTURE = Rule("the future against the past or the present", 0.15)
OTHER_ROLE = Rule("the same word in another role", 0.15)
UNASSERTED = Rule("a clause that is not asserted", 0.12)
OTHER_VOICE = Rule("the subject has another role", 0.1)
QUANTIFIER = Rule("a quantifier that does not follow", 0.1)
ADDED_MODIFIER = Rule("a detail that nothing supports", 0.07)
CONTRASTED = Rule("one sentence uses both words, so they differ", 0.01)
ADDED = Rule("a phrase that nothing supports", 0.06)
NOT_DROPPABLE = Rule("a phrase that changes the meaning of its head", 0.04)
OTHER_THING = Rule("a word for one that names something else", 0.02)
CONTRARY = Rule("one verb affirms what the other denies", 0.02)
OPPOSITE_PREPOSITION = Rule("an opposite", 0.02, opposes=0.8)
OPERATOR = Rule("operators that differ", 0.02)
NEGATED = Rule("a negation on one side only", 0.01)


class Position(NamedTuple):
    """Where an edit is made. Under a downward operator, the two sentences change places."""

    is_swapped: bool = False
    is_flat: bool = False
    operator: str = ""  # the last that changed the polarity
    is_exclusive: bool = True  # whether an opposite here makes the sentences contradict

    @property
    def polarity(self) -> Polarity:
        return FLAT if self.is_flat else DOWN if self.is_swapped else UP

    def inclusive(self) -> Position:
        return Position(*self[:3], False) if self.is_exclusive else self


class Edit(NamedTuple):
    """`have` must be at least as specific as `want`. Either may be absent."""

    rule: Rule
    have: Form | Link | str | None
    want: Form | Link | str | None
    position: Position

    @property
    def words(self) -> tuple[str, str] | None:
        """The two tagged words, if their relation decides it."""
        _, have, want, _ = self
        return (have, want) if isinstance(have, str) and isinstance(want, str) else None


class Choice:
    """Several ways to a goal, among which the words' relations will decide."""

    __slots__ = ("holds", "options")

    def __init__(self, options: list[Goal], holds: float) -> None:
        self.options, self.holds = options, holds


Goal: TypeAlias = tuple[Edit | Choice, ...]
"""What must all hold. The empty goal is already proved."""

_HOPELESS = 0.1
"""An option is dropped if at best it has this share of what another may have."""


def edited(rule: Rule | None, have: Form | Link, want: Form | Link, at: Position) -> Goal:
    return (Edit(rule, have, want, at),) if rule else ()


def under(
    polarity: Polarity,
    operator: str,
    match: Callable[[F, F, Position], Goal],
    have: F,
    want: F,
    at: Position,
) -> Goal:
    """Match two forms that stand in the scope of an operator."""
    if polarity is UP or (polarity is FLAT and at.is_flat):  # Then both orders are tried already.
        return match(have, want, at)
    is_flat = at.is_flat or polarity is FLAT
    operator = at.operator if at.is_flat else operator
    reverse = match(want, have, Position(not at.is_swapped, is_flat, operator, False))
    if polarity is DOWN:
        return reverse
    return match(have, want, Position(at.is_swapped, True, operator, False)) + reverse


def ceiling(goal: Goal) -> float:
    """A goal's probability, were every word to entail its counterpart."""
    return prod([item.holds if isinstance(item, Choice) else item.rule.holds for item in goal])


def is_settled(goal: Goal, least: float = 0.95) -> bool:
    """Whether a goal needs no relation between words, and each of its edits is this likely."""
    for item in goal:
        if isinstance(item, Choice) or item.rule.holds < least or isinstance(item.have, str):
            return False
    return True


def all_of(goals: Iterable[Goal]) -> Goal:
    return tuple([item for goal in goals for item in goal])


def best_of(options: list[Goal]) -> Goal:
    if len(options) == 1:
        return options[0]
    ceilings = [ceiling(option) for option in options]
    highest = max(ceilings)
    kept = []
    for option, holds in zip(options, ceilings, strict=True):
        if holds == highest and is_settled(option):
            return option
        if holds > highest * _HOPELESS:
            kept.append(option)
    return kept[0] if len(kept) == 1 else (Choice(kept, highest),)
