"""A dataset of which almost nothing could be read fails its run."""

from collections.abc import Mapping

import numpy as np

from ccds_spark._util.plain import Json
from ccds_spark.datasets.reading import ALMOST_NOTHING
from ccds_spark.errors import CcdsError, Reason
from ccds_spark.evaluation.scored import Scored
from ccds_spark.report.wording import leading, shorten


class Unreadable(CcdsError):
    """The run wrote all its results before it failed, and they are `metrics`."""

    metrics: Json


def count_usable(scored: Scored) -> int:
    """How many pairs were read as phrases, or have a score from more than a baseline."""
    usable = np.array([not isinstance(reading, Reason) for reading in scored.readings])
    for info, scores in scored.scores.items():
        if info.role != "baseline":
            usable |= ~np.isnan(scores.values)
    return int(usable.sum())


def check_usable(usable: Mapping[str, int], metrics: Json, out: str) -> None:
    """A file of a few pairs is let off, since its score sheet says it all."""
    failures = []
    for name, summary in metrics["datasets"].items():
        needed = ALMOST_NOTHING * summary["pairs"]
        if needed >= 1 and usable[name] < needed:
            reason = shorten(leading(summary)["coverage"]["reasons"][0]["reason"], 100)
            failures.append(f"{name} ({usable[name]:,} of {summary['pairs']:,} pairs; {reason})")
    if failures:
        error = Unreadable(
            f"almost nothing could be read of {', '.join(failures)}; if the columns were mistaken, "
            f"give --columns. All results are in {out}"
        )
        error.metrics = metrics
        raise error
