"""Datasets: pairs of phrases, with labels, ratings or neither."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pyarrow import fs

from ccds_spark._util import files
from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.corpus.streams import COMPRESSED, is_corpus_name
from ccds_spark.datasets.tables import judgements, names
from ccds_spark.datasets.tables.opening import read_table
from ccds_spark.datasets.tables.table import Table, quote
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.phrases.shapes import SHAPES, check_shape, shape_in_name

_SHAPE_CELLS = {
    **{shape: shape for shape in SHAPES},
    **{"n": "noun", "v": "verb", "r": "adverb", "adv": "adverb"},
    **dict.fromkeys(("a", "j", "adj"), "adjective"),
    "": None,
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every field but the name has an entry for each pair. Phrases are text, as written."""

    name: str
    premises: Sequence[str]
    hypotheses: Sequence[str]
    labels: Bools | None = None
    ratings: Floats | None = None
    raters: Floats | None = None  # a column for each rater; NaN where they gave no score
    shapes: Sequence[str | None] | None = None  # as the user or the file gave them
    classes: Sequence[str] | None = None  # entailment, contradiction or neutral
    relations: Sequence[str] | None = None  # between two words

    def __len__(self) -> int:
        return len(self.premises)

    def __getitem__(self, part: slice) -> Dataset:
        """Some of the pairs: `dataset[1000:2000]`."""
        return self.take(range(len(self))[part])

    def take(self, rows: Sequence[int]) -> Dataset:
        """The pairs with these row numbers."""
        columns: dict[str, Any] = {
            key: column[list(rows)] if isinstance(column, np.ndarray) else [column[i] for i in rows]
            for key, column in vars(self).items()
            if key != "name" and column is not None
        }
        return Dataset(self.name, **columns)

    @property
    def judged(self) -> bool:
        return self.labels is not None or self.ratings is not None

    def texts(self) -> Iterator[tuple[str, str, str | None]]:
        """Each pair's premise, hypothesis and shape."""
        return zip(self.premises, self.hypotheses, self.shapes or [None] * len(self), strict=True)


def read_dataset(
    location: files.Location, shape: str | None = None, encoding: str = "utf-8"
) -> Dataset:
    """Read one file. `shape` overrides any that the file's columns or name give."""
    shape = check_shape(shape)
    table = read_table(location, encoding)
    columns = names.phrase_columns(table.names)
    if not columns:
        lone = names.lone_phrase_column(table.names)
        raise table.header_problem(f"there is no {lone[1] if lone else 'premise'} column")
    if not table.rows:
        raise table.header_problem("there are no pairs under the header")
    premises, hypotheses = (_phrases(table, side) for side in columns)
    name = _stem(location)
    if "landmark" in columns[1]:
        shape = shape or ("svo" if "object" in columns[1] else "sv")
    shapes = [shape] * len(premises) if shape else _shapes(table, shape_in_name(name))
    judged = judgements.read(table, {*columns[0], *columns[1], *names.SHAPE, *names.RATER})
    dataset = Dataset(name, premises, hypotheses, *judged, shapes)
    rater = table.find(names.RATER)
    if rater and dataset.ratings is not None and dataset.raters is None:
        return _pool(dataset, dataset.ratings, table, rater)
    return dataset


def read_datasets(
    locations: Iterable[files.Location], shape: str | None = None, encoding: str = "utf-8"
) -> list[Dataset]:
    """Read files, folders and globs, each file once, and give the datasets distinct names."""
    paths = {files.absolute(path): path for location in locations for path in _expand(location)}
    datasets = [read_dataset(location, shape, encoding) for location in paths.values()]
    stems = Counter(dataset.name for dataset in datasets)
    return [
        dataset if stems[dataset.name] == 1 else replace(dataset, name=_ending(path, paths))
        for dataset, path in zip(datasets, paths, strict=True)
    ]


def _expand(location: files.Location) -> Sequence[files.Location]:
    path = files.absolute(location)
    kind = files.info(path).type
    if kind == fs.FileType.Directory:
        matches = files.listing(path)
    elif kind == fs.FileType.File or glob.escape(path) == path:
        return [location]
    else:
        matches = files.glob(path, is_corpus_name)
    if found := [
        m for m, entry in matches.items() if entry.is_file and is_corpus_name(entry.base_name)
    ]:
        return sorted(found)
    raise CcdsError(f"{os.fspath(location)}: no dataset file here")


def _stem(location: files.Location) -> str:
    path = Path(location)
    return Path(path.stem).stem if path.suffix.lower() in COMPRESSED else path.stem


def _ending(path: str, paths: Iterable[str]) -> str:
    """The shortest end of a path that no other path has."""
    parts = path.split("/")
    endings = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    unique = (end for end in endings if sum(other.endswith(f"/{end}") for other in paths) == 1)
    return next(unique, path)


def _phrases(table: Table, columns: Sequence[str]) -> list[str]:
    words = [table.column(name) for name in columns]
    for name, cells in zip(columns, words, strict=True):
        if "" in cells:
            raise table.problem(cells.index(""), f"the {name} is missing")
    return words[0] if len(words) == 1 else [" ".join(row) for row in zip(*words, strict=True)]


def _shapes(table: Table, default: str | None) -> list[str | None] | None:
    name = table.find(names.SHAPE)
    if not name:
        return [default] * len(table.rows) if default else None
    cells = [cell.lower() for cell in table.column(name)]
    for row, cell in enumerate(cells):
        if cell not in _SHAPE_CELLS:
            cause = f"unknown {name} {quote(cell)}; choose from N, V, A, R, {', '.join(SHAPES)}"
            raise table.problem(row, cause)
    return [_SHAPE_CELLS[cell] or default for cell in cells]


def _pool(dataset: Dataset, ratings: Floats, table: Table, rater: str) -> Dataset:
    """Merge the rows that several raters gave for one pair. Its rating is their mean."""
    # GS2011 has one pair in both its high and its low band, as two items.
    bands = table.column("hilo") if "hilo" in table.names else [""] * len(dataset)
    items: dict[tuple[str, str, str | None, str], int] = {}
    keys = ((*texts, band) for texts, band in zip(dataset.texts(), bands, strict=True))
    rows = np.array([items.setdefault(key, len(items)) for key in keys])
    people, columns = np.unique(table.column(rater), return_inverse=True)
    totals, counts = np.zeros((2, len(items), len(people)))
    np.add.at(totals, (rows, columns), ratings)
    np.add.at(counts, (rows, columns), 1)
    raters = np.divide(totals, counts, out=np.full_like(totals, np.nan), where=counts > 0)
    premises, hypotheses, shapes, _ = map(list, zip(*items, strict=True))
    means = totals.sum(1) / counts.sum(1)
    return Dataset(dataset.name, premises, hypotheses, None, means, raters, shapes)
