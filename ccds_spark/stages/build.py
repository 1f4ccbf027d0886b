"""build: counts to a frame, and then to word vectors and density matrices in that frame."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.threads import meanwhile
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon import reduction
from ccds_spark.lexicon.settings import SpaceSettings
from ccds_spark.measures.association import weigh
from ccds_spark.relations.observations import learn_taxonomy
from ccds_spark.spark.progress import log
from ccds_spark.stages.densities import build_densities
from ccds_spark.stages.job import (
    Job,
    follows,
    frame_recipe,
    meanings_recipe,
    rows,
    since,
    target_rule,
)
from ccds_spark.store.counts import Counts
from ccds_spark.store.reading import TableReader, matrix, numbers
from ccds_spark.store.snapshot import File, Part, Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import TableWriter, float_lists, write_table

_BLOCK_CELLS = 4_000_000


def make_frame(job: Job, snapshot: Snapshot) -> Snapshot:
    """Fit the projection, and fix the vectors that words have as contexts."""
    snapshot.require("count", job.root)
    if snapshot.frame:
        return snapshot
    started = time.monotonic()
    space = job.settings.space
    vocabulary, counts = job.vocabulary(snapshot), Counts(job.root, snapshot)
    targets = _targets(job, vocabulary)
    marginals, weights = weights_to_fit(vocabulary, counts, space)
    log.info("build: fitting %s to %s words", space.reduction.upper(), f"{len(weights):,}")
    if not weights.any():
        raise CcdsError("the corpus is too small: no target is associated with any context")
    factors = reduction.fit(weights, space)
    del weights

    columns = [np.arange(len(marginals)), marginals, float_lists(factors.T)]
    projection = [write_table(job.root, "projection", columns)]
    vectors = _vectors(job, snapshot, projection, targets)
    corpus = snapshot.stages["ingest"]
    recipe = {
        "corpus": corpus.id,
        **frame_recipe(snapshot, job.settings),
        **target_rule(job.settings),
    }
    facts = {**since(started), "tokens": corpus.facts["tokens"]}
    log.info("build: a frame of %d dimensions; %.0f s", len(factors), facts["seconds"])
    tables = {"projection": projection, "context_vectors": vectors}
    return replace(snapshot, frame=Part(recipe, tables, facts))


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


def build(job: Job, snapshot: Snapshot) -> Snapshot:
    if snapshot.meanings:
        log.info("build: up to date")
        return snapshot
    assert snapshot.frame is not None
    started = time.monotonic()
    vocabulary = job.vocabulary(snapshot)
    corpus = snapshot.stages["ingest"].id
    if follows(snapshot.frame, {"corpus": corpus, **target_rule(job.settings)}):
        vectors, facts = snapshot.files("context_vectors"), {}
    else:
        vectors = _vectors(job, snapshot, snapshot.files("projection"), _targets(job, vocabulary))
        facts = {"drift": _drift(job, snapshot, vocabulary)}
    # The driver learns the profiles while it waits for the executors.
    taxonomy = meanwhile(partial(learn_taxonomy, job.root, snapshot, vocabulary))
    tables = {"vectors": vectors, "densities": build_densities(job, snapshot, vocabulary)}
    tables |= {name: [write_table(job.root, name, columns)] for name, columns in taxonomy.result()}
    recipe = {"corpus": corpus, **meanings_recipe(snapshot, job.settings)}
    meanings = Part(recipe, tables, facts | since(started))
    log.info(
        "build: %s vectors, %s density matrices; %.0f s",
        f"{rows(vectors):,}", f"{rows(tables['densities']):,}", meanings.facts["seconds"],
    )  # fmt: skip
    return replace(snapshot, meanings=meanings, backlog=None)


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
    framed = [numbers(g["word"]) for g in job.reader(snapshot, "context_vectors").groups(["word"])]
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
    frame = TableReader(root, "projection", projection).all()
    marginals, factors = numbers(frame["marginal"]), matrix(frame["factors"]).T
    counts = Counts(root, snapshot)
    with TableWriter(root, "vectors") as writer:
        for block in _blocks(words, counts):
            weights = weigh(counts.pairs(block), marginals, space.weighting)
            writer.write([block, float_lists(reduction.project(weights, factors, space))])
    return writer.file


def _blocks(words: Ints, counts: Counts) -> list[Ints]:
    """Runs of words whose dense rows of counts fit in a little memory."""
    size = max(1, _BLOCK_CELLS // len(counts.basis))
    return np.split(words, range(size, len(words), size))
