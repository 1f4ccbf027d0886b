"""Write a store's contents for other programs."""

import json
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark import files
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.lexicon.spelling import spelt_out
from ccds_spark.model import Model
from ccds_spark.store.tables import STAGE_OF


def write_parquet(model: Model, pieces: Iterable[pa.Table], out: files.Location) -> None:
    """One file from one table or more, with the model's snapshot and frame in its metadata."""
    pieces = iter(pieces)
    first = next(pieces)
    schema = first.schema.with_metadata({"ccds_spark": json.dumps(model.provenance)})
    with (
        files.create(out) as stream,
        pq.ParquetWriter(stream, schema, compression="zstd") as writer,
    ):
        for piece in chain([first], pieces):
            writer.write_table(piece)


def export_table(model: Model, table: str, out: files.Location) -> None:
    """A table as Parquet, with its words spelt out."""
    model.snapshot.require(STAGE_OF[table], model.root)
    write_parquet(
        model, spelt_out(model.root, model.snapshot, model.lexicon.vocabulary, table), out
    )


def export_word2vec(model: Model, words: Sequence[str], out: files.Location) -> None:
    """Vectors in word2vec's text format."""
    model.snapshot.require("build", model.root)
    words = words or model.targets
    vectors = np.stack([model.vector(word) for word in words])
    layout = " ".join(["%s", *["%.9g"] * vectors.shape[1]]) + "\n"
    with files.create(out) as stream:
        stream.write("{} {}\n".format(*vectors.shape).encode())
        for word, vector in zip(words, vectors, strict=True):
            stream.write((layout % (word, *vector.tolist())).encode())


def export_npz(model: Model, words: Sequence[str], kind: DensityKind, out: files.Location) -> None:
    """Unnormalised density matrices, each under its word, for `numpy.load`."""
    model.snapshot.require("build", model.root)
    least = model.settings.density.min_count
    words = words or [word for word in model.targets if model.frequency(word) >= least]
    # A matrix at a time: `numpy.savez` would want them all in memory.
    with files.create(out) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = json.dumps(model.provenance).encode()
        for word in dict.fromkeys(words):
            matrix = model.density(word, kind, normalise=False).astype(np.float32)
            with archive.open(f"{word}.npy", "w") as member:
                np.save(member, matrix)
