"""Density matrices from context vectors: Σ ccᵀ over a word's occurrences.

c is the mean vector of the other words in the sentence, scaled to unit length. Sentences travel
between tasks as rows of the context vectors, and become vectors only in the task that sums them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints, spans
from ccds_spark._util.jit import kernel
from ccds_spark.counting.buckets import plan_buckets
from ccds_spark.counting.text import Text, narrow

MAX_OCCURRENCES = 2_000_000
"""The most occurrences whose sentences one task holds."""

_MATRIX_COST = 1000  # Writing a matrix takes as long as summing this many occurrences.
_BUFFER_ROWS = 1024  # This many context vectors stay in the processor's cache.


class Occurrences(NamedTuple):
    """Some sentences, and the targets that occur in them."""

    contexts: Ints  # the sentences' context words, end to end
    lengths: Ints  # of each sentence
    sizes: Ints  # how many occurrences each sentence has
    targets: Ints  # for each occurrence
    places: Ints  # its own place among its sentence's contexts, from 1; or 0 if it is not one


ShuffleBlock: TypeAlias = Occurrences | Floats


class ContextSummer:
    """Targets are numbered from 0. The context vectors are large, so each call is given them."""

    def __init__(self, frequencies: Ints, capacity: int = MAX_OCCURRENCES) -> None:
        self._size = len(frequencies)
        self.buckets = plan_buckets(frequencies + _MATRIX_COST, capacity)
        # The spare entry puts the target -1 in no bucket.
        self._bucket_of = self.buckets.of(np.arange(self._size + 1) < self._size)

    def targets(self, bucket: int) -> range:
        return range(*np.append(self.buckets.starts, self._size)[bucket : bucket + 2])

    def scatter(
        self, text: Text, targets: Ints, vectors: Floats
    ) -> Iterator[tuple[int, ShuffleBlock]]:
        """`text` has each token's row of `vectors`, and `targets` its target; -1 for none."""
        is_context = text.words >= 0
        sentence_of, before = text.sentence_of(), np.cumsum(is_context, dtype=np.int32)
        words, offsets = text.keep(is_context)
        words, lengths = narrow(words), np.diff(offsets)
        for bucket, positions in self.buckets.group(self._bucket_of[targets]):
            own = sentence_of[positions]
            places = (before[positions] - offsets[own]) * is_context[positions]
            firsts = np.flatnonzero(np.diff(own, prepend=-1))
            sentences, sizes = own[firsts], np.diff(firsts, append=len(own))
            contexts = words[spans(offsets[sentences], lengths[sentences])]
            rest = lengths[sentences], sizes, targets[positions], places
            found = Occurrences(contexts, *map(narrow, rest))
            # A very frequent word is summed where it is read, and so by many tasks.
            hot = self.buckets.hot[bucket]
            yield bucket, next(self._sums(bucket, [found], vectors)) if hot else found

    def gather(
        self, bucket: int, blocks: Iterable[ShuffleBlock], vectors: Floats
    ) -> Iterator[Floats]:
        """The sum for each of a bucket's targets, given all of the bucket's blocks."""
        if self.buckets.hot[bucket]:
            yield sum(blocks, np.zeros((vectors.shape[1],) * 2))  # type: ignore[arg-type]
        else:
            found = [block for block in blocks if isinstance(block, Occurrences)]
            yield from self._sums(bucket, found, vectors)

    def _sums(self, bucket: int, found: list[Occurrences], vectors: Floats) -> Iterator[Floats]:
        columns = zip(Occurrences(*np.empty((5, 0), np.int32)), *found, strict=True)
        contexts, lengths, sizes, targets, places = (
            np.concatenate(c, dtype=np.int32) for c in columns
        )
        stops = np.repeat(np.cumsum(lengths), sizes)
        starts = stops - np.repeat(lengths, sizes)
        order = np.argsort(narrow(targets), kind="stable")
        spots = np.stack([starts, starts + places - 1, stops], axis=1)[order]
        buffer = np.empty((_BUFFER_ROWS, vectors.shape[1]), np.float32)
        for own in np.split(spots, np.searchsorted(targets[order], self.targets(bucket)[1:])):
            total = np.zeros((vectors.shape[1],) * 2)
            for start in range(0, len(own), _BUFFER_ROWS):
                unit = buffer[: len(own) - start]
                _unit_means(contexts, own[start : start + _BUFFER_ROWS], vectors, unit)
                total += unit.T @ unit
            yield total


@kernel
def _unit_means(contexts: Ints, spots: Ints, vectors: Floats, means: Floats) -> None:
    """A row for each (start, own, stop): the contexts from start to stop, less the one at own."""
    others = np.empty((spots[:, 2] - spots[:, 0]).max(), np.int32)
    for n in range(len(spots)):
        start, own, stop = spots[n]
        size = 0
        for position in range(start, stop):
            others[size] = contexts[position]
            size += position != own
        mean = means[n]
        mean[:] = 0
        for i in range(0, size - 3, 4):  # Four at a time, so that their cache misses overlap.
            a, b = vectors[others[i]], vectors[others[i + 1]]
            c, d = vectors[others[i + 2]], vectors[others[i + 3]]
            for k in range(len(mean)):
                mean[k] += a[k] + b[k] + c[k] + d[k]
        for i in range(size - size % 4, size):
            a = vectors[others[i]]
            for k in range(len(mean)):
                mean[k] += a[k]
        length = np.sqrt(np.dot(mean, mean))
        if length > 0:
            scale = np.float32(1) / length
            for k in range(len(mean)):
                mean[k] *= scale
