"""The command that runs the papers' experiments."""

from collections.abc import Sequence
from typing import Any

import click

import ccds_spark
from ccds_spark.cli.app import app
from ccds_spark.cli.options import DATASET, READING, REQUIRED_OUT, SPARK, STORE
from ccds_spark.cli.stages import datasets, pipeline

Studies = Sequence[Sequence[str]]


@app.command(params=[STORE, REQUIRED_OUT, DATASET, *READING, *SPARK])
@click.option("--word-pair", nargs=4, multiple=True, metavar="WORD1 WORD2 BASE1 BASE2")
@click.option("--case-study", nargs=6, multiple=True, metavar="VERB NOUN VERB NOUN FEATURE FEATURE")
def reproduce(out: str, word_pair: Studies, case_study: Studies, **options: Any) -> None:
    """Run the papers' experiments on a store.

    Each --word-pair also compares two words over two basis words. Each --case-study also studies
    six words, such as: drink wine fill glass empty full.

    \b
    Example:
      ccds-spark reproduce --store store --out papers --dataset KS2016-VO.txt
    """
    from ccds_spark._util import files
    from ccds_spark.experiments.report import render_text
    from ccds_spark.spark.tasks import Tasks
    from ccds_spark.stages import reproduce as stage

    stages = pipeline(**options)
    model = ccds_spark.Model.open(stages.store, stages.settings)
    with Tasks(master=stages.master, conf=stages.conf) as tasks:
        results = stage.reproduce(tasks, model, out, datasets(**options), word_pair, case_study)
    print(f"\n{render_text(results)}\n")
    print(f"reproduction.html and reproduction.json are in {files.absolute(out)}")
