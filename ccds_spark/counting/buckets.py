"""Share words between tasks: each bucket is a run of word ids with about the same work."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ccds_spark._util.arrays import Bools, Ints


@dataclass(frozen=True)
class Buckets:
    starts: Ints  # bucket b has the ids from starts[b] up to the next start
    hot: Bools  # a hot bucket has more work than one task should hold

    def __len__(self) -> int:
        return len(self.starts)

    def of(self, chosen: Bools) -> Ints:
        """Each word's bucket, or len(self) for the words that are not chosen."""
        bucket = np.searchsorted(self.starts, np.arange(len(chosen)), side="right") - 1
        return np.where(chosen, bucket, len(self)).astype(np.min_scalar_type(len(self)))

    def group(self, buckets: Ints) -> Iterator[tuple[int, Ints]]:
        """Each bucket that occurs in `buckets`, with the indices at which it does."""
        chosen = np.flatnonzero(buckets < len(self))
        found = buckets[chosen]
        chosen = chosen[np.argsort(found, kind="stable")]  # a radix sort, for small integers
        ends = np.cumsum(np.bincount(found, minlength=len(self)))
        for bucket, indices in enumerate(np.split(chosen, ends[:-1])):
            if len(indices):
                yield bucket, indices


def plan_buckets(work: Ints, capacity: int, max_span: int | None = None) -> Buckets:
    """Cut the ids into runs whose work fits the capacity. A word that does not fit is alone.

    >>> buckets = plan_buckets(np.array([9, 2, 2, 1, 0, 1]), capacity=4)
    >>> buckets.starts.tolist(), buckets.hot.tolist()
    ([0, 1, 3], [True, False, False])
    """
    done = np.concatenate([[0], np.cumsum(work)])
    starts = [0]
    while (start := starts[-1]) < len(work):
        fits = int(np.searchsorted(done, done[start] + capacity, side="right")) - 1
        starts.append(min(max(fits, start + 1), start + (max_span or len(work))))
    return Buckets(np.array(starts[:-1]), np.diff(done[starts]) > capacity)
