"""ingest: corpus files to the token table.

A task cannot know a word's id until every task has reported its words. So the first job annotates
the text and numbers words as it meets them, and a second, much quicker one renumbers them.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark.corpus.batches import read
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, Source, plan
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import log
from ccds_spark.stages import numbering
from ccds_spark.stages.corpus_changes import CorpusChanges, reading_inputs
from ccds_spark.stages.job import Job, rows, since, write_frequencies
from ccds_spark.stages.segments import gather, text_part, without
from ccds_spark.stages.what_to_redo import build_inputs, drop_outdated, rebased
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader, numbers
from ccds_spark.store.snapshot import File, Part, Segment, Snapshot, Tables
from ccds_spark.store.writing import TableWriter, write_table

REBASE_GROWTH = 2
"""A corpus that has grown this many times since its frame was made gets a new one."""


class Annotated(NamedTuple):
    """One task's tokens, whose numbers are rows of its own list of words."""

    tokens: File
    words: File
    skipped: File


def ingest(job: Job, snapshot: Snapshot, found: CorpusChanges) -> Snapshot:
    started = time.monotonic()
    snapshot = replace(snapshot, corpus=found.corpus)
    found, annotated = _annotate_settled(job, found)
    if snapshot.words and not found.any:
        log.info("ingest: up to date")
        return _rebase_if_due(job, snapshot)

    trimmed = [without(job, segment, found.dropped) for segment in snapshot.segments]
    kept = replace(snapshot, segments=[segment for segment, _ in trimmed if segment])
    every = [each for group in annotated.values() for each in group]
    if not rows(each.tokens for each in every) and not kept.files("tokens"):
        raise CcdsError(f"{', '.join(found.corpus) or job.root}: no text; the corpus is empty")
    words, size = numbering.number(job, kept, [each.words for each in every])
    added = []
    for how, group in annotated.items():
        written = job.tasks.map(
            "ingest: numbering words", partial(_renumber, job.root, words), group
        )
        tables = gather(written, "tokens", "frequencies", "skipped")
        added.append(text_part(job.root, reading_inputs(how), _sources(found, how), tables))

    segments = kept.segments + [Segment(text) for text in added]
    inputs = {"segments": [segment.text.id for segment in segments]}
    changes = {kind: len(paths) for kind, paths in found.by_kind.items()}
    part = Part(inputs, {"words": [words]}, {**since(started), "tokens": size, "files": changes})
    pending = _pending_changes(
        job, snapshot, [text.tables for text in added], [left for _, left in trimmed]
    )
    snapshot = replace(
        kept, segments=segments, words=part, counted=None, built=None, learnt={}, pending=pending
    )
    done = ", ".join(f"{number:,} {kind}" for kind, number in changes.items())
    log.info(
        "ingest: files: %s; %s tokens in all; %.0f s", done, f"{size:,}", part.facts["seconds"]
    )
    if bad := rows(each.skipped for each in every):
        log.warning("ingest: skipped %d bad records; `ccds-spark export skipped` lists them", bad)
    return _rebase_if_due(job, drop_outdated(snapshot, job.settings))


def _rebase_if_due(job: Job, snapshot: Snapshot) -> Snapshot:
    if snapshot.frame and snapshot.words and not job.settings.refresh.pin_frame:
        growth = snapshot.words.facts["tokens"] / snapshot.frame.facts["tokens"]
        if growth >= REBASE_GROWTH:
            log.warning(
                "ingest: the corpus is %.1f times its size when the frame was made, so there will "
                "be a new frame, and scores will shift; refresh.pin_frame=true prevents this",
                growth,
            )
            return rebased(snapshot)
    return snapshot


def _pending_changes(
    job: Job, old: Snapshot, added: list[Tables], removed: list[Tables]
) -> Part | None:
    """What `build` needs to bring the last density matrices up to date."""
    earlier = old.pending.tables if old.pending else old.learnt.get("densities")
    if earlier is None:
        return None
    changes = {
        "added_tokens": gather(added, "tokens")["tokens"],
        "added_frequencies": gather(added, "frequencies")["frequencies"],
        "removed_frequencies": gather(removed, "frequencies")["frequencies"],
    }
    tables = gather([earlier, changes], "densities", *changes)
    return Part(build_inputs(old, job.settings), tables)


def _annotate_settled(
    job: Job, found: CorpusChanges
) -> tuple[CorpusChanges, dict[IngestSettings, list[Annotated]]]:
    """Annotate the new text, leaving for another day any file that changes while it is read."""
    while True:
        annotated, failure = {}, None
        try:
            for how in dict.fromkeys(how for _, how in found.to_read.values()):
                work = plan(_sources(found, how), job.tasks.parallelism)
                annotated[how] = job.tasks.map(
                    "ingest: annotating", partial(_annotate, job.root, how), work
                )
        except CcdsError as error:
            failure = error
        if not (unsettled := found.unsettled()):
            if failure:
                raise failure
            return found, annotated
        for path in unsettled:
            log.warning("ingest: %s is still being written, and is left for the next run", path)
        found = found.without(set(unsettled))


def _sources(found: CorpusChanges, how: IngestSettings) -> list[Source]:
    return [each.source for each in found.to_read.values() if each.how == how]


def _annotate(root: str, settings: IngestSettings, pieces: Sequence[Piece]) -> Annotated:
    skipped: list[str] = []
    listed = 0
    with TableWriter(root, "tokens") as text, TableWriter(root, "task_words") as words:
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
    return Annotated(text.file, words.file, write_table(root, "skipped", [skipped]))


def _renumber(root: str, words: File, annotated: Annotated) -> Tables:
    own = TableReader(root, "task_words", [annotated.words]).all()
    if not len(own):
        return {"skipped": [annotated.skipped]}
    ids = numbering.look_up(root, words, own["word"])
    with TableWriter(root, "tokens") as text:
        for sentences in TableReader(root, "tokens", [annotated.tokens]).groups():
            numbered, offsets = tokens.read_words(sentences)
            source, document, _, arcs = sentences.columns
            text.write([source, document, tokens.lists(ids[numbered], offsets), arcs])
    frequencies = write_frequencies(root, np.bincount(ids, numbers(own["count"])))
    return {"tokens": [text.file], "frequencies": [frequencies], "skipped": [annotated.skipped]}
