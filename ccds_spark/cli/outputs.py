"""The commands that write files from a store, without Spark."""

from argparse import Namespace
from pathlib import PurePath

from ccds_spark import export as exports
from ccds_spark._util import files
from ccds_spark.answers.suggestions import suggesting
from ccds_spark.datasets import generation
from ccds_spark.errors import CcdsError
from ccds_spark.model import Model

_USUAL_ENDINGS = {"vectors": ".txt", "densities": ".npz", "tensors": ".npz"}
# These promise a format that is not written.
_OTHER_FORMATS = (".tsv", ".json", ".jsonl", ".xlsx", ".npy", ".bin", ".pkl", ".gz", ".zst", ".zip")


def export(options: Namespace) -> None:
    """The file's ending chooses the format."""
    model, table, out = Model.open(options.store), options.what, options.out
    if table != "tensors":
        model.files(table)  # An unknown table, or one not yet made, is an error.
    if files.info(out).type.name == "Directory":
        raise CcdsError(f"{out} is a folder; --out names the file to write")
    ending = PurePath(out).suffix.lower()
    if ending in _OTHER_FORMATS or (ending == ".txt" and table != "vectors"):
        raise CcdsError(f"cannot write {table} as {ending}; see `ccds-spark export --help`")
    if ending not in (".parquet", ".csv", ".npz"):
        ending = _USUAL_ENDINGS.get(table, ".parquet")
    if options.kind != "context" and (table, ending) != ("densities", ".npz"):
        raise CcdsError("--kind is for densities as .npz")
    with suggesting(model.lexicon):
        _export(model, options, ending)
    print(files.absolute(out))


def _export(model: Model, options: Namespace, ending: str) -> None:
    table, words, out = options.what, options.words, options.out
    match table, ending:
        case "vectors", ".txt":
            exports.export_word2vec(model, words, out)
        case "vectors", ".npz":
            exports.export_vectors(model, words, out)
        case "densities", ".npz":
            exports.export_densities(model, words, out, options.kind)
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


def make_dataset(options: Namespace) -> None:
    model = Model.open(options.store)
    files.check_folder(options.out)
    attested = generation.Attested(model.table("arguments"), model.table("clauses"))
    choices = {"size": options.size, "seed": options.seed, "min_count": options.min_count}
    datasets = generation.make_datasets(model.lexicon, attested, options.wordnet, **choices)
    written = generation.write_datasets(datasets, f"{files.absolute(options.out)}/wordnet")
    for path, rows in zip(written, filter(None, datasets.values()), strict=True):
        print(f"{path}: {len(rows)} pairs")
