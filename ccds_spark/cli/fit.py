"""The command that fits the classifier of word relations."""

from collections.abc import Sequence
from typing import Any

import click

import ccds_spark
from ccds_spark.cli.app import ListOption, app
from ccds_spark.cli.options import DATASET, PATH, READING, REQUIRED_OUT, SETTINGS, STORE
from ccds_spark.cli.stages import datasets
from ccds_spark.errors import CcdsError

_FROM_NOTHING = [
    click.Option(["--wordnet"], type=PATH, help="first fit new weights to this WordNet"),
    ListOption(["--small-store"], type=PATH, help="with --wordnet, also learn from these stores"),
    ListOption(["--exclude"], type=PATH, help="with --wordnet, leave out these datasets' pairs"),
]


@app.command(params=[STORE, DATASET, REQUIRED_OUT, *READING, *_FROM_NOTHING, *SETTINGS])
def fit(
    store: str,
    out: str,
    wordnet: str | None,
    small_store: Sequence[str],
    exclude: Sequence[str],
    **options: Any,
) -> None:
    """Refit the classifier of word relations to your labelled pairs.

    It prints cross-validated figures, and writes weights for the setting score.weights.

    \b
    Example:
      ccds-spark fit --store store --dataset pairs.csv --out weights.json
    """
    from ccds_spark import fitting
    from ccds_spark._util import files
    from ccds_spark._util.display import align, printable
    from ccds_spark.config import read_overrides
    from ccds_spark.datasets.dataset import read_datasets

    if not (wordnet or options["dataset"]):
        raise CcdsError("there is nothing to fit to; give --dataset or --wordnet")
    if (small_store or exclude) and not wordnet:
        raise CcdsError("--small-store and --exclude need --wordnet")
    if files.info(out).type.name == "Directory":
        raise CcdsError(f"{out} is a folder; --out names the file to write")
    files.check_folder(files.absolute(out).rpartition("/")[0] or "/")
    settings, _ = read_overrides(options["config"], options["assignments"])
    model, labelled = ccds_spark.Model.open(store, settings), datasets(**options)

    network = None
    if wordnet:
        models = [model, *map(ccds_spark.Model.open, small_store)]
        seed = model.settings.score.seed
        network = fitting.fit_to_wordnet(models, wordnet, read_datasets(exclude), seed)
    if labelled:
        network, figures = fitting.refit(model, labelled, network)
        print(*map(printable, [figures.caption, *align(figures)]), sep="\n")
    assert network is not None
    files.write_text(out, network.to_json())
    print(f"Use these weights with: --set score.weights={files.absolute(out)}")
