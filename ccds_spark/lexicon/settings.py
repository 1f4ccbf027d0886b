"""The `space.*` and `density.*` settings."""

from dataclasses import dataclass
from typing import Literal

from ccds_spark.errors import CcdsError

MAX_DIMENSIONS = 1000
"""A density matrix grows with the square of the dimensions: 2 MB a word at this limit."""


@dataclass(frozen=True)
class SpaceSettings:
    weighting: Literal["lmi", "ppmi", "ratio", "log-ratio"] = "lmi"
    reduction: Literal["nmf", "svd"] = "nmf"
    dimensions: int = 300
    iterations: int = 30  # of NMF
    fit_words: int = 20_000  # the reduction is fitted to this many of the commonest targets
    seed: int = 0

    def __post_init__(self) -> None:
        for key in ("dimensions", "iterations", "fit_words"):
            if getattr(self, key) < 1:
                raise CcdsError(f"space.{key} must be at least 1, not {getattr(self, key)}")
        if self.dimensions > MAX_DIMENSIONS:
            raise CcdsError(f"space.dimensions must be at most {MAX_DIMENSIONS}")
        if self.seed < 0:
            raise CcdsError("space.seed must not be negative")


@dataclass(frozen=True)
class DensitySettings:
    min_count: int = 100  # a target seen this often has density matrices

    def __post_init__(self) -> None:
        if self.min_count < 1:
            raise CcdsError(f"density.min_count must be at least 1, not {self.min_count}")
