"""The commands that list what there is to choose from."""

import json

from ccds_spark.cli.app import app
from ccds_spark.cli.options import JSON


@app.command(params=[JSON])
def models(as_json: bool) -> None:
    """List the models and measures.

    \b
    Example:
      ccds-spark models
    """
    from ccds_spark.scoring.selection import DEFAULT, MEASURES, MODELS

    if as_json:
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
