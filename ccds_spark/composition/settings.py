"""The `score.*` settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from ccds_spark._util import files
from ccds_spark._util.settings import Positive, Section, Seed


@dataclass(frozen=True)
class ScoreSettings(Section):
    # Seeds the bootstrap, the folds and the recast's draw.
    seed: Seed = 0
    # The share of the uniform distribution that r-kl and r-n mix into both meanings.
    smoothing: Annotated[float, Meta(ge=0, lt=1, description="at least 0 and below 1")] = 0.01
    # The hypothesis's share of the mixture in the α-skew divergence.
    alpha: Annotated[float, Meta(gt=0, lt=1, description="above 0 and below 1")] = 0.99
    # Whether a verb's argument counts once for each occurrence, or once in all.
    argument_weighting: Literal["token", "type"] = "token"
    # How many of the most frequent basis words are features in the logical models and the recast.
    skew_features: Positive = 298
    # The weights of those features in the skew and partial-function models.
    skew_weighting: Literal["ratio", "log-ratio", "ppmi", "lmi"] = "ratio"
    # Bootstrap resamples behind each interval of a dataset.
    resamples: Positive = 1000
    # The same for the recast, which has far more entries and figures.
    recast_resamples: Positive = 200
    # How many ordered pairs of positives the recast draws. Each gives two entries.
    recast_pairs: Positive = 3000
    # Take every ordered pair of positives, and draw none.
    recast_all_pairs: bool = False
    # What parses sentences for the default scorer.
    parser: Annotated[
        str, Meta(pattern="^(fast|spacy:.+)$", description="fast or spacy:PIPELINE")
    ] = "fast"
    # Outside knowledge of word relations: a WordNet folder, tables of relations, or both.
    knowledge: Annotated[tuple[str, ...], Meta(description="paths, with commas between")] = ()
    # A file from `ccds-spark fit`, in place of the classifier's own weights.
    weights: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        # A store may remember these, and executors have other working folders.
        object.__setattr__(self, "knowledge", tuple(map(files.anchored, self.knowledge)))
        object.__setattr__(self, "weights", self.weights and files.anchored(self.weights))
