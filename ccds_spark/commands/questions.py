"""The commands that only read, and need neither Spark nor Java."""

import dataclasses
import json
from argparse import Namespace

from ccds_spark.composition.scorers import DEFAULT, MEASURES, MODELS
from ccds_spark.config import Settings, read_overrides
from ccds_spark.model import Model


def entails(options: Namespace) -> None:
    model = Model.open(options.store, read_overrides(options.config, options.set)[0])
    found = model.entails(
        options.premise, options.hypothesis, options.model, options.measure, options.shape
    )
    if options.json:
        print(json.dumps(dataclasses.asdict(found) | model.provenance))
    else:
        scorer = f"{found.model}, {found.measure}"
        verdict = {True: "yes  ", False: "no  ", None: ""}[found.verdict]
        notes = f"{scorer}; the evidence is thin" if found.thin else scorer
        print(f"{found.score:.3f}  {verdict}{found.premise} => {found.hypothesis}  ({notes})")


def models(options: Namespace) -> None:
    width = max(map(len, [*MODELS, *MEASURES]))
    print(f"Models (the default is {DEFAULT.model}, with {DEFAULT.measure})")
    for name, model in MODELS.items():
        print(f"  {name:<{width}}  {model.description}")
    print("Measures")
    for name, measure in MEASURES.items():
        print(f"  {name:<{width}}  {measure.description}")


def settings(options: Namespace) -> None:
    for key, value in Settings().flatten().items():
        print(f"{key} = {json.dumps(value)}")  # This is TOML too, ready for --config.
