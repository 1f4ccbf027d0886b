"""count: tokens to pair, triple and argument counts, for the segments that lack them."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ccds_spark.counting.counter import Counter, ShuffleBlock
from ccds_spark.counting.text import Text
from ccds_spark.spark.progress import log
from ccds_spark.stages.job import Job, rows, since
from ccds_spark.stages.segments import gather, join_texts
from ccds_spark.stages.what_to_redo import basis_inputs, count_inputs, due_stages, tables_to_count
from ccds_spark.store import tokens
from ccds_spark.store.counts import Counts, summed
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Part, Segment, Snapshot, Tables, fingerprint
from ccds_spark.store.tables import COUNT_TABLES
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import TableWriter, write_table
from ccds_spark.versions import stamped

MAX_SEGMENTS = 4
"""Reading a word's counts visits every segment. Past this many, the small ones are joined."""

MERGE_ROWS = 4_000_000
"""About how many rows a task holds when it adds counts together."""


def count(job: Job, snapshot: Snapshot) -> Snapshot:
    snapshot.require("ingest", job.root)
    if "count" not in due_stages(snapshot):
        log.info("count: up to date")
        return snapshot
    started = time.monotonic()
    vocabulary = job.vocabulary(snapshot)
    snapshot = replace(snapshot, basis=snapshot.basis or _basis(job, vocabulary))
    inputs = count_inputs(snapshot, job.settings)
    basis = vocabulary.mask(Counts(job.root, snapshot).basis)

    def counts_of(text: Part, tables: list[str]) -> Tables:
        frequencies = job.frequencies(text.tables["frequencies"], len(vocabulary))
        masks = vocabulary.counted, basis, vocabulary.punctuation
        words = vocabulary.spell(np.arange(len(vocabulary)))
        counter = Counter(frequencies, *masks, job.settings.count, words, tables)
        written = job.tasks.shuffle(
            "count: windows and arguments",
            partial(_scatter, job.root, counter),
            partial(_gather, job.root, counter),
            text.tables["tokens"],
            len(counter.buckets),
        )
        return gather(written, *tables)

    segments = []
    for segment in snapshot.segments:
        afresh = tables_to_count(snapshot, segment, job.settings)
        kept = [table for table in COUNT_TABLES if table not in afresh]
        tables = gather([segment.counts.tables] if segment.counts else [], *kept)
        if kept and segment.removed:  # Counts are exact, so what has left can be taken away.
            tables = _merge(job, len(vocabulary), tables, counts_of(segment.removed, kept))
        if afresh:
            tables |= counts_of(segment.text, afresh)
        segments.append(Segment(segment.text, Part(inputs, tables)))

    segments = _compact(job, len(vocabulary), segments, inputs)
    snapshot = replace(snapshot, segments=segments, counted=Part(inputs, {}, since(started)))
    snapshot = stamped(snapshot, *COUNT_TABLES)
    sizes = (f"{rows(snapshot.files(table)):,} {table}" for table in COUNT_TABLES)
    log.info("count: rows of %s; %.0f s", ", ".join(sizes), time.monotonic() - started)
    return snapshot


def _basis(job: Job, vocabulary: Vocabulary) -> Part:
    basis = vocabulary.choose_basis()
    table = write_table(job.root, "basis", [np.sort(basis), np.argsort(basis)])
    words = fingerprint(sorted(vocabulary.spell(basis).to_pylist()))
    return Part(basis_inputs(job.settings), {"basis": [table]}, {"words": words})


def _scatter(root: str, counter: Counter, file: File) -> Iterator[tuple[int, ShuffleBlock]]:
    for sentences in tokens.chunks(root, file, ["words", "arcs"]):
        text = Text(*tokens.read_words(sentences))
        yield from counter.scatter(text, tokens.read_arcs(sentences, text.offsets))


def _gather(root: str, counter: Counter, bucket: int, blocks: Iterator[ShuffleBlock]) -> Tables:
    found = counter.gather(bucket, blocks)
    return {table: [write_table(root, table, columns)] for table, columns in found}


def _compact(
    job: Job, words: int, segments: list[Segment], inputs: dict[str, Any]
) -> list[Segment]:
    """Join the smallest of the segments that were read alike. A large one is seldom rewritten."""
    groups: dict[str, list[Segment]] = {}
    for segment in segments:
        groups.setdefault(fingerprint(segment.text.inputs["reading"]), []).append(segment)
    for group in groups.values():
        if len(group) > MAX_SEGMENTS:
            group.sort(key=lambda segment: -_size([segment]))
            small = [group.pop()]
            while group and (len(group) >= MAX_SEGMENTS or _size(group[-1:]) <= 2 * _size(small)):
                small.append(group.pop())
            counts = gather((s.counts.tables for s in small if s.counts), *COUNT_TABLES)
            text = join_texts(job, [segment.text for segment in small], words)
            group.append(Segment(text, Part(inputs, _merge(job, words, counts, {}))))
    return [segment for group in groups.values() for segment in group]


def _size(segments: Sequence[Segment]) -> int:
    return sum(rows(segment.text.tables["tokens"]) for segment in segments)


def _merge(job: Job, words: int, plus: Tables, minus: Tables) -> Tables:
    """The sum of some count files, less some others, by a task for each run of words."""
    ends, pending = [-1], 0
    for last, size in sorted((f.last or 0, f.rows) for files in plus.values() for f in files):
        pending += size
        if pending >= MERGE_ROWS and ends[-1] < last < words - 1:
            ends, pending = [*ends, last], 0
    runs = [(before + 1, last) for before, last in zip(ends, [*ends[1:], words - 1], strict=True)]
    merge = partial(_merge_run, job.root, words, plus, minus)
    return gather(job.tasks.map("count: merging", merge, runs), *COUNT_TABLES)


def _merge_run(root: str, words: int, plus: Tables, minus: Tables, run: tuple[int, int]) -> Tables:
    merged = {}
    for table in COUNT_TABLES:
        readers = (TableReader(root, table, tables.get(table, [])) for tables in (plus, minus))
        with TableWriter(root, table) as writer:
            for columns in summed(*run, words, *readers):
                writer.write(columns)
        merged[table] = [writer.file]
    return merged
