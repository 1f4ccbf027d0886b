"""The command that runs the papers' experiments."""

from argparse import Namespace

from ccds_spark._util import files
from ccds_spark.config import read_overrides
from ccds_spark.datasets.dataset import read_datasets
from ccds_spark.experiments.report import render_text
from ccds_spark.model import Model
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import reproduce as stage


def reproduce(options: Namespace) -> None:
    settings, conf = read_overrides(options.config, options.set)
    model = Model.open(options.store, settings)
    datasets = read_datasets(options.dataset, options.shape, options.dataset_encoding)
    studies = options.word_pair or [], options.case_study or []
    with Tasks(master=options.master, conf=conf) as tasks:
        results = stage.reproduce(tasks, model, options.out, datasets, *studies)
    print(f"\n{render_text(results)}\n")
    print(f"reproduction.html and reproduction.json are in {files.absolute(options.out)}")
