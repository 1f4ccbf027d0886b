"""Make a segment's text, take files out of it, and join small ones."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark.corpus.sources import Source
from ccds_spark.stages.corpus_changes import sources_of
from ccds_spark.stages.job import Job, write_frequencies
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Part, Segment, Tables, fingerprint
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.writing import TableWriter, write_table

_JOINED_BYTES = 16_000_000  # Token files are joined up to this size.


def text_part(
    root: str, reading: dict[str, Any], sources: Sequence[Source], tables: Tables
) -> Part:
    listed = sorted(map(Source.row, sources))
    table = write_table(root, "sources", list(zip(*listed, strict=True)))
    return Part(
        {"reading": reading, "sources": fingerprint(listed)}, {**tables, "sources": [table]}
    )


def gather(each: Iterable[Tables], *names: str) -> Tables:
    """The files of some tables, from several lists. Empty files are left out."""
    each = list(each)
    return {name: [f for tables in each for f in tables.get(name, ()) if f.rows] for name in names}


def without(job: Job, segment: Segment, dropped: set[str]) -> tuple[Segment | None, Tables]:
    """A segment less some of its files, and the text that has left it."""
    text = segment.text
    sources = sources_of(job.root, text)
    kept = [source for source in sources if source.path not in dropped]
    if len(kept) == len(sources):
        return segment, {}
    if not kept:
        return None, text.tables
    gone = {source.path for source in sources} & dropped
    halves = job.tasks.map(
        "ingest: removing", partial(_split, job.root, gone), text.tables["tokens"]
    )
    stays, leaves = (gather((pair[i] for pair in halves), "tokens", "frequencies") for i in (0, 1))

    records = TableReader(job.root, "skipped", text.tables["skipped"]).all()["record"].to_pylist()
    prefixes = tuple(path + mark for path in gone for mark in ":/")
    skipped = write_table(job.root, "skipped", [[r for r in records if not r.startswith(prefixes)]])
    rest = text_part(job.root, text.inputs["reading"], kept, {**stays, "skipped": [skipped]})
    if not segment.counts:
        return Segment(rest), leaves
    earlier = [segment.removed.tables] if segment.removed else []
    removed = Part({}, gather([*earlier, leaves], "tokens", "frequencies"))
    return Segment(rest, segment.counts, removed), leaves


def _split(root: str, gone: set[str], file: File) -> tuple[Tables, Tables]:
    """A token file as two: the sentences that stay, and those from files that have gone."""

    def is_gone(source: str) -> bool:  # A zip's members are named as if it were a folder.
        return source in gone or ("/" in source and is_gone(source.rpartition("/")[0]))

    with TableWriter(root, "tokens") as stays, TableWriter(root, "tokens") as leaves:
        totals = {stays: np.zeros(0, np.int64), leaves: np.zeros(0, np.int64)}
        for sentences in TableReader(root, "tokens", [file]).groups():
            leaving = list(filter(is_gone, pc.unique(sentences["source"]).to_pylist()))
            mask = pc.is_in(sentences["source"], pa.array(leaving, pa.string()))
            for writer, rows in (stays, pc.invert(mask)), (leaves, mask):
                if len(rows := sentences.filter(rows)):
                    writer.write(rows.columns)
                    found = np.bincount(tokens.read_words(rows)[0], minlength=len(totals[writer]))
                    found[: len(totals[writer])] += totals[writer]
                    totals[writer] = found
    first, second = (
        {"tokens": [writer.file], "frequencies": [write_frequencies(root, total)]}
        for writer, total in totals.items()
    )
    return first, second


def join_texts(job: Job, texts: Sequence[Part], words: int) -> Part:
    """One text from several that were read in the same way, with its small files joined."""
    tables = gather((text.tables for text in texts), "tokens", "frequencies", "skipped")
    runs: list[list[File]] = []
    for file in sorted(tables["tokens"], key=lambda file: file.size):
        if not runs or sum(each.size for each in runs[-1]) + file.size > _JOINED_BYTES:
            runs.append([])
        runs[-1].append(file)
    several = [run for run in runs if len(run) > 1]
    joined = job.tasks.map(
        "count: compacting text", partial(_concatenate, job.root, "tokens"), several
    )
    tables = {
        "tokens": [run[0] for run in runs if len(run) == 1] + joined,
        "frequencies": [write_frequencies(job.root, job.frequencies(tables["frequencies"], words))],
        "skipped": [_concatenate(job.root, "skipped", tables["skipped"])],
    }
    sources = [source for text in texts for source in sources_of(job.root, text)]
    return text_part(job.root, texts[0].inputs["reading"], sources, tables)


def _concatenate(root: str, table: str, files: list[File]) -> File:
    with TableWriter(root, table) as writer:
        for rows in TableReader(root, table, files).batches(LAYOUTS[table].group_rows):
            writer.write(rows.columns)
    return writer.file
