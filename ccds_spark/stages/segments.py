"""Make a segment's text, follow its files as they move or go, and join small ones."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools
from ccds_spark._util.strings import mask
from ccds_spark.corpus.blocks import file_name
from ccds_spark.corpus.sources import Source, holder
from ccds_spark.stages.job import Job, write_frequencies
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Part, Segment, Tables, fingerprint
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.text import filter_index, join_indexes
from ccds_spark.store.writing import TableWriter, write_table

_JOINED_BYTES = 16_000_000  # Files of tokens or text are joined up to this size.


def text_part(
    root: str, reading: dict[str, Any], sources: Sequence[Source], tables: Tables
) -> Part:
    texts = fingerprint(sorted((source.identity, source.format) for source in sources))
    inputs = {"reading": reading, "sources": texts}
    return Part(inputs, {**tables, "sources": [write_sources(root, sources)]})


def write_sources(root: str, sources: Sequence[Source]) -> File:
    return write_table(root, "sources", list(zip(*sorted(map(Source.row, sources)), strict=True)))


def sources_of(root: str, part: Part) -> list[Source]:
    rows = TableReader(root, "sources", part.tables["sources"]).all().to_pylist()
    return [
        Source(**{key: value for key, value in row.items() if value is not None}) for row in rows
    ]


def gather(each: Iterable[Tables], *names: str) -> Tables:
    """The files of some tables, from several lists. Empty files are left out."""
    each = list(each)
    return {name: [f for tables in each for f in tables.get(name, ()) if f.rows] for name in names}


def gather_text(each: Iterable[Tables]) -> Tables:
    """The files of `text` and of `index`, which stay in step even if an index is empty."""
    pairs = [pair for tables in each for pair in _with_indexes(tables) if pair[0].rows]
    return {"text": [text for text, _ in pairs], "index": [index for _, index in pairs]}


def _with_indexes(tables: Tables) -> list[tuple[File, File]]:
    return list(zip(tables.get("text", ()), tables.get("index", ()), strict=True))


def follow(job: Job, segment: Segment, kept: Mapping[str, Source]) -> Segment | None:
    """A segment with only the files that are kept, as they now are."""
    text = segment.text
    sources = sources_of(job.root, text)
    staying = [kept[source.path] for source in sources if source.path in kept]
    if not staying:
        return None
    if staying == sources:
        return segment
    paths = {
        source.path: kept[source.path].path if source.path in kept else None for source in sources
    }
    fates = {old: new for old, new in paths.items() if old != new}
    tables, leaves = text.tables, {}
    if fates:
        title = "ingest: removing" if len(staying) < len(sources) else "ingest: renaming"
        # One job, as few files have work to do, and a core would idle in each of two.
        work: list[File | tuple[File, File]] = [*_with_indexes(text.tables), *text.tables["tokens"]]
        halves = job.tasks.map(title, partial(_follow_file, job.root, fates), work)
        stays, gone = zip(*halves, strict=True)
        tables = gather(stays, "tokens") | gather_text(stays)
        leaves = gather(gone, "tokens", "frequencies")
        words = 1 + max((file.last or 0 for file in text.tables["frequencies"]), default=0)
        had, lost = (job.frequencies(each["frequencies"], words) for each in (text.tables, leaves))
        tables["frequencies"] = [write_frequencies(job.root, had - lost)]
        tables["skipped"] = [follow_skipped(job.root, fates, text.tables["skipped"])]
    segment = replace(segment, text=text_part(job.root, text.inputs["reading"], staying, tables))
    if segment.counts and leaves.get("tokens"):
        earlier = [segment.removed.tables] if segment.removed else []
        segment = replace(
            segment, removed=Part({}, gather([*earlier, leaves], "tokens", "frequencies"))
        )
    return segment


def follow_skipped(root: str, fates: Mapping[str, str | None], files: list[File]) -> File:
    """The bad records of the files that stay, under their new paths."""
    records = []
    for record in TableReader(root, "skipped", files).all()["record"].to_pylist():
        ends = (found.start() for found in re.finditer(r":\d+: ", record))
        old = next(filter(None, (holder(record[:end], fates) for end in ends)), None)
        if old is None:
            records.append(record)
        elif new := fates[old]:
            records.append(new + record[len(old) :])
    return write_table(root, "skipped", [records])


def follow_text(root: str, fates: Mapping[str, str | None], file: File) -> tuple[File, Bools]:
    """A text file under its sources' new paths, and which of its rows have stayed."""
    reader = TableReader(root, "text", [file])
    if not _is_affected(reader, fates):
        return file, np.ones(file.rows, bool)
    renamed = _renamed(reader.all(), fates)
    stays = renamed["source"].combine_chunks().is_valid()
    return write_table(root, "text", renamed.filter(stays).columns), mask(stays)


def _is_affected(reader: TableReader, fates: Mapping[str, str | None]) -> bool:
    paths = {path for rows in reader.groups(["source"]) for path in pc.unique(rows[0]).to_pylist()}
    return any(holder(path, fates) for path in paths)


def _follow_file(
    root: str, fates: Mapping[str, str | None], file: File | tuple[File, File]
) -> tuple[Tables, Tables]:
    """What stays of a token file, or of a text file and its index, and the tokens that go."""
    if isinstance(file, tuple):
        text, stays = follow_text(root, fates, file[0])
        index = file[1] if stays.all() else filter_index(root, file[1], stays)
        return {"text": [text], "index": [index]}, {}
    if _is_affected(TableReader(root, "tokens", [file]), fates):
        return split(root, fates, file)
    return {"tokens": [file]}, {}


def split(root: str, fates: Mapping[str, str | None], file: File) -> tuple[Tables, Tables]:
    """A token file as two: the sentences that stay, and those of files that have gone.

    `fates` has the new path of each file that has moved, and None for each that has gone.
    """
    with TableWriter(root, "tokens") as stays, TableWriter(root, "tokens") as leaves:
        totals = {stays: np.zeros(0, np.int64), leaves: np.zeros(0, np.int64)}
        for sentences in TableReader(root, "tokens", [file]).groups():
            renamed = _renamed(sentences, fates)
            gone = renamed["source"].is_null()
            for writer, rows in (
                (stays, renamed.filter(pc.invert(gone))),
                (leaves, sentences.filter(gone)),
            ):
                if len(rows):
                    writer.write(rows.columns)
                    found = np.bincount(tokens.read_words(rows)[0], minlength=len(totals[writer]))
                    found[: len(totals[writer])] += totals[writer]
                    totals[writer] = found
    first, second = (
        {"tokens": [writer.file], "frequencies": [write_frequencies(root, total)]}
        for writer, total in totals.items()
    )
    return first, second


def _renamed(sentences: pa.Table, fates: Mapping[str, str | None]) -> pa.Table:
    """The sentences as if their files had been read where they now are. Null where one has gone."""

    def now(path: str) -> str | None:
        if (old := holder(path, fates)) is None:
            return path
        return (new := fates[old]) and new + path[len(old) :]

    coded = sentences["source"].combine_chunks().dictionary_encode()
    before = coded.dictionary.to_pylist()
    after = list(map(now, before))
    sentences = sentences.set_column(0, "source", pa.array(after, pa.string()).take(coded.indices))
    names = [
        (file_name(old), file_name(new or old)) for old, new in zip(before, after, strict=True)
    ]
    if all(old == new for old, new in names):
        return sentences
    # A document with no id of its own is named by its file, and perhaps by its line.
    documents = [
        names[i][1] + name[len(names[i][0]) :] if f"{name}:".startswith(f"{names[i][0]}:") else name
        for i, name in zip(
            coded.indices.to_pylist(), sentences["document"].to_pylist(), strict=True
        )
    ]
    return sentences.set_column(1, "document", pa.array(documents, pa.string()))


def join_texts(job: Job, texts: Sequence[Part], words: int) -> Part:
    """One text from several that were read in the same way, with its small files joined."""
    tables = gather((text.tables for text in texts), "tokens", "frequencies", "skipped")
    runs = _runs(tables["tokens"])
    several = [run for run in runs if len(run) > 1]
    joined = job.tasks.map(
        "count: compacting text", partial(_concatenate, job.root, "tokens"), several
    )
    tables = {
        "tokens": [run[0] for run in runs if len(run) == 1] + joined,
        "frequencies": [write_frequencies(job.root, job.frequencies(tables["frequencies"], words))],
        "skipped": [_concatenate(job.root, "skipped", tables["skipped"])],
    }
    indexes = dict(pair for text in texts for pair in _with_indexes(text.tables))
    join = partial(_join_indexed, job.root, indexes)
    tables |= gather_text(job.tasks.map("count: compacting text", join, _runs(indexes)))
    sources = [source for text in texts for source in sources_of(job.root, text)]
    return text_part(job.root, texts[0].inputs["reading"], sources, tables)


def _runs(files: Iterable[File]) -> list[list[File]]:
    """Files in groups that are small enough to join."""
    runs: list[list[File]] = []
    for file in sorted(files, key=lambda file: file.size):
        if not runs or sum(each.size for each in runs[-1]) + file.size > _JOINED_BYTES:
            runs.append([])
        runs[-1].append(file)
    return runs


def _join_indexed(root: str, indexes: Mapping[File, File], texts: list[File]) -> Tables:
    own = [indexes[text] for text in texts]
    if len(texts) == 1:
        return {"text": texts, "index": own}
    return {"text": [_concatenate(root, "text", texts)], "index": [join_indexes(root, texts, own)]}


def _concatenate(root: str, table: str, files: list[File]) -> File:
    with TableWriter(root, table) as writer:
        for rows in TableReader(root, table, files).batches(LAYOUTS[table].group_rows):
            writer.write(rows.columns)
    return writer.file
