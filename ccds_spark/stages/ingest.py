"""ingest: corpus files to the token table.

A task cannot know a word's id until every task has reported its words. So the first job annotates
the text and numbers words as it meets them, and a second, much quicker one renumbers them.
"""

import time
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark.arrays import Ints
from ccds_spark.corpus.reading import read
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, Source, plan
from ccds_spark.errors import CcdsError
from ccds_spark.stages import numbering
from ccds_spark.stages.job import Job, reconcile
from ccds_spark.stages.progress import log
from ccds_spark.stages.survey import Survey, reading_recipe, sources_of
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader, numbers
from ccds_spark.store.snapshot import File, Part, Segment, Snapshot, fingerprint
from ccds_spark.store.writing import TableWriter, write_table


class Draft(NamedTuple):
    """One task's tokens, whose numbers are rows of its own list of words."""

    tokens: File
    words: File
    skipped: File


def ingest(job: Job, snapshot: Snapshot, found: Survey) -> Snapshot:
    snapshot = replace(snapshot, corpus=found.corpus)
    if not found.added and not found.dropped:
        log.info("ingest: up to date")
        return snapshot
    started = time.monotonic()
    root = job.root
    drafts = {
        how: job.tasks.map(
            "ingest: annotating",
            partial(_annotate, root, how),
            plan(sources, job.tasks.parallelism),
        )
        for how, sources in found.added.items()
    }
    every = [draft for group in drafts.values() for draft in group]
    segments = [kept for s in snapshot.segments if (kept := _without(job, s, found.dropped))]
    if not any(d.tokens.rows for d in every) and not any(s.text.tables["tokens"] for s in segments):
        raise CcdsError(f"{', '.join(found.corpus)}: no text to read; the corpus is empty")

    words = numbering.number(job, replace(snapshot, segments=segments), [d.words for d in every])
    for how, group in drafts.items():
        written = job.tasks.map("ingest: numbering words", partial(_renumber, root, words), group)
        skipped = [draft.skipped for draft in group]
        segments.append(_segment(root, reading_recipe(how), found.added[how], written, skipped))

    recipe = {"segments": [segment.text.id for segment in segments]}
    part = Part(recipe, {"words": [words]}, time.monotonic() - started)
    snapshot = reconcile(replace(snapshot, segments=segments, words=part), job.settings)
    log.info(
        "ingest: %d files read, %d kept, %d replaced or gone; %s sentences in all; %.0f s",
        sum(map(len, found.added.values())), found.kept, len(found.dropped),
        f"{sum(file.rows for file in snapshot.files('tokens')):,}", part.seconds,
    )  # fmt: skip
    if bad := sum(draft.skipped.rows for draft in every):
        log.warning("ingest: skipped %d bad records; `ccds-spark export skipped` lists them", bad)
    return snapshot


def _annotate(root: str, settings: IngestSettings, pieces: Sequence[Piece]) -> Draft:
    skipped: list[str] = []
    listed = 0
    with TableWriter(root, "tokens") as text, TableWriter(root, "draft_words") as words:
        for batch in read(pieces, settings, skipped):
            found = batch.sentences
            text.write(
                [
                    pa.array(batch.sources, pa.string()).take(found.documents),
                    pa.array(batch.ids, pa.string()).take(found.documents),
                    tokens.lists(found.tokens.astype(np.int32) + listed, found.offsets),
                    tokens.arc_lists(*found.arcs, found.offsets),
                ]
            )
            size = len(found.vocabulary)
            words.write([found.vocabulary, np.bincount(found.tokens, minlength=size)])
            listed += size
    return Draft(text.file, words.file, write_table(root, "skipped", [skipped]))


def _renumber(root: str, words: File, draft: Draft) -> tuple[File, File]:
    """A draft's token and frequency files."""
    own = TableReader(root, "draft_words", [draft.words]).all()
    ids = numbering.look_up(root, words, own["word"])
    with TableWriter(root, "tokens") as text:
        for sentences in TableReader(root, "tokens", [draft.tokens]).groups():
            numbered, offsets = tokens.read_words(sentences)
            source, document, _, arcs = sentences.columns
            text.write([source, document, tokens.lists(ids[numbered], offsets), arcs])
    return text.file, _frequencies(root, np.bincount(ids, numbers(own["count"])))


def _without(job: Job, segment: Segment, dropped: set[str]) -> Segment | None:
    """A segment less some of its files. The others keep their annotation."""
    sources = sources_of(job.root, segment)
    kept = [source for source in sources if source.path not in dropped]
    if len(kept) == len(sources):
        return segment
    if not kept:
        return None
    tables = segment.text.tables
    gone = {source.path for source in sources} & dropped
    written = job.tasks.map("ingest: removing", partial(_filter, job.root, gone), tables["tokens"])
    records = TableReader(job.root, "skipped", tables["skipped"]).all()["record"].to_pylist()
    prefixes = tuple(path + mark for path in gone for mark in ":/")
    skipped = write_table(job.root, "skipped", [[r for r in records if not r.startswith(prefixes)]])
    return _segment(job.root, segment.text.recipe["reading"], kept, written, [skipped])


def _filter(root: str, gone: set[str], file: File) -> tuple[File, File]:
    def is_gone(source: str) -> bool:  # A zip's members are named as if it were a folder.
        return source in gone or ("/" in source and is_gone(source.rpartition("/")[0]))

    frequencies = np.zeros(0, np.int64)
    with TableWriter(root, "tokens") as text:
        for sentences in TableReader(root, "tokens", [file]).groups():
            kept = [s for s in pc.unique(sentences["source"]).to_pylist() if not is_gone(s)]
            if kept:
                sentences = sentences.filter(pc.is_in(sentences["source"], pa.array(kept)))
                text.write(sentences.columns)
                found = np.bincount(tokens.read_words(sentences)[0], minlength=len(frequencies))
                found[: len(frequencies)] += frequencies
                frequencies = found
    return text.file, _frequencies(root, frequencies)


def _frequencies(root: str, counts: Ints) -> File:
    seen = np.flatnonzero(counts)
    return write_table(root, "frequencies", [seen, counts[seen].astype(np.int64)])


def _segment(
    root: str,
    reading: dict,
    sources: list[Source],
    written: list[tuple[File, File]],
    skipped: list[File],
) -> Segment:
    rows = list(map(astuple, sources))
    tables = {
        "sources": [write_table(root, "sources", list(zip(*rows, strict=True)))],
        "tokens": [text for text, _ in written if text.rows],
        "frequencies": [counts for _, counts in written if counts.rows],
        "skipped": [file for file in skipped if file.rows],
    }
    return Segment(Part({"reading": reading, "sources": fingerprint(rows)}, tables))
