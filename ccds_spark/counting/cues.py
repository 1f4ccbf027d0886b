"""The cues that may link two words with the same tag, and what each is evidence of."""

from enum import IntEnum
from itertools import product
from typing import NamedTuple


class Cue(IntEnum):
    """X is the `word` of a row of counts, and Y the `other`. Stores hold these numbers."""

    # Alternatives: opposites and siblings
    AND = 0
    OR = 1
    EITHER = 2
    BOTH = 3
    RANGE = 4
    RATHER = 5
    BUT = 6
    COMMA = 7
    # Other names: synonyms
    BRACKETS = 8
    ALIAS = 9
    # Parts, for nouns alone
    OF_A = 10
    IN_A = 11
    POSSESSIVE = 12
    HAS = 13
    PART_OF = 14
    CONSISTS = 15
    # With no cue between them. Each is beside the same word: "high pressure, then low pressure".
    PARALLEL = 16


class CueRule(NamedTuple):
    """Lemmas, in which `a|b` is either and `a?` may be left out."""

    cue: Cue
    between: str
    before: str = ""  # one lemma, before X's phrase
    after: str = ""  # one lemma, after Y


CUE_RULES = (
    CueRule(Cue.AND, "and"),
    CueRule(Cue.OR, "or|/"),
    CueRule(Cue.EITHER, "or", before="either|whether"),
    CueRule(Cue.EITHER, ",? nor"),
    CueRule(Cue.BOTH, "and", before="both"),
    CueRule(Cue.BOTH, "and", after="alike|respectively"),
    CueRule(Cue.BOTH, ",? as well as"),
    CueRule(Cue.RANGE, "and", before="between"),
    CueRule(Cue.RANGE, "to|into", before="from"),
    CueRule(Cue.RATHER, ",? rather? than"),
    CueRule(Cue.RATHER, ",? instead of"),
    CueRule(Cue.RATHER, ",? as oppose to"),
    CueRule(Cue.RATHER, "versus|vs|vs."),
    CueRule(Cue.RATHER, ",? but|and? not"),
    CueRule(Cue.RATHER, ",? but rather?", before="not"),
    CueRule(Cue.BUT, ",? but|yet|though"),
    CueRule(Cue.COMMA, ", and|or?"),
    CueRule(Cue.BRACKETS, "( or?", after=")"),
    CueRule(Cue.ALIAS, ", or", after=","),
    CueRule(Cue.ALIAS, ",|( i.e. ,?"),
    CueRule(Cue.ALIAS, ",|(? be? also|often|sometimes|commonly call|term"),
    CueRule(Cue.ALIAS, ",|(? be? also|often|sometimes|commonly know as"),
    CueRule(Cue.ALIAS, ",? mean"),
    CueRule(Cue.OF_A, "of|on a|an|the|its|each"),
    CueRule(Cue.IN_A, "in|inside|within a|an|the|its|each"),
    CueRule(Cue.POSSESSIVE, "'s"),
    CueRule(Cue.HAS, "have|with|without"),
    CueRule(Cue.PART_OF, ",? be? a|the? part|member|component of"),
    CueRule(Cue.CONSISTS, ",? which|that? be? consist|make|compose up? of"),
    CueRule(Cue.CONSISTS, ",? which|that? contain|comprise"),
)
"""The longest cue between two words wins, and of those, one that has its `before` or `after`."""


def wordings(rule: str) -> list[tuple[str, ...]]:
    """Every run of lemmas that a rule allows.

    >>> wordings(",? such as")
    [(',', 'such', 'as'), ('such', 'as')]
    """
    choices = (step.replace("?", "|").split("|") for step in rule.split())
    return [tuple(filter(None, lemmas)) for lemmas in product(*choices)]
