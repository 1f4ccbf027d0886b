"""The first job of ingest: annotate the new text, and tell the user what was found in it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrow import to_numpy
from ccds_spark.corpus.batches import read
from ccds_spark.corpus.blocks import Notes
from ccds_spark.corpus.detection import Stray
from ccds_spark.corpus.finding import warn_of_strays
from ccds_spark.corpus.language import Evidence
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, plan
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import log
from ccds_spark.stages.corpus_changes import CorpusChanges
from ccds_spark.stages.job import Job
from ccds_spark.stages.segments import follow_skipped, follow_text, split
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File
from ccds_spark.store.writing import TableWriter, write_table
from ccds_spark.syntax.sentences import Batch

FILE_TOKENS = 16_000_000
"""Past this many tokens a task starts new files, so that an index can be sorted in memory."""


class Written(NamedTuple):
    """Some of a task's sentences. The numbers in `tokens` are rows of `words`."""

    tokens: File
    words: File
    text: File  # has no rows if the text is not kept


class Annotated(NamedTuple):
    """One task's work."""

    written: list[Written]
    skipped: File
    notes: Notes


def annotate_settled(
    job: Job, found: CorpusChanges
) -> tuple[CorpusChanges, dict[IngestSettings, list[Annotated]]]:
    """Annotate the new text, leaving for another day any file that changes while it is read."""
    plans = {
        how: plan(found.read_as(how), job.tasks.parallelism)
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
    return settled, {how: group for how, group in annotated.items() if settled.read_as(how)}


def _leave_out(root: str, gone: dict[str, None], annotated: Annotated) -> Annotated:
    """A task's work, less what came from some files."""
    left = []
    for written in annotated.written:
        stays, _ = split(root, gone, written.tokens)
        spellings = TableReader(root, "task_words", [written.words]).all()["word"]
        seen = TableReader(root, "frequencies", stays["frequencies"]).all()
        counts = np.zeros(len(spellings), np.int64)
        counts[to_numpy(seen["word"])] = to_numpy(seen["count"])
        words = write_table(root, "task_words", [spellings, counts])
        left.append(Written(stays["tokens"][0], words, follow_text(root, gone, written.text)[0]))
    return Annotated(left, follow_skipped(root, gone, [annotated.skipped]), annotated.notes)


def _annotate(root: str, settings: IngestSettings, pieces: Sequence[Piece]) -> Annotated:
    notes = Notes()
    batches = read(pieces, settings, notes)
    written = [_write(root, chain([first], batches), settings.keep_text) for first in batches]
    skipped = write_table(root, "skipped", [notes.skipped])
    return Annotated(written, skipped, replace(notes, skipped=[]))


def _write(root: str, batches: Iterator[Batch], keep_text: bool) -> Written:
    """Take batches until the files are full."""
    listed = size = 0
    with (
        TableWriter(root, "task_tokens") as sentences,
        TableWriter(root, "task_words") as words,
        TableWriter(root, "text") as text,
    ):
        for batch in batches:
            found = batch.sentences
            origins = [
                pa.array(names, pa.string()).take(found.documents)
                for names in (batch.sources, batch.ids)
            ]
            numbered = tokens.lists(found.tokens.astype(np.int32) + listed, found.offsets)
            sentences.write([*origins, numbered, tokens.arc_lists(*found.arcs, found.offsets)])
            counts = np.bincount(found.tokens, minlength=len(found.vocabulary))
            words.write([found.vocabulary, counts])
            if keep_text:
                text.write([*origins, found.texts])
            listed, size = listed + len(counts), size + len(found.tokens)
            if size >= FILE_TOKENS:
                break
    return Written(sentences.file, words.file, text.file)


def report(found: CorpusChanges, notes: Sequence[Notes]) -> None:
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


def check_language(found: CorpusChanges, new: Evidence, tokens: int) -> None:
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
