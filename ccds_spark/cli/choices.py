"""The commands that list what there is to choose from."""

import json
from argparse import Namespace

from ccds_spark.config import Settings
from ccds_spark.scoring.selection import DEFAULT, MEASURES, MODELS


def models(options: Namespace) -> None:
    if options.json:
        listed = {
            "default": DEFAULT._asdict(),
            "models": {
                name: {"description": model.description, "measures": model.measures}
                for name, model in MODELS.items()
            },
            "measures": {name: {"description": m.description} for name, m in MEASURES.items()},
        }
        print(json.dumps(listed, indent=1))
        return
    width = max(map(len, [*MODELS, *MEASURES]))
    print(f"Models (the default is {DEFAULT.model}, with {DEFAULT.measure})")
    for name, model in MODELS.items():
        print(f"  {name:<{width}}  {model.description}")
    print("Measures")
    for name, measure in MEASURES.items():
        print(f"  {name:<{width}}  {measure.description}")


def settings(options: Namespace) -> None:
    if options.json:
        print(json.dumps(Settings().flatten(), indent=1))
        return
    for key, value in Settings().flatten().items():
        print(f"{key} = {json.dumps(value)}")  # This is TOML too, ready for --config.
