"""The commands that put questions to a store. They need neither Spark nor Java."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click

import ccds_spark
from ccds_spark.cli.app import app
from ccds_spark.cli.options import JSON, SETTINGS, SHAPE, STORE


@app.command(params=[STORE, SHAPE, JSON, *SETTINGS])
@click.argument("premise", required=False)
@click.argument("hypothesis", required=False)
@click.option("--model", help="see `ccds-spark models`; or your own, as MODULE.NAME")
@click.option("--measure", help="likewise")
@click.option("--explain", is_flag=True, help="show the proof, and the evidence for each word")
def entails(
    store: str,
    premise: str | None,
    hypothesis: str | None,
    config: str | None,
    assignments: Sequence[str],
    explain: bool,
    as_json: bool,
    **question: Any,
) -> None:
    """Say whether one text entails or contradicts another.

    PREMISE is a word, a phrase or some sentences, and HYPOTHESIS is what may follow from it. In a
    bare phrase, add a tag, as in sign/VERB, to choose a reading.

    With neither, it reads pairs from standard input, and answers each with a line of JSON. A line
    is {"premise": ..., "hypothesis": ...}, or two texts with a tab between them.

    \b
    Example:
      ccds-spark entails --store store 'No animal barked' 'No dog barked' --explain
    """
    from ccds_spark.cli.json_lines import answer_each

    is_stream = premise == "-" or (premise is None and not sys.stdin.isatty())
    if hypothesis is None and not is_stream:
        click.get_current_context().fail("give PREMISE and HYPOTHESIS, or pairs on standard input")
    model = open_model(store, config, assignments)
    method: Callable[..., Any] = model.explain if explain else model.entails
    ask = partial(method, **question)
    if premise is not None and hypothesis is not None:
        show(model, ask(premise, hypothesis), as_json)
    else:
        answer_each(sys.stdin.buffer, lambda x, y: ask(x, y).to_dict() | model.provenance)


@app.command(params=[STORE, SHAPE, JSON, *SETTINGS])
@click.argument("first")
@click.argument("second")
def relate(
    store: str, config: str | None, assignments: Sequence[str], as_json: bool, **question: Any
) -> None:
    """Say how two words relate: as synonyms, opposites, a kind and its category, and so on.

    FIRST and SECOND are words or compounds, such as hot, sign/VERB or 'lung cancer'.

    \b
    Example:
      ccds-spark relate --store store hot cold
    """
    model = open_model(store, config, assignments)
    show(model, model.relate(**question), as_json)


@app.command(params=[STORE, JSON, *SETTINGS])
@click.argument("word")
@click.option("--top", default=8, show_default=True, help="words in a list")
def word(store: str, word: str, top: int, as_json: bool, **settings: Any) -> None:
    """Show a word's contexts, neighbours, synonyms, opposites, hypernyms and hyponyms.

    WORD is written as dog, dogs or dog/NOUN.

    \b
    Example:
      ccds-spark word --store store sign/VERB
    """
    model = open_model(store, **settings)
    show(model, model.word(word, top), as_json)


def open_model(store: str, config: str | None, assignments: Sequence[str]) -> "ccds_spark.Model":
    from ccds_spark.config import read_overrides

    return ccds_spark.Model.open(store, read_overrides(config, assignments)[0])


def show(model: "ccds_spark.Model", answer: Any, as_json: bool) -> None:
    print(json.dumps(answer.to_dict() | model.provenance) if as_json else answer)
