"""The `refresh.*` settings."""

from dataclasses import dataclass

from ccds_spark.errors import CcdsError


@dataclass(frozen=True)
class RefreshSettings:
    keep: int = 2  # how many builds stay, for readers that have one open and for rollback
    max_removal: float = 0.2  # removing more than this share of the corpus's bytes needs a flag
    pin_frame: bool = False  # keep the frame even when the corpus has doubled
    lease_seconds: int = 300  # how long a killed writer blocks a store that is not on local disk

    def __post_init__(self) -> None:
        for key in ("keep", "lease_seconds"):
            if getattr(self, key) < 1:
                raise CcdsError(f"refresh.{key} must be at least 1, not {getattr(self, key)}")
        if not 0 <= self.max_removal <= 1:
            raise CcdsError(f"refresh.max_removal must be from 0 to 1, not {self.max_removal}")
