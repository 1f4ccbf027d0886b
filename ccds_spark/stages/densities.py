"""The part of build that serves density matrices: the sentences as codes, and any stored sums."""

from functools import partial

import numpy as np

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark.counting.buckets import plan_buckets
from ccds_spark.counting.text import Text
from ccds_spark.lexicon.contexts import ContextSums, coded_words, encode
from ccds_spark.lexicon.densities import pack
from ccds_spark.stages.job import Job, shared
from ccds_spark.store import tokens
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import TableWriter, float_lists

_MATRIX_COST = 1000  # Writing a matrix takes as long as summing this many occurrences.


def build_contexts(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> list[File]:
    write = partial(_write_codes, job.root, coded_words(job.root, snapshot, vocabulary.targets))
    shares = shared(snapshot.files("tokens"), job.tasks.parallelism)
    return job.tasks.map("build: sentence contexts", write, shares)


def build_densities(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> list[File]:
    """The matrices that `density.stored_words` asks for. The snapshot has its contexts."""
    commonest = vocabulary.by_frequency(vocabulary.targets)
    words = np.sort(commonest[: job.settings.density.stored(vocabulary.frequencies[commonest])])
    if not len(words):
        return []
    work = vocabulary.frequencies[words] + _MATRIX_COST
    starts = plan_buckets(work, work.sum() // job.tasks.parallelism + work.max()).starts
    write = partial(_write_sums, job.root, snapshot, vocabulary.targets)
    return job.tasks.map("build: density matrices", write, np.split(words, starts[1:]))


def _write_codes(root: str, words: Ints, files: list[File]) -> File:
    with TableWriter(root, "contexts") as writer:
        for file in files:
            for sentences in tokens.chunks(root, file, ["words"]):
                writer.write([[encode(Text(*tokens.read_words(sentences)), words).tobytes()]])
    return writer.file


def _write_sums(root: str, snapshot: Snapshot, targets: Bools, words: Ints) -> File:
    sums = ContextSums.read(root, snapshot, targets)
    with TableWriter(root, "densities") as writer:
        for word in words:
            writer.write([[word], float_lists(pack(sums.of(word))[None])])
    return writer.file
