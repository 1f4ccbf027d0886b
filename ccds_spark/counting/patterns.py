"""Lexico-syntactic patterns (Hearst 1992): a cue, and the words that it links on either side."""

from enum import IntEnum
from typing import Literal, NamedTuple

VERSION = 1
"""Raise this when the rules, or how they are matched, change. A refresh then recounts them."""


class Pattern(IntEnum):
    """Y is the `word` of a row of counts, and X the `other`. Stores hold these numbers."""

    SUCH_AS = 0  # Y such as X
    AND_OTHER = 1  # X and other Y
    INCLUDING = 2  # Y, including X
    ESPECIALLY = 3  # Y, especially X
    FOR_EXAMPLE = 4  # Y, for example X
    LIKE = 5  # Y like X
    EXCEPT = 6  # Y except X
    CALLED = 7  # a Y called X
    IS_A = 8  # X is a Y
    USED_AS = 9  # X is used as a Y
    AND = 10  # X and Y, of two nouns or two verbs
    OF = 11  # Y of X
    COMPOUND = 12  # X Y
    BY = 13  # to Y by X-ing
    THEREBY = 14  # to X, and thereby Y


HYPONYMY = tuple(pattern for pattern in Pattern if pattern <= Pattern.USED_AS)
"""The patterns which say that the noun X is a kind of Y."""

KINDS = (
    "breed", "class", "example", "family", "form", "genus", "group", "kind", "member", "number",
    "piece", "range", "sort", "species", "subspecies", "type", "variety",
)  # fmt: skip
"""Heads that a pattern sees through: "a kind of dog" stands for "dog"."""

ASIDE_OPENERS = (
    "e.g.", "especially", "for", "include", "including", "like", "mainly", "mostly",
    "particularly", "such",
)  # fmt: skip
"""Text in brackets is passed over, unless it opens with one of these."""


class Slot(IntEnum):
    """What a rule looks for on one side of its cue."""

    NOUN = 0  # the head of the adjoining noun phrase
    NOUNS = 1  # the heads of a list of them
    SUBJECT = 2  # a NOUN, but "the capital of France" gives "capital"
    VERB = 3


class Rule(NamedTuple):
    pattern: Pattern
    left: Slot
    cue: str  # lemmas; `a|b` is either, and `a?` may be left out
    right: Slot
    y: Literal["left", "right"]


def _examples(pattern: Pattern, cue: str, right: Slot = Slot.NOUNS) -> Rule:
    return Rule(pattern, Slot.NOUN, cue, right, "left")


def _category(pattern: Pattern, left: Slot, cue: str) -> Rule:
    return Rule(pattern, left, cue, Slot.NOUN, "right")


_ESPECIALLY = "especially|particularly|notably|mainly|mostly|chiefly|primarily|namely|principally"
_OTHER = "any|some|many|several|various|all|most|numerous|a|the? other|another|similar|related"

RULES = (
    _examples(Pattern.SUCH_AS, ",? such as"),
    _examples(Pattern.INCLUDING, ",? include|including"),
    _examples(Pattern.ESPECIALLY, f",? most? {_ESPECIALLY}"),
    _examples(Pattern.FOR_EXAMPLE, ", e.g. ,?"),
    _examples(Pattern.FOR_EXAMPLE, ", for example|instance ,?"),
    _examples(Pattern.LIKE, ",? like"),
    _examples(Pattern.EXCEPT, ",? except|excluding|besides for?"),
    _examples(Pattern.EXCEPT, ",? other than"),
    _examples(Pattern.CALLED, ",? call|name|term", Slot.NOUN),
    _examples(Pattern.CALLED, ",? know as", Slot.NOUN),
    _category(Pattern.AND_OTHER, Slot.NOUNS, f",? and|or|with|among|like|unlike|than {_OTHER}"),
    _category(Pattern.AND_OTHER, Slot.NOUNS, ",? as well as many|some? other"),
    _category(Pattern.IS_A, Slot.SUBJECT, ",? which? be also|now|still? a|an|any"),
    _category(Pattern.IS_A, Slot.SUBJECT, ",? which? be also? one|some of the"),
    _category(Pattern.IS_A, Slot.SUBJECT, ",? which? be also? among the"),
    _category(Pattern.USED_AS, Slot.SUBJECT, "be? use|classify|regard|consider|describe|define as"),
    _category(Pattern.AND, Slot.NOUNS, ",? and|or"),
    Rule(Pattern.OF, Slot.NOUN, "of", Slot.NOUN, "left"),
    Rule(Pattern.AND, Slot.VERB, ",? and|or", Slot.VERB, "right"),
    Rule(Pattern.BY, Slot.VERB, "by", Slot.VERB, "left"),
    Rule(Pattern.THEREBY, Slot.VERB, ",? and|or? thereby|thus|otherwise", Slot.VERB, "right"),
)
"""A compound has no cue, and so no rule: it is the last two nouns of any run of them."""
