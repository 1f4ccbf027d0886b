"""count: tokens to pair, triple and argument counts."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ccds_spark.counting.counter import Counter, Parcel
from ccds_spark.counting.text import Text
from ccds_spark.stages.job import Job, basis_recipe, section
from ccds_spark.stages.progress import log
from ccds_spark.store import tokens
from ccds_spark.store.snapshot import File, Part, Segment, Snapshot, fingerprint
from ccds_spark.store.tables import COUNT_TABLES
from ccds_spark.store.writing import write_table


def count(job: Job, snapshot: Snapshot) -> Snapshot:
    snapshot.require("ingest", job.root)
    if snapshot.basis:
        log.info("count: up to date")
        return snapshot
    started = time.monotonic()
    vocabulary = job.vocabulary(snapshot)
    basis = vocabulary.choose_basis()
    masks = vocabulary.counted, vocabulary.mask(basis), vocabulary.punctuation
    rule = section(job.settings, "count", "count.min_count", "count.basis_size", "count.basis")
    rule["basis"] = fingerprint(np.sort(basis).tolist())

    segments = []
    for segment in snapshot.segments:
        recipe = {"text": segment.text.id, **rule}
        if segment.counts is None or segment.counts.recipe != recipe:
            frequencies = job.frequencies([segment], len(vocabulary))
            counter = Counter(frequencies, *masks, job.settings.count)
            segment = replace(segment, counts=Part(recipe, _count(job, counter, segment)))
        segments.append(segment)

    table = write_table(job.root, "basis", [np.sort(basis), np.argsort(basis)])
    part = Part(
        basis_recipe(snapshot, job.settings), {"basis": [table]}, time.monotonic() - started
    )
    snapshot = replace(snapshot, segments=segments, basis=part)
    rows = (f"{sum(f.rows for f in snapshot.files(name)):,} {name}" for name in COUNT_TABLES)
    log.info("count: %s; %.0f s", ", ".join(rows), part.seconds)
    return snapshot


def _count(job: Job, counter: Counter, segment: Segment) -> dict[str, list[File]]:
    written = job.tasks.shuffle(
        "count: windows and arguments",
        partial(_scatter, job.root, counter),
        partial(_gather, job.root, counter),
        segment.text.tables["tokens"],
        len(counter.buckets),
    )
    return {table: [each[table] for each in written if table in each] for table in COUNT_TABLES}


def _scatter(root: str, counter: Counter, file: File) -> Iterator[tuple[int, Parcel]]:
    for sentences in tokens.chunks(root, file, ["words", "arcs"]):
        text = Text(*tokens.read_words(sentences))
        yield from counter.scatter(text, tokens.read_arcs(sentences, text.offsets))


def _gather(root: str, counter: Counter, bucket: int, parcels: Iterator[Parcel]) -> dict[str, File]:
    return {
        table: write_table(root, table, columns)
        for table, columns in counter.gather(bucket, parcels)
    }
