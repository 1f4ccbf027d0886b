"""A corpus's words, and the part that each plays: content word, target or context."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark.counting.settings import CountSettings
from ccds_spark.errors import CcdsError


class Vocabulary:
    """Masks and frequencies are indexed by word id. The table is sorted by spelling."""

    def __init__(self, table: pa.Table, settings: CountSettings) -> None:
        self._sorted = table["word"].combine_chunks()
        self._ids = to_numpy(table["id"])
        self._rows = np.empty_like(self._ids)
        self._rows[self._ids] = np.arange(len(self._ids))
        self._settings = settings
        self.frequencies: Ints = to_numpy(table["frequency"])[self._rows]
        self.find = lru_cache(maxsize=1 << 18)(self._find)
        self._spelling = lru_cache(maxsize=1 << 16)(self._read_spelling)  # Searches share steps.

    def __len__(self) -> int:
        return len(self._ids)

    def frequency(self, word: str) -> int:
        found = self.find(word)
        return 0 if found is None else int(self.frequencies[found])

    def spell(self, ids: Ints | pa.ChunkedArray) -> pa.StringArray:
        return self._at(self._rows[np.asarray(ids)])

    def by_frequency(self, chosen: Bools) -> Ints:
        """The chosen ids, commonest first, with ties broken by spelling."""
        ids = self._ids[chosen[self._ids]]
        return ids[np.argsort(-self.frequencies[ids], kind="stable")]

    def mask(self, ids: Ints) -> Bools:
        mask = np.zeros(len(self), bool)
        mask[ids] = True
        return mask

    def tagged(self, tag: str) -> Bools:
        return to_numpy(pc.ends_with(self._sorted, f"/{tag}").cast(pa.uint8()))[self._rows] > 0

    @cached_property
    def punctuation(self) -> Bools:
        return self.tagged("PUNCT")

    @cached_property
    def content(self) -> Bools:
        tags = self._settings.content_tags
        stop = (f"{lemma.lower()}/{tag}" for lemma in self._settings.stop_lemmas for tag in tags)
        tagged = np.logical_or.reduce([self.tagged(tag) for tag in tags])
        return tagged & ~self._among(stop)

    @cached_property
    def targets(self) -> Bools:
        if self._settings.targets:
            return self._among(self._settings.targets) & (self.frequencies > 0)
        return self.content & (self.frequencies >= self._settings.min_count)

    @cached_property
    def counted(self) -> Bools:
        """Every content word is counted, however rare, so `min_count` can change freely."""
        return self.content | self._among(self._settings.targets)

    def choose_basis(self) -> Ints:
        if own := self._settings.basis:
            if unseen := [word for word in own if self.find(word) is None]:
                more = f" and {len(unseen) - 5} more" if len(unseen) > 5 else ""
                raise CcdsError(f"count.basis: not in the corpus: {', '.join(unseen[:5])}{more}")
            return self.by_frequency(self._among(own))
        seen = self.content & (self.frequencies > 0)
        if not seen.any():
            tags = ", ".join(self._settings.content_tags)
            raise CcdsError(f"the corpus has no content words ({tags}), so nothing to count")
        size = self._settings.basis_size
        return self.by_frequency(seen)[: None if size == "all" else size]

    def _find(self, word: str) -> int | None:
        """A word's id, if it occurs in the corpus."""
        found = self._id(word)
        return found if found is not None and self.frequencies[found] else None

    def _id(self, word: str) -> int | None:
        """A word keeps its id when the last text that had it is removed."""
        wanted = word.encode(errors="surrogatepass")
        row = bisect_left(range(len(self)), wanted, key=self._spelling)
        return int(self._ids[row]) if row < len(self) and self._spelling(row) == wanted else None

    def _read_spelling(self, row: int) -> bytes:
        text, starts = self._spellings
        return text[starts[row] : starts[row + 1]]

    @cached_property
    def _spellings(self) -> tuple[bytes, memoryview]:
        """All the words, and where each starts. Arrow's own items are far slower to compare."""
        _, starts, text = self._sorted.buffers()
        return bytes(text or b""), memoryview(starts).cast("B").cast("i")[self._sorted.offset :]

    def _at(self, rows: Ints) -> pa.StringArray:
        # Given a NumPy array, `take` would import pandas, which is slow.
        buffer = pa.py_buffer(rows.astype(np.int32, copy=False))
        return self._sorted.take(pa.Array.from_buffers(pa.int32(), len(rows), [None, buffer]))

    def _among(self, words: Iterable[str]) -> Bools:
        return self.mask(np.array([i for i in map(self._id, words) if i is not None], int))
