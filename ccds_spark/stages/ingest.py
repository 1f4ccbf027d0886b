"""ingest: corpus files to the token table.

A task cannot know a word's id until every task has reported its words. So the first job annotates
the text and numbers words as it meets them, and a second, much quicker one renumbers them.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark.corpus.batches import read
from ccds_spark.corpus.blocks import Notes
from ccds_spark.corpus.detection import Stray
from ccds_spark.corpus.finding import warn_of_strays
from ccds_spark.corpus.language import Evidence
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, Source, plan
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import log
from ccds_spark.stages import numbering
from ccds_spark.stages.corpus_changes import CorpusChanges, reading_inputs
from ccds_spark.stages.job import Job, rows, since, write_frequencies
from ccds_spark.stages.segments import (
    follow,
    follow_skipped,
    gather,
    split,
    text_part,
    write_sources,
)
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
    notes: Notes


def ingest(job: Job, snapshot: Snapshot, found: CorpusChanges) -> Snapshot:
    started = time.monotonic()
    found, annotated = _annotate_settled(job, found)
    every = [each for group in annotated.values() for each in group]
    _report(found, [each.notes for each in every])
    trimmed = [follow(job, segment, found.kept) for segment in snapshot.segments]
    kept = replace(snapshot, corpus=found.corpus, segments=[each for each, _ in trimmed if each])
    if found.relisted:
        copies = found.copies and Part({}, {"sources": [write_sources(job.root, found.copies)]})
        kept = replace(kept, copies=copies or None, location=job.root)
    if snapshot.words and not found.any and len(kept.segments) == len(snapshot.segments):
        log.info("ingest: up to date")
        return _rebase_if_due(job, kept)

    if not rows(each.tokens for each in every) and not kept.files("tokens"):
        raise CcdsError(f"{', '.join(found.corpus) or job.root}: no text; the corpus is empty")
    words, size = numbering.number(job, kept, [each.words for each in every])
    _check_language(found, sum((each.notes.language for each in every), Evidence()), size)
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
    done = ", ".join(f"{changes[kind]:,} {kind}" for kind in ("added", "changed", "removed"))
    log.info(
        "ingest: files: %s; %s tokens in all; %.0f s", done, f"{size:,}", part.facts["seconds"]
    )
    if bad := rows(each.skipped for each in every):
        log.warning(
            "ingest: skipped %d bad records, of %s characters; "
            "`ccds-spark export skipped` lists them",
            bad, f"{sum(each.notes.lost for each in every):,}",
        )  # fmt: skip
    return _rebase_if_due(job, drop_outdated(snapshot, job.settings))


def _report(found: CorpusChanges, notes: Sequence[Notes]) -> None:
    """Tell the user of each decision that they might not expect."""

    def some(paths: Collection[str]) -> str:
        return min(paths) + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")

    warn_of_strays([Stray(*stray) for each in notes for stray in each.strays])
    if moved := found.by_kind["moved"]:
        log.info("ingest: moved, and not read again: %s", some(moved))
    if copied := found.by_kind["copied"]:
        first = found.texts[found.present[min(copied)].source.identity].source.path
        log.warning(
            "ingest: copies of other files (such as %s), counted once: %s", first, some(copied)
        )
    if joined := {path for each in notes for path in each.joined}:
        log.info(
            "ingest: joined the hard-wrapped lines of %s; ingest.line_breaks=keep would not",
            some(joined),
        )


def _check_language(found: CorpusChanges, new: Evidence, tokens: int) -> None:
    """Refuse foreign text that would be most of a store's `tokens`."""
    if not new.is_foreign:
        return
    places = sorted({file.source.place for file in found.to_read.values()})
    message = (
        f"{', '.join(places[:3])}: the new text does not look like English, as only "
        f"{new.common / new.words:.0%} of its words are common ones, and the annotator `fast` "
        "knows only English; set ingest.annotator to a spaCy pipeline for its language, such as "
        "spacy:de_core_news_sm"
    )
    if 2 * new.tokens > tokens:
        raise CcdsError(f"{message} (ingest.check_language=false reads it as it is)")
    log.warning("ingest: %s", message)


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
    plans = {
        how: plan(_sources(found, how), job.tasks.parallelism)
        for how in dict.fromkeys(how for _, how in found.to_read.values())
    }
    annotated = {
        how: job.tasks.map("ingest: annotating", partial(_annotate, job.root, how), work)
        for how, work in plans.items()
    }
    failed = (
        path for group in annotated.values() for each in group for path in each.notes.unsettled
    )
    if not (unsettled := found.unsettled().union(failed)):
        return found, annotated
    for path in sorted(unsettled):
        log.warning("ingest: %s is still being written, and is left for the next run", path)
    settled = found.without(unsettled)
    waiting = found.to_read.keys() - settled.to_read.keys()
    for how, work in plans.items():
        hit = [i for i, task in enumerate(work) if any(p.source.path in waiting for p in task)]
        leave_out = partial(_leave_out, job.root, dict.fromkeys(waiting))
        cleaned = job.tasks.map("ingest: removing", leave_out, [annotated[how][i] for i in hit])
        for i, each in zip(hit, cleaned, strict=True):
            annotated[how][i] = each
    return settled, {how: group for how, group in annotated.items() if _sources(settled, how)}


def _leave_out(root: str, gone: dict[str, None], annotated: Annotated) -> Annotated:
    """A task's work, less what came from some files."""
    stays, _ = split(root, gone, annotated.tokens)
    spellings = TableReader(root, "task_words", [annotated.words]).all()["word"]
    seen = TableReader(root, "frequencies", stays["frequencies"]).all()
    counts = np.zeros(len(spellings), np.int64)
    counts[numbers(seen["word"])] = numbers(seen["count"])
    words = write_table(root, "task_words", [spellings, counts])
    skipped = follow_skipped(root, gone, [annotated.skipped])
    return Annotated(stays["tokens"][0], words, skipped, annotated.notes)


def _sources(found: CorpusChanges, how: IngestSettings) -> list[Source]:
    return [each.source for each in found.to_read.values() if each.how == how]


def _annotate(root: str, settings: IngestSettings, pieces: Sequence[Piece]) -> Annotated:
    notes, listed = Notes(), 0
    with TableWriter(root, "tokens") as text, TableWriter(root, "task_words") as words:
        for batch in read(pieces, settings, notes):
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
    skipped = write_table(root, "skipped", [notes.skipped])
    return Annotated(text.file, words.file, skipped, replace(notes, skipped=[]))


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
