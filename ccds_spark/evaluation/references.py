"""Which scorer each other scorer is tested against."""

from collections.abc import Mapping, Sequence

import numpy as np

from ccds_spark.scoring.interface import ScorerInfo


def named(infos: Sequence[ScorerInfo], reference: str) -> ScorerInfo | None:
    """The first scorer that `MODEL[:MEASURE][@VARIANT]` fits.

    >>> print(named([ScorerInfo("additive", "cosine", variant="old")], "additive"))
    additive:cosine@old
    """
    for info in infos:
        plain = info.model, f"{info.model}:{info.measure}"
        if reference in (*plain, *(f"{name}@{info.variant}" for name in plain)):
            return info
    return None


def references(
    figures: Mapping[ScorerInfo, float], reference: str | None
) -> dict[ScorerInfo, ScorerInfo]:
    """Each scorer's reference, given each one's main figure. Some have none.

    The user names one scorer, or one variant. Otherwise a scorer of a later variant faces itself
    in the first, and any other faces the strongest baseline.
    """
    infos = list(figures)
    if reference and (chosen := named(infos, reference)):
        return {info: chosen for info in infos if info != chosen}
    variants = [info.variant for info in infos if info.variant]
    first = reference if reference in variants else next(iter(variants), "")
    baselines = [info for info in infos if info.role == "baseline" and not np.isnan(figures[info])]
    strongest = max(baselines, key=figures.__getitem__, default=None)
    found = {}
    for info in infos:
        if info.role == "baseline":
            continue
        if info.variant not in ("", first):
            found[info] = info._replace(variant=first)
        elif strongest:
            found[info] = strongest
    return found
