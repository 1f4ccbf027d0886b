"""The `score.*` settings."""

from dataclasses import dataclass
from typing import Literal

from ccds_spark.errors import CcdsError


@dataclass(frozen=True)
class ScoreSettings:
    # Seeds the bootstrap, the folds and the recast's draw.
    seed: int = 0
    # The share of the uniform distribution that r-kl and r-n mix into both meanings.
    smoothing: float = 0.01
    # The hypothesis's share of the mixture in the α-skew divergence.
    alpha: float = 0.99
    # Whether a verb's argument counts once for each occurrence, or once in all.
    argument_weighting: Literal["token", "type"] = "token"
    # How many of the most frequent basis words are features in the logical models and the recast.
    skew_features: int = 298
    # The weights of those features in the skew and partial-function models.
    skew_weighting: Literal["ratio", "log-ratio", "ppmi", "lmi"] = "ratio"
    # Bootstrap resamples behind each interval of a dataset.
    resamples: int = 1000
    # The same for the recast, which has far more entries and figures.
    recast_resamples: int = 200
    # How many ordered pairs of positives the recast draws. Each gives two entries.
    recast_pairs: int = 3000
    # Take every ordered pair of positives, and draw none.
    recast_all_pairs: bool = False

    def __post_init__(self) -> None:
        self._require("seed", self.seed >= 0, "0 or more")
        self._require("smoothing", 0 <= self.smoothing < 1, "at least 0 and below 1")
        self._require("alpha", 0 < self.alpha < 1, "above 0 and below 1")
        for key in ("skew_features", "resamples", "recast_resamples", "recast_pairs"):
            self._require(key, getattr(self, key) >= 1, "1 or more")

    def _require(self, key: str, holds: bool, expected: str) -> None:
        if not holds:
            raise CcdsError(f"score.{key} must be {expected}, not {getattr(self, key)}")
