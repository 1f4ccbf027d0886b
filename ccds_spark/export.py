"""Write a store's contents for other programs."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark._util import files
from ccds_spark._util.arrays import Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.csv import to_csv
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import Pattern
from ccds_spark.errors import Cause, CcdsError, Unscorable
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.model import Model
from ccds_spark.store.reading import TableReader, matrix
from ccds_spark.store.tables import COUNT_TABLES, LAYOUTS
from ccds_spark.syntax.words import Relation

if TYPE_CHECKING:
    from scipy.sparse import csr_array

T = TypeVar("T")
Arrays = Iterable[tuple[str, np.ndarray]]

_FEW_WORDS = 200  # So few are quicker to look up than to pick out of a whole table.
_CODES = {"relation": Relation, "pattern": Pattern, "cue": Cue}


class CountMatrix(NamedTuple):
    counts: "csr_array"
    rows: list[str]
    columns: list[str]


@contextmanager
def parquet_writer(
    model: Model, schema: pa.Schema, out: files.Location
) -> Iterator[pq.ParquetWriter]:
    """The file has the model's snapshot and frame in its metadata."""
    schema = schema.with_metadata({"ccds_spark": json.dumps(model.provenance)})
    with files.create(out) as stream, pq.ParquetWriter(stream, schema, compression="zstd") as file:
        yield file


def write_parquet(model: Model, pieces: Iterable[pa.Table], out: files.Location) -> None:
    """One file from one table or more."""
    pieces = iter(pieces)
    first = next(pieces)
    with parquet_writer(model, first.schema, out) as writer:
        for piece in _shown(filter(len, chain([first], pieces)), "pieces"):
            writer.write_table(piece)


def export_parquet(model: Model, table: str, out: files.Location) -> None:
    """A table, with its words spelt out."""
    write_parquet(model, model.lexicon.pieces(table), out)


def export_csv(model: Model, table: str, out: files.Location) -> None:
    """A table for people to read, with relations and patterns by name."""
    pieces = map(_name_codes, model.lexicon.pieces(table))
    first = next(pieces)
    if any(map(pa.types.is_nested, first.schema.types)):
        raise CcdsError(f"{table} has lists, which CSV cannot hold; write it to a .parquet file")
    with files.create(out) as stream:
        for piece in _shown(chain([first], pieces), "pieces"):
            stream.write(to_csv(piece, header=piece is first))


def export_word2vec(model: Model, words: Sequence[str], out: files.Location) -> None:
    """Vectors in word2vec's text format, where a space inside a word must become `_`."""
    vectors = dict(_vectors(model, words))
    size = len(next(iter(vectors.values())))
    layout = " ".join(["%s", *["%.9g"] * size]) + "\n"
    with files.create(out) as stream:
        stream.write(f"{len(vectors)} {size}\n".encode())
        for word, vector in vectors.items():
            stream.write((layout % ("_".join(word.split()), *vector.tolist())).encode())


def export_vectors(model: Model, words: Sequence[str], out: files.Location) -> None:
    """Vectors, each under its word, for `numpy.load`."""
    _write_npz(model, _vectors(model, words), out)


def export_densities(
    model: Model, words: Sequence[str], out: files.Location, kind: DensityKind = "context"
) -> None:
    """Unnormalised density matrices, likewise."""
    model.snapshot.require("build", model.root)
    least = model.settings.density.min_count
    words = words or [word for word in model.targets if model.frequency(word) >= least]
    density = model.lexicon.density  # in single precision, unlike the model's own
    _write_npz(model, ((w, density(model.read_word(w), kind)) for w in dict.fromkeys(words)), out)


def export_tensors(model: Model, words: Sequence[str], out: files.Location) -> None:
    """The matrices of verbs and adjectives, likewise."""
    if not words:
        raise CcdsError("name the verbs or adjectives with --words")
    tensors = ((word, model.tensor(_predicate(model, word))) for word in dict.fromkeys(words))
    _write_npz(model, tensors, out)


def export_sparse(model: Model, table: str, words: Sequence[str], out: files.Location) -> None:
    """Counts for `scipy.sparse.load_npz`. `numpy.load` finds `rows` and `columns` there too."""
    counts, rows, columns = count_matrix(model, table, words)
    arrays = {name: getattr(counts, name) for name in ("data", "indices", "indptr", "shape")}
    arrays |= {"format": b"csr", "_is_array": True, "rows": rows, "columns": columns}
    _write_npz(model, ((name, np.asarray(value)) for name, value in arrays.items()), out)


def count_matrix(model: Model, table: str = "pairs", words: Sequence[str] = ()) -> CountMatrix:
    """A row for each of some words, or for each target.

    The columns of `pairs` are the basis. Another table has a column for each combination of its
    other keys that occurs, such as "OBJECT contract/NOUN".
    """
    from scipy.sparse import coo_array

    if table not in COUNT_TABLES:
        raise CcdsError(f"{table} is not a table of counts; choose from {', '.join(COUNT_TABLES)}")
    model.snapshot.require("count", model.root)
    if table == "triples" and not words:
        raise CcdsError("all triples are too many for one matrix; choose some rows with --words")
    vocabulary = model.lexicon.vocabulary
    words = list(dict.fromkeys(map(model.read_word, words))) or list(model.targets)
    row_of = np.full(len(vocabulary), -1, np.int32)
    for row, word in enumerate(words):
        if (found := vocabulary.find(word)) is None:
            raise Unscorable(Cause.NOT_IN_CORPUS, word=word)
        row_of[found] = row

    reader = TableReader(model.root, table, model.snapshot.files(table))
    if len(words) <= _FEW_WORDS:
        kept = [reader.between(word, word) for word in np.flatnonzero(row_of >= 0).tolist()]
    else:
        kept = [group.filter(row_of[to_numpy(group[0])] >= 0) for group in reader.groups()]
    ids, *keys, counts = map(to_numpy, pa.concat_tables([reader.schema.empty_table(), *kept]))
    if table == "pairs":
        columns, names = model.lexicon.counts.ranks(keys[0]), list(model.basis)
    else:
        columns, names = _combinations(model, table, keys)
    entries = coo_array((counts, (row_of[ids], columns)), shape=(len(words), len(names)))
    return CountMatrix(entries.tocsr(), words, names)  # This sums the segments' counts.


def _combinations(model: Model, table: str, keys: list[Ints]) -> tuple[Ints, list[str]]:
    """Each row's place among the distinct pairs of keys, and the names of those."""
    distinct, places = np.unique(keys[0].astype(np.int64) << 32 | keys[1], return_inverse=True)
    names, headings = [], LAYOUTS[table].schema.names[1:3]
    for key, values in zip(headings, divmod(distinct, 1 << 32), strict=True):
        if key in _CODES:
            names.append([_CODES[key](value).name for value in values.tolist()])
        else:
            names.append(model.lexicon.vocabulary.spell(values).to_pylist())
    return places, list(map(" ".join, zip(*names, strict=True)))


def _shown(items: Iterable[T], unit: str) -> Iterable[T]:
    """The items, with their number so far on a terminal if they take long."""
    from tqdm import tqdm

    return tqdm(items, "export", unit=f" {unit}", delay=2, leave=False, disable=None)


def _name_codes(rows: pa.Table) -> pa.Table:
    for key in _CODES.keys() & rows.column_names:
        names = pa.array([code.name for code in _CODES[key]]).take(rows[key])
        rows = rows.set_column(rows.schema.get_field_index(key), key, names)
    return rows


def _vectors(model: Model, words: Sequence[str]) -> Arrays:
    if words:
        return [(word, model.vector(word)) for word in dict.fromkeys(words)]
    table = model.table("vectors")  # One read, where `vector` would make one for each word.
    found = dict(zip(table["word"].to_pylist(), matrix(table["vector"]), strict=True))
    return [(word, found[word]) for word in model.targets]


def _predicate(model: Model, text: str) -> str:
    """Without a tag, "sign" is the verb here, though the noun may be commoner."""
    readings = [f"{text.lower()}/{tag}" for tag in ("VERB", "ADJ")]
    commonest = max(readings, key=model.lexicon.frequency)
    return commonest if model.lexicon.frequency(commonest) else text


def _write_npz(model: Model, arrays: Arrays, out: files.Location) -> None:
    """An array at a time: `numpy.savez` would want them all in memory."""
    with files.create(out) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = json.dumps(model.provenance).encode()
        for name, array in _shown(arrays, "arrays"):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)
