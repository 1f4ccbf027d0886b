"""The commands that put questions to a store. They need neither Spark nor Java."""

import json
from argparse import Namespace

from ccds_spark.answers.shown import Shown
from ccds_spark.config import read_overrides
from ccds_spark.model import Model


def entails(options: Namespace) -> None:
    model = Model.open(options.store, read_overrides(options.config, options.set)[0])
    ask = model.explain if options.explain else model.entails
    found = ask(options.premise, options.hypothesis, options.model, options.measure, options.shape)
    _show(model, found, options)


def word(options: Namespace) -> None:
    model = Model.open(options.store)
    _show(model, model.word(options.word, options.top), options)


def _show(model: Model, answer: Shown, options: Namespace) -> None:
    print(json.dumps(answer.to_dict() | model.provenance) if options.json else answer)
