"""build: counts to a frame, word vectors and density matrices."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ccds_spark.arrays import Floats, Ints
from ccds_spark.counting.text import Text
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon import densities, reduction
from ccds_spark.lexicon.contexts import ContextSummer, Parcel
from ccds_spark.lexicon.counts import Counts
from ccds_spark.lexicon.settings import SpaceSettings
from ccds_spark.lexicon.vocabulary import Vocabulary
from ccds_spark.lexicon.weighting import weigh
from ccds_spark.stages.job import Job, frame_recipe, meanings_recipe
from ccds_spark.stages.progress import log
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader, matrix, numbers
from ccds_spark.store.snapshot import File, Part, Snapshot
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.writing import TableWriter, float_lists, write_table

MAX_FIT_CELLS = 1_000_000_000
"""The weights that the reduction is fitted to are held on the driver: 4 GB at this limit."""

_BLOCK_CELLS = 4_000_000


def build(job: Job, snapshot: Snapshot) -> Snapshot:
    snapshot.require("count", job.root)
    if snapshot.meanings:
        log.info("build: up to date")
        return snapshot
    vocabulary = job.vocabulary(snapshot)
    if not snapshot.frame:
        snapshot = replace(snapshot, frame=_frame(job, snapshot, vocabulary))
    started = time.monotonic()
    # The targets are the context words for as long as the corpus is the frame's.
    vectors = snapshot.files("context_vectors")
    tables = {"vectors": vectors, "densities": _densities(job, snapshot, vocabulary)}
    part = Part(meanings_recipe(snapshot, job.settings), tables, time.monotonic() - started)
    log.info("build: %s density matrices; %.0f s", _rows(tables["densities"]), part.seconds)
    return replace(snapshot, meanings=part)


def _frame(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> Part:
    started = time.monotonic()
    space = job.settings.space
    counts = Counts(job.root, snapshot)
    targets = np.flatnonzero(vocabulary.targets)
    if not len(targets):
        rule = "is among count.targets" if job.settings.count.targets else (
            f"occurs {job.settings.count.min_count} times; add text, or lower count.min_count"
        )  # fmt: skip
        raise CcdsError(f"no word {rule}")
    fitted = np.sort(vocabulary.by_frequency(vocabulary.targets)[: space.fit_words])
    if len(fitted) * len(counts.basis) > MAX_FIT_CELLS:
        raise CcdsError(
            f"reducing {len(fitted):,} words over {len(counts.basis):,} contexts needs "
            f"{len(fitted) * len(counts.basis) * 4e-9:.1f} GB, and the limit is "
            f"{MAX_FIT_CELLS * 4e-9:.0f}; lower count.basis_size or space.fit_words"
        )

    log.info("build: fitting %s to %s words", space.reduction.upper(), f"{len(fitted):,}")
    marginals = np.zeros(len(counts.basis), np.int64)
    for block in _blocks(targets, counts):
        marginals += counts.pairs(block).sum(axis=0).astype(np.int64)
    weights = np.empty((len(fitted), len(marginals)), np.float32)
    for block in _blocks(fitted, counts):
        weights[np.searchsorted(fitted, block)] = weigh(
            counts.pairs(block), marginals, space.weighting
        )
    if not weights.any():
        raise CcdsError("the corpus is too small: no target is associated with any context")
    factors = reduction.fit(weights, space)
    del weights

    columns = [np.arange(len(marginals)), marginals, float_lists(factors.T)]
    shares = np.array_split(targets, min(job.tasks.parallelism, -(-len(targets) // 5000)))
    project = partial(_project, job.root, snapshot, marginals, factors, space)
    tables = {
        "projection": [write_table(job.root, "projection", columns)],
        "context_vectors": job.tasks.map("build: vectors", project, shares),
    }
    part = Part(frame_recipe(snapshot, job.settings), tables, time.monotonic() - started)
    log.info(
        "build: %s vectors of %d dimensions; %.0f s",
        _rows(tables["context_vectors"]), len(factors), part.seconds,
    )  # fmt: skip
    return part


def _project(
    root: str,
    snapshot: Snapshot,
    marginals: Ints,
    factors: Floats,
    space: SpaceSettings,
    words: Ints,
) -> File:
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


def _densities(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> list[File]:
    words = np.flatnonzero(vocabulary.targets)
    frequencies = vocabulary.frequencies[words]
    chosen = frequencies >= job.settings.density.min_count
    if not chosen.any():
        return []
    summer = ContextSummer(frequencies, chosen)
    vectors = tuple(snapshot.files("context_vectors"))
    return job.tasks.shuffle(
        "build: density matrices",
        partial(_scatter, job.root, vectors, summer),
        partial(_gather, job.root, vectors, summer),
        snapshot.files("tokens"),
        len(summer.buckets),
    )


def _scatter(
    root: str, vector_files: tuple[File, ...], summer: ContextSummer, file: File
) -> Iterator[tuple[int, Parcel]]:
    words, vectors = _context_vectors(root, vector_files)
    row_of = np.full(words[-1] + 2, -1, np.int32)  # The spare entry serves every higher id.
    row_of[words] = np.arange(len(words))
    for sentences in tokens.chunks(root, file, ["words"]):
        ids, offsets = tokens.read_words(sentences)
        rows = row_of.take(ids, mode="clip")
        yield from summer.scatter(Text(rows, offsets).keep(rows >= 0), vectors)


def _gather(
    root: str,
    vector_files: tuple[File, ...],
    summer: ContextSummer,
    bucket: int,
    parcels: Iterator[Parcel],
) -> File:
    words, vectors = _context_vectors(root, vector_files)
    sums = summer.gather(bucket, parcels, vectors)
    with TableWriter(root, "densities") as writer:
        while group := list(islice(sums, LAYOUTS["densities"].group_rows)):
            triangles = np.stack([densities.pack(total) for _, total in group])
            writer.write([words[[row for row, _ in group]], float_lists(triangles)])
    return writer.file


@lru_cache(maxsize=1)
def _context_vectors(root: str, files: tuple[File, ...]) -> tuple[Ints, Floats]:
    """Read once by each worker. File names are never reused, so the cache cannot be stale."""
    table = TableReader(root, "vectors", files).all()
    return numbers(table["word"]), matrix(table["vector"])


def _rows(files: list[File]) -> str:
    return f"{sum(file.rows for file in files):,}"
