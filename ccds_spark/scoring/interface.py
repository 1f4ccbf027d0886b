"""The interface that every scorer implements, built in or not.

A pair goes one way: its text is read once, into a `Pair`; each `Scorer` gives that an `Outcome`;
and `ccds_spark.answers` or the report puts the outcome into words.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypeVar, get_args

from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference.proofs import Label, Proof
from ccds_spark.syntax.phrases.tree import PhrasePair

T = TypeVar("T")

Reading: TypeAlias = PhrasePair | Reason
"""The phrases that a pair's texts stand for, or why there are none."""


class Pair(NamedTuple):
    """A premise and a hypothesis as they were written, and as they were read."""

    premise: str
    hypothesis: str
    reading: Reading
    # "Fixed" is a bare phrase whose tags or shape the user gave.
    form: Literal["fixed", "bare", "sentence"] = "fixed"

    @property
    def needs_parser(self) -> bool:
        """Whether `phrases` lack part of what the texts say, or could not be read."""
        return self.form == "sentence" or (self.form == "bare" and isinstance(self.reading, Reason))

    @property
    def phrases(self) -> PhrasePair:
        """The two phrases, whose `words` are tagged lemmas; or else it raises `Unscorable`."""
        if isinstance(self.reading, Reason):
            raise Unscorable(self.reading)
        return self.reading


LABELS: tuple[Label, ...] = get_args(Label)


class Score(NamedTuple):
    """A score, with whether it rests on little evidence and a label, if the scorer can tell."""

    value: float
    thin: bool | None = None
    label: Label | None = None
    contradiction: float | None = None  # its probability, if `value` is that of entailment
    proof: Proof | None = None


Outcome: TypeAlias = float | Score | Reason | None
"""What a scorer makes of a pair. None or NaN is no score, with no reason given."""


def in_halves(
    score: Callable[[Sequence[T]], Iterable[Outcome]], batch: Sequence[T]
) -> list[Outcome]:
    """Score a batch. If that raises `Unscorable`, halve it until the pairs at fault stand alone."""
    try:
        return list(score(batch))
    except Unscorable as error:
        if len(batch) <= 1:
            return [error.reason] * len(batch)
    middle = len(batch) // 2
    return in_halves(score, batch[:middle]) + in_halves(score, batch[middle:])


class ScorerInfo(NamedTuple):
    """What results record of a scorer. Unlike a user's scorer, it is plain data."""

    model: str
    measure: str
    threshold: float | None = None
    role: Literal["default", "baseline", None] = None
    variant: str = ""  # the store or the setting, in a run that compares several

    def __str__(self) -> str:
        return f"{self.model}:{self.measure}" + (f"@{self.variant}" if self.variant else "")

    def verdict(self, score: float | None) -> bool | None:
        return None if score is None or self.threshold is None else score >= self.threshold


class Scorer:
    """Gives pairs a score, where higher means *entails*. Subclass it, and write `score_pair`.

    Attributes:
        name, measure: What its row in a report is called.
        threshold: The score from which its verdict is yes. Without one it gives no verdicts.
        description: What it does, in a line.
        role: Reports lead with the default scorer, and test every scorer against the baseline.
        reads_sentences: Whether it parses running text itself, and has no use for its `phrases`.

    >>> class Shorter(Scorer):
    ...     name = "shorter"
    ...     def score_pair(self, pair, words):
    ...         return len(pair.premise) - len(pair.hypothesis)
    >>> print(Shorter().info)
    shorter:score
    """

    name: str
    measure: str = "score"
    threshold: float | None = None
    description: str = ""
    role: Literal["default", "baseline", None] = None
    reads_sentences: bool = False

    @property
    def info(self) -> ScorerInfo:
        """Its names, threshold and role. Without a `name`, it is named after its class."""
        name = getattr(self, "name", type(self).__name__)
        threshold = None if self.threshold is None else float(self.threshold)  # It may be NumPy's.
        return ScorerInfo(name, self.measure, threshold, self.role)

    def score_pair(self, pair: Pair, words: WordMeanings) -> Outcome:
        """Score one pair, or raise `Unscorable` with the reason why not.

        Args:
            pair: Its texts, and the phrases that they were read as.
            words: What the store knows of words.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method score_pair or score")

    def score(self, pairs: Sequence[Pair], words: WordMeanings) -> Iterable[Outcome]:
        """Return an outcome for each pair, in order. Override this to work in batches."""
        for pair in pairs:
            try:
                yield self.score_pair(pair, words)
            except Unscorable as error:
                yield error.reason

    def outcomes(self, pairs: Sequence[Pair], words: WordMeanings) -> list[Outcome]:
        """Return what `score` gives. If it refuses a batch, only the pairs at fault are lost."""
        return in_halves(lambda batch: self.score(batch, words), pairs)

    @classmethod
    def score_together(
        cls, scorers: Sequence[Self], pairs: Sequence[Pair], words: WordMeanings
    ) -> Iterable[Iterable[Outcome]]:
        """Return what `score` gives for each of some scorers. Override this to share their work."""
        return [scorer.outcomes(pairs, words) for scorer in scorers]


@dataclass(eq=False)
class TextScorer(Scorer):
    """A scorer from an outside function of two texts, such as a neural model.

    Args:
        name: What its row in a report is called.
        function: Takes a premise and a hypothesis as they were written, and returns a number.
        batch: If true, `function` takes a list of (premise, hypothesis), and returns a list.
        threshold: The score from which its verdict is yes.

    >>> contains = TextScorer("contains", lambda premise, hypothesis: hypothesis in premise)
    """

    name: str
    function: Callable[..., Any]
    batch: bool = False
    threshold: float | None = None

    def score_pair(self, pair: Pair, words: WordMeanings) -> Outcome:
        return self.function(pair.premise, pair.hypothesis)

    def score(self, pairs: Sequence[Pair], words: WordMeanings) -> Iterable[Outcome]:
        if self.batch:
            return self.function([(pair.premise, pair.hypothesis) for pair in pairs])
        return super().score(pairs, words)
