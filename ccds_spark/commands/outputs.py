"""The commands that write files from a store, without Spark."""

from argparse import Namespace

from ccds_spark import files
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import wordnet
from ccds_spark.export import export_npz, export_table, export_word2vec
from ccds_spark.model import Model


def export(options: Namespace) -> None:
    model = Model.open(options.store)
    model.files(options.table)  # An unknown table, or one not yet made, is an error.
    if files.info(options.out).type.name == "Directory":
        raise CcdsError(f"{options.out} is a folder; --out names the file to write")
    parquet = options.out.lower().endswith(".parquet")
    if options.table == "densities" and not parquet:
        export_npz(model, options.words, options.kind, options.out)
    elif options.kind != "context":
        raise CcdsError("--kind is for densities as .npz")
    elif options.table == "vectors" and not parquet:
        export_word2vec(model, options.words, options.out)
    elif options.words:
        raise CcdsError("--words is for vectors as text, and densities as .npz")
    else:
        export_table(model, options.table, options.out)
    print(files.absolute(options.out))


def make_dataset(options: Namespace) -> None:
    model = Model.open(options.store)
    files.check_folder(options.out)
    attested = wordnet.Attested(model.table("arguments"), model.table("clauses"))
    choices = {"size": options.size, "seed": options.seed, "min_count": options.min_count}
    datasets = wordnet.make_datasets(model.lexicon, attested, options.wordnet, **choices)
    written = wordnet.write_datasets(datasets, f"{files.absolute(options.out)}/wordnet")
    for path, rows in zip(written, filter(None, datasets.values()), strict=True):
        print(f"{path}: {len(rows)} pairs")
