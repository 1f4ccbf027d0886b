"""About how much counting will produce, from word frequencies alone."""

from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints

_STEP = 0.25  # Words whose log frequencies are this close are treated alike.
_SPREAD = 0.3  # Words come in clumps, so counts are negative binomial, with this shape.


class Forecast:
    """`basis` has the frequency of each context, and `tokens` leaves out punctuation."""

    def __init__(self, basis: Ints, tokens: int, sentences: int, window: int) -> None:
        reach = 0.7 * tokens / max(sentences, 1)  # how far a sentence runs on either side of a word
        positions = 2 * reach * -np.expm1(-window / reach)
        contexts = _Levels.of(basis)
        self.contexts = positions * basis.sum() / tokens  # in an average window
        pairs = _Levels(contexts.logs + np.log(positions / tokens), contexts.sizes)
        both = np.convolve(pairs.sizes, pairs.sizes) / 2
        self._levels = {
            2: pairs,
            3: _Levels(2 * pairs.logs[0] + _STEP * np.arange(len(both)), both),
        }

    def rows(self, frequencies: Ints | Floats, width: int) -> float:
        """The distinct pairs (width 2) or triples (3) of words with these frequencies."""
        words, each = _Levels.of(frequencies), self._levels[width]
        expected = np.exp(words.logs[:, None] + each.logs)
        seen = 1 - (1 + expected / _SPREAD) ** -_SPREAD
        return float(words.sizes @ seen @ each.sizes)


class _Levels(NamedTuple):
    """A histogram of positive numbers: evenly spaced logarithms, and how many have each."""

    logs: Floats
    sizes: Floats

    @classmethod
    def of(cls, values: Ints | Floats) -> "_Levels":
        steps = np.rint(np.log(values[values > 0]) / _STEP).astype(int)
        least = steps.min(initial=0)
        sizes = np.bincount(steps - least, minlength=1).astype(float)
        return cls(_STEP * (least + np.arange(len(sizes))), sizes)


def typical_frequencies(tokens: int) -> Ints:
    """Those of the content words in so much English, from the commonest.

    The curve is Zipf's law with a steeper tail, fitted to 119M tokens of Wikipedia and other prose.
    """
    ranks = np.arange(1, min(30 * tokens**0.5, 3e6))
    shares = 0.08 / (ranks + 56) / (1 + ranks / 8500) ** 1.25
    return np.ceil(tokens * shares).astype(np.int64)
