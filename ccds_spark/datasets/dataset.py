"""Datasets: pairs of phrases, with labels, ratings or neither."""

from __future__ import annotations

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from pyarrow import fs

from ccds_spark._util import files
from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.corpus.streams import COMPRESSED, is_corpus_name
from ccds_spark.datasets.options import ReadOptions
from ccds_spark.datasets.reading import read_fields
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.phrases.shapes import check_shape, shape_in_name

_SHORT = 3  # words, as in "dog chase cat"


@dataclass(frozen=True, eq=False)
class Dataset:
    """The fields from `premises` to `splits` have an entry for each pair. Phrases are text."""

    name: str
    premises: Sequence[str]
    hypotheses: Sequence[str]
    labels: Bools | None = None
    ratings: Floats | None = None
    raters: Floats | None = None  # a column for each rater; NaN where they gave no score
    shapes: Sequence[str | None] | None = None  # as the user or the file gave them
    classes: Sequence[str] | None = None  # entailment, contradiction or neutral
    relations: Sequence[str] | None = None  # in `Model.relate`'s names, where it has one
    kinds: Sequence[str] | None = None
    splits: Sequence[str] | None = None
    # Other systems' scores or labels for each pair, by the name of their column.
    scores: Mapping[str, Sequence[float | str | None]] = field(default_factory=dict)
    ranked: bool = False  # whether the task is to rank each premise's hypotheses
    metric: str | None = None  # the main one, if the user or the layout names it
    positive_above: float | None = None  # the rating that gave the labels, if one did
    read_as: str = ""  # how the file was read, in words
    left_out: int = 0  # rows that had no label

    def __len__(self) -> int:
        return len(self.premises)

    def __getitem__(self, part: slice) -> Dataset:
        """Some of the pairs: `dataset[1000:2000]`."""
        return self.take(range(len(self))[part])

    def take(self, rows: Sequence[int]) -> Dataset:
        """The pairs with these row numbers."""

        def some(column: Any) -> Any:
            return (
                column[list(rows)] if isinstance(column, np.ndarray) else [column[i] for i in rows]
            )

        columns = {
            key: some(column)
            for key, column in vars(self).items()
            if isinstance(column, np.ndarray | Sequence) and not isinstance(column, str)
        }
        scores = {name: some(column) for name, column in self.scores.items()}
        return replace(self, **columns, scores=scores)

    @property
    def judged(self) -> bool:
        return any(each is not None for each in (self.labels, self.ratings, self.relations))

    @property
    def has_sentences(self) -> bool:
        """Whether it is three-way, or a third of its pairs have a side of over three words."""
        long = sum(max(len(p.split()), len(h.split())) > _SHORT for p, h, _ in self.texts())
        return self.classes is not None or 3 * long >= len(self)

    def texts(self) -> Iterator[tuple[str, str, str | None]]:
        """Each pair's premise, hypothesis and shape."""
        return zip(self.premises, self.hypotheses, self.shapes or [None] * len(self), strict=True)


def read_dataset(
    location: files.Location, shape: str | None = None, encoding: str = "utf-8", **options: Any
) -> Dataset:
    """Read one file.

    Args:
        location: A path or a URI.
        shape: Overrides any that the file's columns or name give.
        encoding: Of the file's text.
        options: Those of `ReadOptions`, which are the command's own.

    Returns:
        The dataset, named after the file's stem.

    Example:
        read_dataset("bless.tsv", rows={"fold": "test"}, metric="average_precision")
    """
    name = _stem(location)
    given = ReadOptions(**options)
    fields = read_fields(location, encoding, given, check_shape(shape), shape_in_name(name))
    return Dataset(name, **fields)


def read_datasets(
    locations: Iterable[files.Location],
    shape: str | None = None,
    encoding: str = "utf-8",
    **options: Any,
) -> list[Dataset]:
    """Read files, folders and globs as `read_dataset` does, each once, under distinct names."""
    paths = {files.absolute(path): path for location in locations for path in _expand(location)}
    datasets = [read_dataset(location, shape, encoding, **options) for location in paths.values()]
    stems = Counter(dataset.name for dataset in datasets)
    return [
        dataset if stems[dataset.name] == 1 else replace(dataset, name=shortest_ending(path, paths))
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


def shortest_ending(path: str, paths: Iterable[str]) -> str:
    """The shortest end of a path that no other path has."""
    parts = path.split("/")
    endings = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    unique = (end for end in endings if sum(other.endswith(f"/{end}") for other in paths) == 1)
    return next(unique, path)
