"""The stores and settings that one report compares."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from ccds_spark._util import files
from ccds_spark.config import Overrides
from ccds_spark.datasets.dataset import shortest_ending
from ccds_spark.errors import CcdsError
from ccds_spark.model import Model

_NOT_IN_SCORES = ("score.seed", "score.resamples", "score.recast_")


def open_variants(
    stores: Sequence[files.Location], settings: Overrides, vary: Mapping[str, Sequence[Any]]
) -> dict[str, Model]:
    """A model for each store with each choice of values, by name. One alone has no name."""
    for key, values in vary.items():
        if not key.startswith("score.") or key.startswith(_NOT_IN_SCORES):
            raise CcdsError(
                f"--vary takes a score.* setting that changes scores, not {key}; for a setting "
                "of the store, build a store with each value and give them to --compare"
            )
        if isinstance(values, str) or len(set(map(str, values))) < max(2, len(values)):
            raise CcdsError(f"--vary needs two or more different values of {key}")
    roots = [files.absolute(store).rstrip("/") for store in stores]
    if len(set(roots)) < len(roots):
        raise CcdsError("--compare takes other stores than --store, each once")

    # The other stores were made with settings of their own.
    scoring = {key: value for key, value in settings.items() if key.startswith("score.")}
    variants = {}
    for root, values in product(roots, product(*vary.values())):
        chosen = dict(zip(vary, values, strict=True))
        model = Model.open(root, {**(settings if root == roots[0] else scoring), **chosen})
        model.snapshot.require("build", model.root)
        names = [shortest_ending(root, roots)] if len(roots) > 1 else []
        names += [f"{key.removeprefix('score.')}={value}" for key, value in chosen.items()]
        variants[",".join(names)] = model
    return variants
