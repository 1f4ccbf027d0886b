"""Count again from the tokens, for a few named words. They need be neither targets nor contexts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.counting.tally import Packing, tally
from ccds_spark.counting.text import Text
from ccds_spark.counting.windows import WindowReader, pair_keys, triple_keys
from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.measures.association import weigh
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.phrases.tokens import CONTENT_TAGS, tokenise
from ccds_spark.syntax.words import TAGS

Counts: TypeAlias = Counter[tuple[int, ...]]
"""Window positions, by what is known of them. Words are numbered among those being counted.

() has the positions of every window, (w,) those in w's windows, and (w, c) those where c stands.
(w, i, j), with i ≤ j, has the pairs of positions where i and j stand.
"""


def stands_for(vocabulary: Vocabulary, name: str) -> list[str]:
    """The store's words that a name may have become. A name with a tag is that word alone.

    Tokens are kept as lemmas, so *smoking* is `smoking` with any tag, and also `smoke/VERB`.
    """
    try:
        [(form, tag)] = tokenise(name)
    except (Unscorable, ValueError):
        raise CcdsError(f"expected one word, got {name!r}") from None
    if tag:
        words = {f"{form}/{tag}"}
    else:
        words = {f"{form}/{each}" for each in TAGS if each != "PUNCT"}
        words |= {f"{lemmatise(form, each)}/{each}" for each in CONTENT_TAGS}
    return sorted(word for word in words if vocabulary.find(word) is not None)


class Recounter:
    """What a task needs to count some named words, as targets and as contexts."""

    def __init__(self, vocabulary: Vocabulary, names: Iterable[str], window: int) -> None:
        spelt = {name: stands_for(vocabulary, name) for name in names}
        words = sorted({word for found in spelt.values() for word in found})
        self._ids = np.array([vocabulary.find(word) for word in words], int)
        frequencies = dict(zip(words, vocabulary.frequencies[self._ids].tolist(), strict=True))
        self.words = {name: {word: frequencies[word] for word in spelt[name]} for name in spelt}
        self.numbers = {name: [words.index(word) for word in spelt[name]] for name in spelt}
        self._positioned = ~vocabulary.punctuation
        self._window = window

    def require_distinct(self, first: str, second: str) -> None:
        """Two basis words must not share a token."""
        if shared := sorted(self.words[first].keys() & self.words[second].keys()):
            raise CcdsError(
                f"{first} and {second} both stand for {shared[0]}; choose distinct words, "
                "or write them as lemma/TAG"
            )

    def count(self, text: Text) -> Counts:
        text = text.keep(self._positioned[text.words])
        number = np.full(len(self._positioned), -1, np.int32)
        number[self._ids] = np.arange(len(self._ids))
        text = Text(number[text.words], text.offsets)
        positions = np.flatnonzero(text.words >= 0)
        named = WindowReader(text, text.words, self._window).at(positions)
        whole = WindowReader(text, np.zeros_like(text.words), self._window).at(positions)

        # A sentence of n words has n − d pairs of them d apart, each in the other's window.
        apart = np.diff(text.offsets)[:, None] - np.arange(1, self._window + 1)
        counts: Counts = Counter({(): 2 * int(apart.clip(0).sum())})
        packing = Packing(0, len(self._ids).bit_length())
        keys = (
            packing.pack(np.repeat(whole.words, whole.sizes)),
            pair_keys(named, packing),
            triple_keys(named, packing),
        )
        for width, (distinct, times) in enumerate(map(tally, keys), 1):
            rows = np.column_stack(packing.unpack(distinct, width)).tolist()
            counts.update(dict(zip(map(tuple, rows), times.tolist(), strict=True)))
        return counts


@dataclass(frozen=True)
class Recount:
    """A corpus's counts, by name."""

    recounter: Recounter
    counts: Counts

    def words(self, names: Iterable[str]) -> dict[str, dict[str, int]]:
        """What each name stands for, and how often each of those words occurs."""
        return {name: self.recounter.words[name] for name in names}

    def count(self, word: str, *contexts: str) -> int:
        """The positions in a word's windows; with one context its pairs; with two its triples."""
        rows = product(*(self.recounter.numbers[name] for name in (word, *contexts)))
        return sum(self.counts[target, *sorted(others)] for target, *others in rows)

    def ppmi(self, word: str, features: Sequence[str]) -> Floats:
        """A word's PPMI with each feature. Probabilities are over all window positions."""
        pairs = [self.count(word, feature) for feature in features]
        marginals = [self.count(feature) for feature in features]
        row, totals = _with_rest(pairs, self.count(word)), _with_rest(marginals, self.counts[()])
        return weigh(row.astype(float), totals, "ppmi")[:-1].astype(np.float64)


def _with_rest(counts: list[int], total: int) -> Ints:
    """One more column, for every other context."""
    return np.array([*counts, total - sum(counts)])
