"""Density matrices from context vectors: Σ ccᵀ over a word's occurrences.

c is the mean vector of the other words in the sentence, scaled to unit length. Sentences travel
between tasks as word ids, and become vectors only in the task that sums them.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np

from ccds_spark.arrays import Bools, Floats, Ints
from ccds_spark.counting.buckets import plan_buckets
from ccds_spark.counting.text import Text, narrow, spans
from ccds_spark.jit import kernel

MAX_OCCURRENCES = 2_000_000
"""The most occurrences whose sentences one task holds."""

_MATRIX_COST = 1000  # Writing a matrix takes as long as summing this many occurrences.
_BLOCK = 512  # This many context vectors stay in the processor's cache.

Parcel: TypeAlias = Text | Floats


class ContextSummer:
    """Words are row numbers of the context vectors, which are passed in as they are large."""

    def __init__(self, frequencies: Ints, chosen: Bools, capacity: int = MAX_OCCURRENCES) -> None:
        self._chosen = chosen
        self.buckets = plan_buckets((frequencies + _MATRIX_COST) * chosen, capacity)
        self._bucket_of = self.buckets.of(chosen)

    def scatter(self, text: Text, vectors: Floats) -> Iterator[tuple[int, Parcel]]:
        """For each bucket, the sentences in which its words occur."""
        sentence_of, lengths = text.sentence_of(), np.diff(text.offsets)
        words = narrow(text.words)
        for bucket, positions in self.buckets.group(self._bucket_of[text.words]):
            sentences = sentence_of[positions]
            sentences = sentences[np.diff(sentences, prepend=-1) > 0]
            sizes = lengths[sentences]
            offsets = np.concatenate([[0], np.cumsum(sizes)], dtype=np.int32)
            found = Text(words[spans(text.offsets[sentences], sizes)], offsets)
            if self.buckets.hot[bucket]:
                # A very frequent word is summed where it is read, and so by many tasks.
                yield bucket, next(self._sums(bucket, [found], vectors))[1]
            else:
                yield bucket, found

    def gather(
        self, bucket: int, parcels: Iterable[Parcel], vectors: Floats
    ) -> Iterator[tuple[int, Floats]]:
        """Each word of a bucket in order, with its sum, given all of the bucket's parcels."""
        if self.buckets.hot[bucket]:
            total = np.zeros((vectors.shape[1],) * 2)
            for parcel in parcels:
                total += parcel
            yield int(self.buckets.starts[bucket]), total
        else:
            yield from self._sums(bucket, [p for p in parcels if isinstance(p, Text)], vectors)

    def _sums(
        self, bucket: int, texts: list[Text], vectors: Floats
    ) -> Iterator[tuple[int, Floats]]:
        words = np.concatenate([text.words for text in texts], dtype=np.int32)
        sizes = np.concatenate([np.diff(text.offsets) for text in texts])
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        positions = np.flatnonzero((self._bucket_of == bucket)[words])
        sentences = np.searchsorted(offsets, positions, side="right") - 1
        order = np.argsort(narrow(words[positions]), kind="stable")
        # For each occurrence: where its sentence starts, where it stands, and where that ends.
        places = np.stack([offsets[sentences], positions, offsets[sentences + 1]], axis=1)[order]
        block = np.empty((_BLOCK, vectors.shape[1]), np.float32)
        for own in np.split(places, np.flatnonzero(np.diff(words[places[:, 1]])) + 1):
            total = np.zeros((vectors.shape[1],) * 2)
            for start in range(0, len(own), _BLOCK):
                contexts = block[: len(own) - start]
                _contexts(words, own[start : start + _BLOCK], vectors, contexts)
                total += contexts.T @ contexts
            yield int(words[own[0, 1]]), total


@kernel
def _contexts(words: Ints, places: Ints, vectors: Floats, contexts: Floats) -> None:
    for n in range(len(places)):
        start, own, stop = places[n]
        context = contexts[n]
        context[:] = 0
        for position in range(start, stop):
            if position != own:
                vector = vectors[words[position]]
                for k in range(len(context)):
                    context[k] += vector[k]
        length = np.sqrt(np.dot(context, context))
        if length > 0:
            context *= np.float32(1) / length
