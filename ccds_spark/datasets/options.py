"""What a user can say outright about a dataset's file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ccds_spark.errors import CcdsError

ROLES = (
    "premise", "hypothesis", "label", "rating", "relation", "kind", "split", "shape", "rater",
)  # fmt: skip
METRICS = ("auc", "average_precision", "accuracy", "spearman", "relation_f1")


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_dataset`. A column is named by its heading, or its number from 1.

    Attributes:
        columns: The column of each role: `{"premise": "a", "label": 3}`. "" means none.
        rows: The value, or the values, that a row must have in a column: `{"fold": "test"}`.
        labels: What the file's labels stand for: `{"0": "entailment", "-1": "-"}`.
        positive: The labels that are entailments. No other is one.
        positive_above: The rating above which a pair is an entailment.
        scores: Columns of scores or labels from elsewhere. Each gets a row in the report.
        metric: The main metric, in place of the dataset's usual one.
    """

    columns: Mapping[str, str | int] = field(default_factory=dict)
    rows: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    positive: str | Sequence[str] = ()
    positive_above: float | None = None
    scores: str | Sequence[str] = ()
    metric: str | None = None

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise CcdsError(f"--columns has no role {role!r}; choose from {', '.join(ROLES)}")
        if self.metric not in (None, *METRICS):
            raise CcdsError(f"unknown metric {self.metric!r}; choose from {', '.join(METRICS)}")
        if self.positive and self.positive_above is not None:
            raise CcdsError("give --positive or --positive-above, but not both")


def several(given: str | Sequence[str]) -> list[str]:
    """One value or many, as a list of text."""
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))
