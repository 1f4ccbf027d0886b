"""ingest: corpus files to tokens, and to the text and its index.

A task cannot know a word's id until every task has reported its words. So the first job annotates
the text and numbers words as it meets them, and a second, quicker one renumbers and indexes.
"""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from ccds_spark._util.arrow import to_numpy
from ccds_spark.corpus.language import Evidence
from ccds_spark.counting.text import Text
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import log
from ccds_spark.stages import numbering
from ccds_spark.stages.annotation import Written, annotate_settled, check_language, report
from ccds_spark.stages.corpus_changes import CorpusChanges, reading_inputs
from ccds_spark.stages.job import Job, rows, since, write_frequencies
from ccds_spark.stages.segments import follow, gather, gather_text, text_part, write_sources
from ccds_spark.stages.what_to_redo import drop_outdated, rebased
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader
from ccds_spark.store.snapshot import File, Part, Segment, Snapshot, Tables
from ccds_spark.store.text import index_sentences, is_indexed
from ccds_spark.store.writing import TableWriter

REBASE_GROWTH = 2
"""A corpus that has grown this many times since its frame was made gets a new one."""


def ingest(job: Job, snapshot: Snapshot, found: CorpusChanges) -> Snapshot:
    started = time.monotonic()
    found, annotated = annotate_settled(job, found)
    every = [each for group in annotated.values() for each in group]
    report(found, [each.notes for each in every])
    trimmed = [follow(job, segment, found.kept) for segment in snapshot.segments]
    kept = replace(snapshot, corpus=found.corpus, segments=[each for each in trimmed if each])
    if found.relisted:
        copies = found.copies and Part({}, {"sources": [write_sources(job.root, found.copies)]})
        kept = replace(kept, copies=copies or None, location=job.root)
    if snapshot.words and not found.any and len(kept.segments) == len(snapshot.segments):
        log.info("ingest: up to date")
        return _rebase_if_due(job, kept)

    written = [files for each in every for files in each.written]
    if not rows(files.tokens for files in written) and not kept.files("tokens"):
        raise CcdsError(f"{', '.join(found.corpus) or job.root}: no text; the corpus is empty")
    words, size = numbering.number(job, kept, [files.words for files in written])
    check_language(found, sum((each.notes.language for each in every), Evidence()), size)
    added = []
    for how, group in annotated.items():
        work = [files for each in group for files in each.written]
        made = job.tasks.map("ingest: indexing", partial(_renumber, job.root, words), work)
        tables = gather(made, "tokens", "frequencies") | gather_text(made)
        tables["skipped"] = [each.skipped for each in group if each.skipped.rows]
        added.append(text_part(job.root, reading_inputs(how), found.read_as(how), tables))

    segments = kept.segments + [Segment(text) for text in added]
    inputs = {"segments": [segment.text.id for segment in segments]}
    changes = {kind: len(paths) for kind, paths in found.by_kind.items()}
    part = Part(inputs, {"words": [words]}, {**since(started), "tokens": size, "files": changes})
    snapshot = replace(kept, segments=segments, words=part, counted=None, built=None, learnt={})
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


def _renumber(root: str, words: File, written: Written) -> Tables:
    own = TableReader(root, "task_words", [written.words]).all()
    ids = numbering.look_up(root, words, own["word"])
    wanted, indexed = is_indexed(own["word"].combine_chunks()), []
    with TableWriter(root, "tokens") as writer:
        for sentences in TableReader(root, "task_tokens", [written.tokens]).groups():
            numbered, offsets = tokens.read_words(sentences)
            text = Text(ids.take(numbered), offsets)
            source, document, _, arcs = sentences.columns
            writer.write([source, document, tokens.lists(*text), arcs])
            if written.text.rows:
                indexed.append(text.keep(wanted.take(numbered)))
    frequencies = write_frequencies(root, np.bincount(ids, to_numpy(own["count"])))
    tables = {"tokens": [writer.file], "frequencies": [frequencies]}
    if indexed:
        tables |= {"text": [written.text], "index": [index_sentences(root, indexed)]}
    return tables
