"""The commands that run Spark jobs."""

from argparse import Namespace
from typing import Any

from ccds_spark._util import files
from ccds_spark._util.display import printable
from ccds_spark.config import read_overrides
from ccds_spark.datasets.dataset import Dataset, read_datasets
from ccds_spark.errors import CcdsError
from ccds_spark.report.render import render_text
from ccds_spark.stages.job import rebased
from ccds_spark.stages.pipeline import Pipeline


def run(options: Namespace) -> None:
    _run(options, options.corpus, rebase=False)


def refresh(options: Namespace) -> None:
    if options.dry_run:
        _preview(options)
    else:
        _run(options, [], options.rebase)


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
    allow = getattr(options, "allow_removal", False)
    forget = getattr(options, "forget", ())
    return Pipeline(options.store, settings, None, options.master, conf, allow, forget)


def show(metrics: dict[str, Any], out: str) -> None:
    print(f"\n{render_text(metrics)}\n")
    print(f"Report: {files.absolute(out)}/report.html")
    for path in metrics["files"]:
        if path.endswith(".scores.csv"):
            print(f"Scores: {files.absolute(out)}/{path}")


def _run(options: Namespace, corpus: list[str], rebase: bool) -> None:
    stages = pipeline(options)
    if not options.dataset and (options.models or options.shape):
        raise CcdsError("--models and --shape need a --dataset")
    out = options.out or stages.default_out
    if metrics := stages.run(corpus, _datasets(options), out, _models(options), rebase):
        show(metrics, out)
    else:
        print(f"The store is ready: {files.absolute(options.store)}")


def _preview(options: Namespace) -> None:
    found, snapshot = pipeline(options).preview()
    for kind, paths in found.changes.items():
        for path in paths:
            print(f"{kind:<8}{printable(path)}")
    current = rebased(snapshot).stages if options.rebase else snapshot.stages
    changed = found.arrivals or found.gone
    due = [stage for stage in ("ingest", "count", "build") if changed or stage not in current]
    print(f"A refresh would run {', '.join(due)}." if due else "The store is up to date.")
    if not options.allow_removal:
        found.check_removal(snapshot.settings["refresh.max_removal"])


def _datasets(options: Namespace) -> list[Dataset]:
    return read_datasets(options.dataset, options.shape, options.dataset_encoding)


def _models(options: Namespace) -> list[str]:
    return [name for names in options.models for name in names.split(",")]
