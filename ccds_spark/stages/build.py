"""build: counts to a frame, and then to the learnt parts: vectors, matrices and profiles."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats, Ints, in_blocks
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.threads import meanwhile, threaded
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon import reduction
from ccds_spark.lexicon.settings import SpaceSettings
from ccds_spark.measures.association import weigh
from ccds_spark.spark.progress import log, progress
from ccds_spark.stages.densities import build_contexts, build_densities
from ccds_spark.stages.job import Job, rows, since
from ccds_spark.stages.profiles import start_profiles
from ccds_spark.stages.what_to_redo import (
    build_inputs,
    due_stages,
    frame_inputs,
    frame_origin,
    made_from,
    stored_inputs,
)
from ccds_spark.store.counts import Counts
from ccds_spark.store.reading import TableReader, matrix
from ccds_spark.store.snapshot import File, Part, Snapshot, Tables
from ccds_spark.store.tables import COUNT_TABLES
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import TableWriter, float_lists, write_table, write_whole
from ccds_spark.versions import stamped

_BLOCK_CELLS = 4_000_000


def build(job: Job, snapshot: Snapshot) -> Snapshot:
    """Make the frame and the learnt parts that the snapshot lacks."""
    snapshot.require("count", job.root)
    snapshot.require_current(*COUNT_TABLES)
    if "build" not in due_stages(snapshot):
        log.info("build: up to date")
        return snapshot
    started = time.monotonic()
    vocabulary = job.vocabulary(snapshot)
    _targets(job, vocabulary)  # With none, fail before any work starts.
    is_old = snapshot.frame and not _frame_is_new(job, snapshot)
    facts = {"drift": _drift(job, snapshot, vocabulary)} if is_old else {}
    if not snapshot.frame and job.settings.space.reduction == "svd":  # It needs BLAS's threads.
        snapshot = _with_frame(job, snapshot, vocabulary)
    # Elsewhere those threads would spin, waiting for cores that are busy with the other parts.
    with threaded():
        snapshot = _with_parts(job, snapshot, vocabulary)
    inputs = {"corpus": snapshot.stages["ingest"].id, **build_inputs(snapshot, job.settings)}
    inputs["stored"] = stored_inputs(job.settings)
    built = Part(inputs, {}, facts | since(started))
    snapshot = replace(snapshot, built=built)
    vectors = f"{rows(snapshot.files('vectors')):,}"
    log.info("build: vectors and matrices of %s words; %.0f s", vectors, built.facts["seconds"])
    return snapshot


def _with_parts(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> Snapshot:
    # These need no frame, and use one core. So they are learnt while the rest is made.
    running = {
        part: meanwhile(start(job, snapshot, vocabulary))
        for part, start in _ON_DRIVER.items()
        if part not in snapshot.learnt
    }
    if not snapshot.frame:
        snapshot = _with_frame(job, snapshot, vocabulary)
    for part, make in _ON_EXECUTORS.items():
        if part not in snapshot.learnt:
            snapshot = _with_part(snapshot, part, {part: make(job, snapshot, vocabulary)})
    for part, future in running.items():
        with progress(f"build: learning the {part}", 1, future.done):
            tables = future.result()
        files = {name: [write_whole(job.root, name, tables[name])] for name in tables}
        snapshot = _with_part(snapshot, part, files)
    return snapshot


def _with_part(snapshot: Snapshot, part: str, tables: Tables) -> Snapshot:
    return stamped(replace(snapshot, learnt=snapshot.learnt | {part: tables}), part)


def _with_frame(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> Snapshot:
    """Fit the projection, and fix the vectors that words have as contexts."""
    started = time.monotonic()
    space = job.settings.space
    counts = Counts(job.root, snapshot)
    targets = _targets(job, vocabulary)
    marginals, weights = weights_to_fit(vocabulary, counts, space)
    if not weights.any():
        raise CcdsError("the corpus is too small: no target is associated with any context")
    done: list[int] = []
    title = f"build: fitting {space.reduction.upper()} to {len(weights):,} words"
    iterations = space.iterations if space.reduction == "nmf" else 1
    with progress(title, iterations, lambda: len(done), "iteration"):
        factors = reduction.fit(weights, space, done.append)
    del weights

    columns = [np.arange(len(marginals)), marginals, float_lists(factors.T)]
    projection = [write_table(job.root, "projection", columns)]
    vectors = _vectors(job, snapshot, projection, targets)
    inputs = frame_inputs(snapshot, job.settings) | frame_origin(snapshot, job.settings)
    facts = {**since(started), "tokens": snapshot.stages["ingest"].facts["tokens"]}
    log.info("build: a frame of %d dimensions; %.0f s", len(factors), facts["seconds"])
    tables = {"projection": projection, "context_vectors": vectors}
    return stamped(replace(snapshot, frame=Part(inputs, tables, facts)), "frame")


def weights_to_fit(
    vocabulary: Vocabulary, counts: Counts, space: SpaceSettings
) -> tuple[Ints, Floats]:
    """Each context's total over the targets, and a row of weights for each of the commonest."""
    marginals = np.zeros(len(counts.basis), np.int64)
    for block in _blocks(np.flatnonzero(vocabulary.targets), counts):
        marginals += counts.pairs(block).sum(axis=0).astype(np.int64)
    # Rows go by frequency and not by id, so that the fit does not depend on the store's history.
    fitted = vocabulary.by_frequency(vocabulary.targets)[: space.fit_words]
    row_of = np.empty(len(vocabulary), np.int32)
    row_of[fitted] = np.arange(len(fitted))
    weights = np.empty((len(fitted), len(marginals)), np.float32)
    for block in _blocks(np.sort(fitted), counts):
        weights[row_of[block]] = weigh(counts.pairs(block), marginals, space.weighting)
    return marginals, weights


def _word_vectors(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> list[File]:
    if _frame_is_new(job, snapshot):
        return snapshot.files("context_vectors")
    return _vectors(job, snapshot, snapshot.files("projection"), _targets(job, vocabulary))


# The learnt parts. Each also has a line in `versions.py`.
# Those on executors give one table's files, and the others a function that gives tables by name.
_ON_EXECUTORS = {"vectors": _word_vectors, "contexts": build_contexts, "densities": build_densities}
_ON_DRIVER = {"profiles": start_profiles}


def _frame_is_new(job: Job, snapshot: Snapshot) -> bool:
    return made_from(snapshot.frame, frame_origin(snapshot, job.settings))


def _targets(job: Job, vocabulary: Vocabulary) -> Ints:
    if vocabulary.targets.any():
        return np.flatnonzero(vocabulary.targets)
    if job.settings.count.targets:
        raise CcdsError("no word of count.targets is in the corpus")
    least = job.settings.count.min_count
    raise CcdsError(f"no word occurs {least} times; add text, or lower count.min_count")


def _drift(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> dict[str, Any]:
    """How far the corpus has moved from its frame."""
    assert snapshot.frame is not None
    basis = Counts(job.root, snapshot).basis
    today = basis if job.settings.count.basis else vocabulary.choose_basis()
    framed = [to_numpy(g["word"]) for g in job.reader(snapshot, "context_vectors").groups(["word"])]
    drift = {
        "growth": snapshot.stages["ingest"].facts["tokens"] / snapshot.frame.facts["tokens"] - 1,
        "basis_change": float(np.isin(today, basis, invert=True).mean()),
        "new_targets": int(np.sum(vocabulary.targets & ~vocabulary.mask(np.concatenate(framed)))),
    }
    log.info(
        "build: since the frame, the corpus has grown by %.1f%% and has %d new targets; "
        "a rebase would change %.1f%% of the basis",
        100 * drift["growth"], drift["new_targets"], 100 * drift["basis_change"],
    )  # fmt: skip
    return drift


def _vectors(job: Job, snapshot: Snapshot, projection: list[File], words: Ints) -> list[File]:
    shares = np.array_split(words, min(job.tasks.parallelism, -(-len(words) // 5000)))
    project = partial(_project, job.root, snapshot, projection, job.settings.space)
    return job.tasks.map("build: vectors", project, shares)


def _project(
    root: str, snapshot: Snapshot, projection: list[File], space: SpaceSettings, words: Ints
) -> File:
    table = TableReader(root, "projection", projection).all()
    marginals, factors = to_numpy(table["marginal"]), matrix(table["factors"]).T
    counts = Counts(root, snapshot)
    with TableWriter(root, "vectors") as writer:
        for block in _blocks(words, counts):
            weights = weigh(counts.pairs(block), marginals, space.weighting)
            writer.write([block, float_lists(reduction.project(weights, factors, space))])
    return writer.file


def _blocks(words: Ints, counts: Counts) -> list[Ints]:
    """Runs of words whose dense rows of counts fit in a little memory."""
    return in_blocks(words, max(1, _BLOCK_CELLS // len(counts.basis)))
