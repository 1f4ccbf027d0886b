"""The manual names what the code has."""

import re
from dataclasses import fields
from pathlib import Path
from pkgutil import resolve_name

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.scoring.builtin_measures import MEASURES
from ccds_spark.scoring.builtin_models import MODELS

DOCS = Path(__file__).parents[2] / "docs"


def quoted(page):
    return set(re.findall(r"`([^`\n]+)`", (DOCS / page).read_text(encoding="utf-8")))


def test_every_model_measure_and_setting_is_described():
    models = {
        name.removeprefix(model.variant_of.name if model.variant_of else "")
        for name, model in MODELS.items()
    }
    settings = {f"score.{field.name}" for field in fields(ScoreSettings)}
    assert models | set(MEASURES) | settings <= quoted("models.md")


def test_every_function_that_the_papers_are_mapped_to_exists():
    pattern = r"(algebra|measures|composition|counting|datasets|relations|lexicon|evaluation|model)"
    pattern += r"(\.\w+)+"
    names = [name for name in quoted("papers.md") if re.fullmatch(pattern, name)]
    assert names
    for name in names:
        resolve_name(f"ccds_spark.{name}")
