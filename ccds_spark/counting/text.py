"""Sentences as integer arrays."""

from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Bools, Ints


class Text(NamedTuple):
    words: Ints
    offsets: Ints  # sentence i is words[offsets[i]:offsets[i + 1]]

    def keep(self, kept: Bools) -> "Text":
        """The same sentences with only some of their tokens.

        >>> Text(np.array([7, 8, 9]), np.array([0, 2, 3])).keep(np.array([False, True, True]))
        Text(words=array([8, 9]), offsets=array([0, 1, 2]))
        """
        positions = np.flatnonzero(kept)
        return Text(self.words.take(positions), np.searchsorted(positions, self.offsets))

    def sentences(self, chosen: Bools) -> "Text":
        """Only some of the sentences.

        >>> Text(np.array([7, 8, 9]), np.array([0, 2, 3])).sentences(np.array([False, True]))
        Text(words=array([9]), offsets=array([0, 1]))
        """
        lengths = np.diff(self.offsets)
        offsets = np.append(0, np.cumsum(lengths[chosen])).astype(self.offsets.dtype)
        return Text(self.words[np.repeat(chosen, lengths)], offsets)

    def sentence_of(self) -> Ints:
        """The sentence of each token."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))


def narrow(values: Ints) -> Ints:
    """Non-negative integers in the smallest type that holds them, to be sent to another task."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))
