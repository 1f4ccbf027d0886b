"""What one report compares: its stores and settings, and the scorers that run on each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

from ccds_spark._util import files
from ccds_spark.config import Overrides
from ccds_spark.datasets.dataset import Dataset, shortest_ending
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation.predictions import metric_names
from ccds_spark.evaluation.references import named
from ccds_spark.evaluation.scored import Scored, in_variant
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.model import Model
from ccds_spark.scoring.interface import Scorer, ScorerInfo
from ccds_spark.scoring.selection import DEFAULT, Choices, select

Plan: TypeAlias = dict[str, dict[str, list[Scorer]]]
"""The scorers to run, by variant and then by dataset."""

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
    lexicons: dict[tuple[str, int], StoredLexicon] = {}
    for root, values in product(roots, product(*vary.values())):
        chosen = dict(zip(vary, values, strict=True))
        model = Model.open(root, {**(settings if root == roots[0] else scoring), **chosen})
        model.snapshot.require("build", model.root)
        # No `score.*` key changes a lexicon, and its caches may take a gigabyte.
        model.lexicon = lexicons.setdefault((root, model.snapshot.number), model.lexicon)
        names = [shortest_ending(root, roots)] if len(roots) > 1 else []
        names += [f"{key.removeprefix('score.')}={value}" for key, value in chosen.items()]
        variants[",".join(names)] = model
    return variants


def plan_scorers(variants: Sequence[str], datasets: Sequence[Dataset], models: Choices) -> Plan:
    """Unless the user chooses, the default scorer runs alone where others have no main figure."""
    chosen = select(models)
    alone = {d.name for d in datasets if metric_names(d)[:1] in ([], ["relation_f1"])}
    first = {d.name: [DEFAULT] if d.name in alone and not models else chosen for d in datasets}
    later = {name: [s for s in each if s.role != "baseline"] for name, each in first.items()}
    return {variant: first if variant == variants[0] else later for variant in variants}


def check_names(plan: Plan, storeless: Mapping[str, Scored], reference: str | None) -> None:
    """Refuse two rows of one name, or a reference that names nothing."""
    every: list[ScorerInfo] = []
    for dataset, extra in storeless.items():
        infos = [in_variant(s.info, name) for name, own in plan.items() for s in own[dataset]]
        infos += extra.scores
        [(text, count)] = Counter(map(str, infos)).most_common(1)
        if count > 1:
            raise CcdsError(f"two scorers are called {text}; give each a name of its own")
        every += infos
    if reference and reference not in plan and not named(every, reference):
        choices = ", ".join(dict.fromkeys([*filter(None, plan), *map(str, every)]))
        raise CcdsError(f"--reference {reference} is not in this run; choose from {choices}")
