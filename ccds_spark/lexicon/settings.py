"""The `space.*` and `density.*` settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from ccds_spark._util.arrays import Ints
from ccds_spark._util.settings import Positive, Section, Seed

# A density matrix grows with the square of the dimensions: 2 MB a word at the limit.
Dimensions = Annotated[int, Meta(ge=1, le=1000, description="a whole number from 1 to 1000")]
StoredWords = Annotated[
    Annotated[int, Meta(ge=0)] | Literal["all"], Meta(description="a whole number, or all")
]


@dataclass(frozen=True)
class SpaceSettings(Section):
    weighting: Literal["lmi", "ppmi", "ratio", "log-ratio"] = "lmi"
    reduction: Literal["nmf", "svd"] = "nmf"
    dimensions: Dimensions = 300
    iterations: Positive = 30  # of NMF
    fit_words: Positive = 20_000  # the reduction is fitted to this many of the commonest targets
    seed: Seed = 0


@dataclass(frozen=True)
class DensitySettings(Section):
    min_count: Positive = 1  # a target seen this often has density matrices
    stored_words: StoredWords = 0  # how many of the commonest have theirs summed by `build`

    def stored(self, frequencies: Ints) -> int:
        """How many matrices are stored, given the targets' frequencies."""
        every = int((frequencies >= self.min_count).sum())
        return every if self.stored_words == "all" else min(every, self.stored_words)
