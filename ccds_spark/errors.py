"""Errors that a user can act on. The command prints their message as one line."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class CcdsError(Exception):
    """Bad input, a bad setting or a stage out of order."""

    exit_code = 1


class Cause(Enum):
    """The kinds of reason for having no score. Each value is the wording that people see."""

    # The text has no reading.
    EMPTY = "empty phrase"
    TOO_LONG = "{what} is over {limit}"
    UNSUPPORTED = "{construction}: {text}"
    UNREADABLE = "cannot be read as {shape}: {text}"
    UNKNOWN_WORD = "unknown word: {word}"
    # The store lacks something.
    NOT_IN_CORPUS = "{word} is not in the corpus"
    NOT_CONTENT = "{word} is not a content word"
    COMPOUND = "{word} is a compound, which only the default scorer has evidence for"
    NOT_A_TARGET = "{word} is not among count.targets"
    TOO_RARE = "{word} is too rare for {purpose}: seen {seen}, needs {least}"
    NO_PROFILE = "{word} is too rare for a profile, or is not a content word: seen {seen}"
    NEVER_SEEN_WITH = "{word} is never seen with {what}"
    NO_TRIPLES = "the store has no triples, as count.triples is false"
    # The model or the measure is undefined.
    NO_CONNECTIVE = "this model has no meaning for '{connective}'; the skew model has one"
    ZERO = "the meaning of '{phrase}' comes out as zero"
    NEGATIVE = "{measure} needs vectors with no negative entries, which SVD does not give"
    NO_NUMBER = "the scorer gave no finite number"
    OTHER = "{text}"


@dataclass(frozen=True)
class Reason:
    """Why there is no score: a `cause`, and the `details` that its wording names.

    >>> print(Reason(Cause.UNKNOWN_WORD, {"word": "dgo"}, suggestion="did you mean dog?"))
    unknown word: dgo; did you mean dog?
    """

    cause: Cause
    details: dict[str, Any] = field(default_factory=dict)
    suggestion: str = ""

    def __str__(self) -> str:
        text = self.cause.value.format(**self.details)
        return f"{text}; {self.suggestion}" if self.suggestion else text


class Unscorable(CcdsError):
    """A word or a pair has no score, and `reason` says why. Your own models may give any text.

    >>> Unscorable("no adverbs, please").reason.cause.name
    'OTHER'
    """

    def __init__(self, why: Reason | Cause | str, **details: Any) -> None:
        if isinstance(why, str):
            why, details = Cause.OTHER, {"text": why}
        self.reason = why if isinstance(why, Reason) else Reason(why, details)
        super().__init__(self.reason)

    def __str__(self) -> str:
        return str(self.reason)


class Busy(CcdsError):
    """Another job is writing to the store. Trying later may work."""

    exit_code = 3


class RemovalRefused(CcdsError):
    """So much of the corpus has gone that a person should look before the store follows."""

    exit_code = 4
