"""The commands that write files from a store, without Spark."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import click

import ccds_spark
from ccds_spark.cli.app import ListOption, app
from ccds_spark.cli.options import PATH, REQUIRED_OUT, STORE
from ccds_spark.errors import CcdsError

_KINDS = click.Choice(["context", "correlation", "gram", "hyponym", "operator"])
_USUAL_ENDINGS = {"vectors": ".txt", "densities": ".npz", "tensors": ".npz"}
# These promise a format that is not written.
_OTHER_FORMATS = (".tsv", ".json", ".jsonl", ".xlsx", ".npy", ".bin", ".pkl", ".gz", ".zst", ".zip")


@app.command(params=[STORE, REQUIRED_OUT])
@click.argument("table", metavar="WHAT")
@click.option("--words", cls=ListOption, help="only these words")
@click.option("--kind", type=_KINDS, default="context", help="of density matrix")
def export(store: str, table: str, out: str, words: Sequence[str], kind: Any) -> None:
    """Write a table, vectors, densities or tensors to a file.

    WHAT is vectors (.txt or .npz), densities or tensors (.npz), or a table such as tokens, words,
    pairs or arguments (.parquet, .csv, or sparse .npz). The ending of --out chooses the format.

    \b
    Example:
      ccds-spark export tensors --store store --words sign --out t.npz
    """
    from ccds_spark._util import files
    from ccds_spark.answers.suggestions import suggesting

    model = ccds_spark.Model.open(store)
    if table != "tensors":
        model.snapshot.require_table(table, model.root)
    if files.info(out).type.name == "Directory":
        raise CcdsError(f"{out} is a folder; --out names the file to write")
    ending = PurePath(out).suffix.lower()
    if ending in _OTHER_FORMATS or (ending == ".txt" and table != "vectors"):
        raise CcdsError(f"cannot write {table} as {ending}; see `ccds-spark export --help`")
    if ending not in (".parquet", ".csv", ".npz"):
        ending = _USUAL_ENDINGS.get(table, ".parquet")
    if kind != "context" and (table, ending) != ("densities", ".npz"):
        raise CcdsError("--kind is for densities as .npz")
    with suggesting(model.lexicon):
        _export(model, table, words, kind, out, ending)
    print(files.absolute(out))


def _export(
    model: "ccds_spark.Model", table: str, words: Sequence[str], kind: Any, out: str, ending: str
) -> None:
    from ccds_spark import export as exports

    match table, ending:
        case "vectors", ".txt":
            exports.export_word2vec(model, words, out)
        case "vectors", ".npz":
            exports.export_vectors(model, words, out)
        case "densities", ".npz":
            exports.export_densities(model, words, out, kind)
        case "tensors", ".npz":
            exports.export_tensors(model, words, out)
        case "tensors", _:
            raise CcdsError("tensors are written only as .npz")
        case _, ".npz":
            exports.export_sparse(model, table, words, out)
        case _ if words:
            raise CcdsError("--words is for .npz files, and for vectors as text")
        case _, ".csv":
            exports.export_csv(model, table, out)
        case _:
            exports.export_parquet(model, table, out)


@app.command(params=[STORE, REQUIRED_OUT])
@click.option("--wordnet", type=PATH, required=True, help="such as /usr/share/wordnet")
@click.option("--size", default=200, show_default=True, help="entailments of each shape")
@click.option("--seed", default=0, show_default=True)
@click.option("--min-count", default=500, show_default=True, help="for every word")
def make_dataset(store: str, out: str, wordnet: str, **choices: int) -> None:
    """Build entailment sets from WordNet and a store's phrases.

    \b
    Example:
      ccds-spark make-dataset --store store --wordnet /usr/share/wordnet --out sets
    """
    from ccds_spark._util import files
    from ccds_spark.datasets import generation

    model = ccds_spark.Model.open(store)
    files.check_folder(out)
    counts = model.table("arguments"), model.table("clauses")
    datasets = generation.make_datasets(model.lexicon, *counts, wordnet, **choices)
    written = generation.write_datasets(datasets, f"{files.absolute(out)}/wordnet")
    for path, rows in zip(written, filter(None, datasets.values()), strict=True):
        print(f"{path}: {len(rows)} pairs")
