"""The commands that put questions to a store. They need neither Spark nor Java."""

import json
from collections.abc import Sequence
from typing import Any

import click

import ccds_spark
from ccds_spark.cli.app import app
from ccds_spark.cli.options import JSON, SETTINGS, SHAPE, STORE


@app.command(params=[STORE, SHAPE, JSON, *SETTINGS])
@click.argument("premise")
@click.argument("hypothesis")
@click.option("--model", help="see `ccds-spark models`; or your own, as MODULE.NAME")
@click.option("--measure", help="likewise")
@click.option("--explain", is_flag=True, help="show the evidence, word by word")
def entails(
    store: str,
    config: str | None,
    assignments: Sequence[str],
    explain: bool,
    as_json: bool,
    **question: Any,
) -> None:
    """Say how far one phrase entails another.

    PREMISE is a word or phrase, and HYPOTHESIS is what may follow from it. Add a tag, as in
    sign/VERB, to choose a reading.

    \b
    Example:
      ccds-spark entails --store store 'sign contract' 'write agreement'
    """
    from ccds_spark.config import read_overrides

    model = ccds_spark.Model.open(store, read_overrides(config, assignments)[0])
    ask = model.explain if explain else model.entails
    _show(model, ask(**question), as_json)


@app.command(params=[STORE, JSON])
@click.argument("word")
@click.option("--top", default=8, show_default=True, help="words in a list")
def word(store: str, word: str, top: int, as_json: bool) -> None:
    """Show a word's contexts, neighbours, hypernyms and hyponyms.

    WORD is written as dog, dogs or dog/NOUN.

    \b
    Example:
      ccds-spark word --store store sign/VERB
    """
    model = ccds_spark.Model.open(store)
    _show(model, model.word(word, top), as_json)


def _show(model: "ccds_spark.Model", answer: Any, as_json: bool) -> None:
    print(json.dumps(answer.to_dict() | model.provenance) if as_json else answer)
