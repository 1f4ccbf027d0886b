"""Density matrices from context vectors: Σ ccᵀ over a word's occurrences.

c is the mean vector of the other words in the sentence, scaled to unit length. All the matrices
would take 80 times the space of the sentences that fix them. So a store keeps the sentences, as
the table `contexts`, and a matrix is summed when it is asked for.

That table is one line of codes. A code is a word's place in `coded_words`, counted from 1. Other
words are left out, and a 0 stands on both sides of every sentence.
"""

import tempfile
import threading
from itertools import count, repeat

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.jit import kernel
from ccds_spark.counting.text import Text
from ccds_spark.errors import CcdsError
from ccds_spark.store.reading import TableReader, matrix
from ccds_spark.store.snapshot import Snapshot

_BLOCK_ROWS = 2048  # context vectors for one call of BLAS
_SCAN_CODES = 1 << 18  # So many stay in the processor's cache.
_FEW_WORDS = 24  # So few are found in less time than an index takes to make.
_MEMORY_BYTES = 1 << 28  # A larger array is kept in a temporary file.


def coded_words(root: str, snapshot: Snapshot, targets: Bools) -> Ints:
    """The targets, and the words that have context vectors. A refresh can make the two differ."""
    reader = TableReader(root, "context_vectors", snapshot.files("context_vectors"))
    framed = np.concatenate([to_numpy(rows["word"]) for rows in reader.groups(["word"])])
    return np.union1d(np.flatnonzero(targets), framed)


def encode(text: Text, words: Ints) -> Ints:
    """A text's line of codes, given the coded words."""
    code_of = np.zeros(words[-1] + 2, np.min_scalar_type(len(words)))
    code_of[words] = np.arange(1, len(words) + 1)
    codes = code_of.take(text.words, mode="clip")  # The last entry serves every higher id.
    codes, offsets = Text(codes, text.offsets).keep(codes > 0)
    return np.insert(codes, offsets, 0)


class ContextSums:
    def __init__(self, line: Ints, words: Ints, vectors: Floats) -> None:
        """`vectors` has a row for each code, which is zero if its word is no context."""
        self._line, self._words, self._vectors = line, words, vectors
        self._asked, self._lock = count(), threading.Lock()
        self._index: tuple[Ints, Ints] | None = None

    @classmethod
    def read(cls, root: str, snapshot: Snapshot, targets: Bools) -> "ContextSums":
        files = snapshot.files("contexts")
        words = coded_words(root, snapshot, targets)
        kind = np.min_scalar_type(len(words))
        line, end = _allocate(sum(file.size for file in files) // kind.itemsize, kind), 0
        for rows in TableReader(root, "contexts", files).groups():
            codes = np.frombuffer(rows["codes"][0].as_buffer(), kind)
            line[end : end + len(codes)] = codes
            end += len(codes)

        frame = TableReader(root, "context_vectors", snapshot.files("context_vectors")).all()
        vectors = np.zeros((len(words) + 1, len(frame["vector"][0])), np.float32)
        vectors[1 + words.searchsorted(to_numpy(frame["word"]))] = matrix(frame["vector"])
        return cls(line[:end], words, vectors)

    def of(self, word: int) -> Floats:
        """The matrix of a coded word, by its id."""
        code = 1 + int(self._words.searchsorted(word))
        places = self._scan(code) if next(self._asked) < _FEW_WORDS else self._look_up(code)
        total = np.zeros((self._vectors.shape[1],) * 2)
        for start in range(0, len(places), _BLOCK_ROWS):
            block = places[start : start + _BLOCK_ROWS].astype(np.int64)
            sums = kernel(_sums)(self._line, block, self._vectors)
            lengths = np.sqrt(np.vecdot(sums, sums))
            sums *= 1 / np.where(lengths > 0, lengths, 1)[:, None]
            total += sums.T @ sums
        return total.astype(np.float32)

    def _scan(self, code: int) -> Ints:
        starts = range(0, len(self._line), _SCAN_CODES)
        found = (i + np.flatnonzero(self._line[i : i + _SCAN_CODES] == code) for i in starts)
        return np.concatenate(list(found))

    def _look_up(self, code: int) -> Ints:
        with self._lock:
            if self._index is None:
                places = _allocate(len(self._line), np.min_scalar_type(len(self._line)))
                self._index = kernel(_sort)(self._line, len(self._vectors), places), places
        starts, places = self._index
        return places[starts[code] : starts[code + 1]]


def _allocate(size: int, kind: np.dtype) -> Ints:
    if size * kind.itemsize <= _MEMORY_BYTES:
        return np.empty(size, kind)
    megabytes = (size * kind.itemsize >> 20) + 1
    try:
        with tempfile.TemporaryFile() as file:
            # Writing first makes a full disk an error. In a mapped file it would kill the process.
            file.writelines(repeat(bytes(1 << 20), megabytes))
            file.flush()
            return np.asarray(np.memmap(file, kind, "r+", shape=size))
    except OSError as error:
        raise CcdsError(
            f"summing density matrices needs {megabytes:,} MB more in {tempfile.gettempdir()}: "
            f"{error.strerror}; set TMPDIR to a folder with room"
        ) from None


def _sort(line: Ints, codes: int, places: Ints) -> Ints:
    """Fill `places` with the line's positions in order of code, and say where each code starts."""
    starts = np.zeros(codes + 1, np.int64)
    for code in line:
        starts[code + 1] += 1
    for code in range(codes):
        starts[code + 1] += starts[code]
    free = starts.copy()
    for place, code in enumerate(line):
        places[free[code]] = place
        free[code] += 1
    return starts


def _sums(line: Ints, places: Ints, vectors: Floats) -> Floats:
    """For each place, the sum of the vectors of the other words in its sentence."""
    sums = np.zeros((len(places), vectors.shape[1]), np.float32)
    starts = places.copy()
    for n in range(len(places)):  # Apart from the arithmetic, so that these cache misses overlap.
        while line[starts[n] - 1]:
            starts[n] -= 1
    four = np.empty(4, np.int64)
    for n in range(len(places)):
        total, place = sums[n], starts[n]
        while True:
            for i in range(4):  # Four at a time, so that the total is stored less often.
                place += place == places[n]
                four[i] = line[place]
                place += four[i] > 0
            if not four[0]:
                break
            a, b, c, d = vectors[four[0]], vectors[four[1]], vectors[four[2]], vectors[four[3]]
            for k in range(len(total)):
                total[k] = total[k] + a[k] + b[k] + c[k] + d[k]
    return sums
