"""The commands that list what there is to choose from."""

import json
from typing import Any

from ccds_spark.cli.app import app
from ccds_spark.cli.options import JSON


@app.command(params=[JSON])
def models(as_json: bool) -> None:
    """List the models and measures.

    \b
    Example:
      ccds-spark models
    """
    from ccds_spark.scoring.selection import DEFAULT, MEASURES, MODELS, select

    listed: dict[str, Any] = {
        "default": {"model": DEFAULT.name, "measure": DEFAULT.measure},
        "models": {name: {"description": each.description} for name, each in MODELS.items()},
        "measures": {DEFAULT.measure: {"description": "the calibrated probability of entailment"}},
    }
    listed["measures"] |= {name: {"description": m.description} for name, m in MEASURES.items()}
    for scorer in select(["all"]):
        listed["models"][scorer.name].setdefault("measures", []).append(scorer.measure)
    if as_json:
        print(json.dumps(listed, indent=1))
        return
    width = max(map(len, [*MODELS, *MEASURES]))
    default = f"Models (the default is {DEFAULT.name}, with {DEFAULT.measure})"
    for heading, key in (default, "models"), ("Measures", "measures"):
        print(heading)
        for name, each in listed[key].items():
            print(f"  {name:<{width}}  {each['description']}")


@app.command(params=[JSON])
def settings(as_json: bool) -> None:
    """List the settings and their defaults.

    \b
    Example:
      ccds-spark settings
    """
    from ccds_spark.config import Settings

    if as_json:
        print(json.dumps(Settings().flatten(), indent=1))
        return
    for key, value in Settings().flatten().items():
        print(f"{key} = {json.dumps(value)}")  # This is TOML too, ready for --config.
