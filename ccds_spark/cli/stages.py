"""The commands that run Spark jobs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ccds_spark._util.display import printable
from ccds_spark.cli.app import ListOption, app
from ccds_spark.cli.options import (
    DATASET,
    OUT,
    PATH,
    READING,
    REQUIRED_OUT,
    SCORE_COLUMNS,
    SPARK,
    STORE,
)
from ccds_spark.errors import CcdsError

if TYPE_CHECKING:
    from ccds_spark.datasets.dataset import Dataset
    from ccds_spark.stages.pipeline import Pipeline

_CORPUS = [
    ListOption(["--corpus"], type=PATH, required=True, help="files, folders or globs"),
    click.Option(["--format"], help="the corpus's format, if its file names do not show it"),
]
_REMOVAL = click.Option(["--allow-removal"], is_flag=True, help="even if many files have gone")
_VERIFY = click.Option(["--verify"], is_flag=True, help="trust no sizes or times: read every file")
_MODELS = ListOption(["--models"], help="each MODEL, MODEL:MEASURE or all; your own as MODULE.NAME")
_SCORING = [DATASET, OUT, _MODELS, SCORE_COLUMNS, *READING]


@app.command(params=[STORE, *_CORPUS, _REMOVAL, _VERIFY, *_SCORING, *SPARK])
def run(corpus: Sequence[str], **options: Any) -> None:
    """Ingest, count, build and score.

    \b
    Example:
      ccds-spark run --corpus texts/ --store store --dataset pairs.csv --out results
    """
    _run(corpus, rebase=False, **options)


@app.command(params=[STORE, _REMOVAL, _VERIFY, *_SCORING, *SPARK])
@click.option("--rebase", is_flag=True, help="make a new frame from the stored tokens")
@click.option("--dry-run", is_flag=True, help="only show what would change")
@click.option("--forget", cls=ListOption, type=PATH, help="drop these corpus paths")
def refresh(rebase: bool, dry_run: bool, **options: Any) -> None:
    """Follow the changes in a store's corpus.

    \b
    Example:
      ccds-spark refresh --store store --dataset pairs.csv --out results
    """
    if dry_run:
        _preview(pipeline(**options), rebase)
    else:
        _run([], rebase, **options)


@app.command(params=[STORE, *_CORPUS, _REMOVAL, _VERIFY, *SPARK])
def ingest(corpus: Sequence[str], **options: Any) -> None:
    """Add text to a store.

    \b
    Example:
      ccds-spark ingest --corpus 'texts/*.jsonl.gz' --store store
    """
    pipeline(**options).ingest(corpus)


@app.command(params=[STORE, *SPARK])
def count(**options: Any) -> None:
    """Count pairs, triples and arguments.

    \b
    Example:
      ccds-spark count --store store --set count.window=3
    """
    pipeline(**options).count()


@app.command(params=[STORE, *SPARK])
def build(**options: Any) -> None:
    """Make vectors and density matrices.

    \b
    Example:
      ccds-spark build --store store --set space.dimensions=100
    """
    pipeline(**options).build()


@app.command(params=[STORE, REQUIRED_OUT, _MODELS, SCORE_COLUMNS, *READING, *SPARK])
@click.option("--dataset", cls=ListOption, type=PATH, required=True, help=DATASET.help)
@click.option("--compare", cls=ListOption, type=PATH, help="other stores, for the same report")
@click.option("--vary", multiple=True, metavar="KEY=A,B", help="compare values of a score.* key")
@click.option("--reference", help="to test against: MODEL[:MEASURE][@VARIANT], or a variant")
def score(
    out: str,
    models: Sequence[str],
    compare: Sequence[str],
    vary: Sequence[str],
    reference: str | None,
    **options: Any,
) -> None:
    """Score datasets.

    \b
    Example:
      ccds-spark score --store store --dataset KS2016-VO.txt --out results --models all
    """
    values = {key: each.split(",") for key, each in _assignments("--vary", vary)}
    stages, read = pipeline(**options), datasets(**options)
    with _shown_anyway(out):
        metrics = stages.score(
            read, out, _split(models), compare=compare, vary=values, reference=reference
        )
    show(metrics, out)


def pipeline(
    store: str,
    master: str | None,
    config: str | None,
    assignments: Sequence[str],
    format: str | None = None,
    allow_removal: bool = False,
    forget: Sequence[str] = (),
    verify: bool = False,
    **_: Any,
) -> "Pipeline":
    """The pipeline that a command's options describe. Its other options are ignored."""
    from ccds_spark.config import read_overrides
    from ccds_spark.spark.tasks import Tasks
    from ccds_spark.stages.pipeline import Pipeline

    settings, conf = read_overrides(config, assignments)
    # Under spark-submit this starts the session at once, and keeps it for the whole command.
    click.get_current_context().with_resource(Tasks(None, master, conf))
    if format:
        settings["ingest.format"] = format
    return Pipeline(store, settings, None, master, conf, allow_removal, forget, verify)


def datasets(
    dataset: Sequence[str], shape: str | None, dataset_encoding: str, **options: Any
) -> list["Dataset"]:
    """The datasets that a command's options name. Its other options are ignored."""
    from ccds_spark.datasets.dataset import read_datasets

    rows: dict[str, list[str]] = {}
    for column, value in _assignments("--rows", options.get("rows", ())):
        rows.setdefault(column, []).append(value)
    return read_datasets(
        dataset,
        shape,
        dataset_encoding,
        columns=dict(_assignments("--columns", options.get("columns", ()))),
        rows=rows,
        labels=dict(_assignments("--labels", options.get("labels", ()))),
        positive=options.get("positive", ()),
        positive_above=options.get("positive_above"),
        scores=options.get("score_columns", ()),
        metric=options.get("metric"),
    )


def show(metrics: dict[str, Any], out: str) -> None:
    """Print a run's main tables, and where its files are."""
    from ccds_spark._util import files
    from ccds_spark.report.render import render_text

    print(f"\n{render_text(metrics)}\n")
    print(f"Report: {files.absolute(out)}/report.html")
    for path in metrics["files"]:
        if path.endswith(".scores.csv"):
            print(f"Scores: {files.absolute(out)}/{path}")


def _run(
    corpus: Sequence[str], rebase: bool, out: str | None, models: Sequence[str], **options: Any
) -> None:
    from ccds_spark._util import files

    stages = pipeline(**options)
    if not options["dataset"] and (models or options["shape"]):
        raise CcdsError("--models and --shape need a --dataset")
    out = out or stages.default_out
    with _shown_anyway(out):
        metrics = stages.run(corpus, datasets(**options), out, _split(models), rebase)
    if metrics:
        show(metrics, out)
    else:
        print(f"The store is ready: {files.absolute(stages.store)}")


@contextmanager
def _shown_anyway(out: str) -> Iterator[None]:
    """One unreadable dataset fails the command, but does not hide the results of the others."""
    from ccds_spark.stages.unreadable import Unreadable

    try:
        yield
    except Unreadable as error:
        show(error.metrics, out)
        raise


def _assignments(flag: str, given: Sequence[str]) -> Iterator[tuple[str, str]]:
    for each in given:
        key, equals, value = each.partition("=")
        if not equals:
            raise CcdsError(f"{flag} takes NAME=VALUE, not {each!r}")
        yield key.strip(), value.strip()


def _preview(stages: "Pipeline", rebase: bool) -> None:
    found, due, stale, settings, damaged = stages.preview(rebase)
    for kind, paths in (found.by_kind | {"stale": stale, "damaged": damaged}).items():
        for path in paths:
            print(f"{kind:<8}{printable(path)}")
    print(f"A refresh would run {', '.join(due)}." if due else "The store is up to date.")
    if not stages.allow_removal:
        found.check_removal(settings.refresh.max_removal)


def _split(models: Sequence[str]) -> list[str]:
    return [name for names in models for name in names.split(",")]
