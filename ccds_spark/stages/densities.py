"""The part of build that sums each word's sentence contexts.

In one frame the sums are additive, so a word's last sum needs only the text added since. A word
that has lost text is summed again from its tokens: subtracting would leave negative eigenvalues.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.counting.text import Text
from ccds_spark.lexicon import densities
from ccds_spark.lexicon.contexts import ContextSummer, ShuffleBlock
from ccds_spark.stages.job import Job
from ccds_spark.store import tokens
from ccds_spark.store.reading import TableReader, matrix, numbers
from ccds_spark.store.snapshot import File, Snapshot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.store.writing import TableWriter, float_lists

_WORDS_AT_ONCE = 32


def build_densities(job: Job, snapshot: Snapshot, vocabulary: Vocabulary) -> list[File]:
    frequencies = vocabulary.frequencies
    least = job.settings.density.min_count
    chosen = vocabulary.targets & (frequencies >= least)
    if not chosen.any():
        return []
    pending = snapshot.pending.tables if snapshot.pending else {}
    added, removed = (
        job.frequencies(pending.get(f"{change}_frequencies", ()), len(vocabulary))
        for change in ("added", "removed")
    )
    least = least if job.settings.count.targets else max(least, job.settings.count.min_count)
    carried = chosen & (removed == 0) & (frequencies - added >= least) & bool(pending)

    words = np.flatnonzero(chosen)
    summer = ContextSummer(np.where(carried, added, frequencies)[words])
    context_vectors = tuple(snapshot.files("context_vectors"))
    old = pending.get("densities", [])
    plan = _Plan(job.root, context_vectors, old, words, carried[words], summer)
    work: list[tuple[File, bool] | None] = []
    if (chosen & ~carried).any():
        work += [(file, False) for file in snapshot.files("tokens")]
    if carried.any():
        work += [*((file, True) for file in pending["added_tokens"]), None]
    buckets = len(summer.buckets)
    return job.tasks.shuffle("build: density matrices", plan.scatter, plan.gather, work, buckets)


@dataclass(frozen=True)
class _Plan:
    root: str
    context_vectors: tuple[File, ...]
    old: list[File]
    words: Ints  # the ids of the words that get a matrix
    carried: Bools  # for each of those, whether its old sum is added to
    summer: ContextSummer

    def scatter(self, work: tuple[File, bool] | None) -> Iterator[tuple[int, ShuffleBlock | None]]:
        """A token file's blocks, for the carried words or for the others."""
        if work is None:  # Every bucket has old sums to write, even if it has no new text.
            yield from ((bucket, None) for bucket in range(len(self.summer.buckets)))
            return
        file, carried = work
        contexts, vectors = _load(self.root, self.context_vectors)
        row_of = _numbering(contexts, np.arange(len(contexts)))
        wanted = np.flatnonzero(self.carried == carried)
        target_of = _numbering(self.words[wanted], wanted)
        for sentences in tokens.chunks(self.root, file, ["words"]):
            ids, offsets = tokens.read_words(sentences)
            rows, targets = row_of.take(ids, mode="clip"), target_of.take(ids, mode="clip")
            yield from self.summer.scatter(Text(rows, offsets), targets, vectors)

    def gather(self, bucket: int, blocks: Iterator[ShuffleBlock | None]) -> File:
        _, vectors = _load(self.root, self.context_vectors)
        sums = self.summer.gather(bucket, (p for p in blocks if p is not None), vectors)
        targets = np.array(self.summer.targets(bucket))
        old = TableReader(self.root, "densities", self.old)
        with TableWriter(self.root, "densities") as writer:
            for group in np.split(targets, range(_WORDS_AT_ONCE, len(targets), _WORDS_AT_ONCE)):
                words, carried = self.words[group], self.carried[group]
                triangles = np.array([densities.pack(next(sums)) for _ in group], np.float32)
                if carried.any():
                    found = old.between(words[0], words[-1])
                    rows = np.searchsorted(numbers(found["word"]), words[carried])
                    triangles[carried] += matrix(found["triangle"])[rows]
                writer.write([words, float_lists(triangles)])
        return writer.file


def _numbering(ids: Ints, values: Ints) -> Ints:
    """An array from ids to values, and otherwise -1. Its last entry serves every higher id."""
    table = np.full(ids.max() + 2, -1, np.int32)
    table[ids] = values
    return table


@lru_cache(maxsize=1)
def _load(root: str, parts: tuple[File, ...]) -> tuple[Ints, Floats]:
    """Read once by each worker. File names are never reused, so the cache cannot be stale."""
    table = TableReader(root, "context_vectors", parts).all()
    return numbers(table["word"]), matrix(table["vector"])
