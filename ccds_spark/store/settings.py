"""The `refresh.*` settings."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from ccds_spark._util.settings import Positive, Section

Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]


@dataclass(frozen=True)
class RefreshSettings(Section):
    keep: Positive = 2  # how many builds stay, for readers that have one open and for rollback
    max_removal: Share = 0.2  # removing more than this share of the corpus's bytes needs a flag
    pin_frame: bool = False  # keep the frame even when the corpus has doubled
    lease_seconds: Positive = 300  # how long a killed writer blocks a store on S3 or HDFS
