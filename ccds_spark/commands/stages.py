"""The commands that run Spark jobs."""

from argparse import Namespace
from typing import Any

from ccds_spark import files
from ccds_spark.config import read_overrides
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation.datasets import Dataset, read_datasets
from ccds_spark.evaluation.report import render_text
from ccds_spark.stages.pipeline import Pipeline


def run(options: Namespace) -> None:
    stages = pipeline(options)
    if not options.dataset and (options.models or options.shape):
        raise CcdsError("--models and --shape need a --dataset")
    out = options.out or stages.default_out
    if metrics := stages.run(options.corpus, _datasets(options), out, _models(options)):
        show(metrics, out)
    else:
        print(f"The store is ready: {files.absolute(options.store)}")


def ingest(options: Namespace) -> None:
    pipeline(options).ingest(options.corpus)


def count(options: Namespace) -> None:
    pipeline(options).count()


def build(options: Namespace) -> None:
    pipeline(options).build()


def score(options: Namespace) -> None:
    show(pipeline(options).score(_datasets(options), options.out, _models(options)), options.out)


def pipeline(options: Namespace) -> Pipeline:
    settings, conf = read_overrides(options.config, options.set)
    if getattr(options, "format", None):
        settings["ingest.format"] = options.format
    return Pipeline(options.store, settings, master=options.master, conf=conf)


def show(metrics: dict[str, Any], out: str) -> None:
    print(f"\n{render_text(metrics)}\n")
    print(
        f"report.html, metrics.json, scores.parquet and recast.parquet are in {files.absolute(out)}"
    )


def _datasets(options: Namespace) -> list[Dataset]:
    return read_datasets(options.dataset, options.shape, options.dataset_encoding)


def _models(options: Namespace) -> list[str]:
    return [name for names in options.models for name in names.split(",")]
