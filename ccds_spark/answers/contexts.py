"""A word's contexts: the strongest, those that come together, and those that another word lacks."""

from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.lexicon.stored import StoredLexicon


class Weighted(NamedTuple):
    word: str
    weight: float


class ContextPair(NamedTuple):
    first: str
    second: str
    together: int  # how often both stand in the word's window


class WordContexts:
    """Arrays have an entry for each basis word. Raises `Unscorable` if the word has no vector."""

    def __init__(self, lexicon: StoredLexicon, word: str) -> None:
        ppmi = lexicon.weights(word, "ppmi")
        found = lexicon.vocabulary.find(word)
        assert found is not None
        self._lexicon, self._id = lexicon, found
        self.counts: Floats = lexicon.counts.pairs(np.array([found]))[0]
        # PPMI alone favours chance meetings, and counts alone favour the commonest words.
        self.salience: Floats = ppmi * np.log1p(self.counts)
        self.salience[lexicon.counts.basis == found] = 0

    def strongest(self, size: int, weights: Floats | None = None) -> list[Weighted]:
        """The contexts with the highest positive weights; by default, the most salient."""
        weights = self.salience if weights is None else weights
        best = np.argsort(-weights, kind="stable")[:size]
        return [Weighted(self._lexicon.basis[i], float(weights[i])) for i in best if weights[i] > 0]

    def shared(self, other: "WordContexts", size: int) -> list[Weighted]:
        return self.strongest(size, np.minimum(self.salience, other.salience))

    def lacking(self, other: "WordContexts", size: int) -> list[Weighted]:
        """The contexts of this word that the other has no more often than by chance."""
        lacked = (other.salience == 0) & (self._lexicon.counts.basis != other._id)
        return self.strongest(size, self.salience * lacked)

    def correlated(self, size: int) -> list[ContextPair]:
        """Salient contexts that come together more often than their own counts would suggest."""
        first, second, together = self._lexicon.triples(self._id)
        i, j = self._lexicon.counts.ranks(first), self._lexicon.counts.ranks(second)
        shares = self.counts / max(self.counts.sum(), 1)
        expected = 2 * together.sum() * shares[i] * shares[j]
        strength = together * np.log(together / expected)
        strength *= (i != j) * np.minimum(self.salience[i], self.salience[j])
        basis = self._lexicon.basis
        return [
            ContextPair(basis[i[n]], basis[j[n]], int(together[n]))
            for n in np.argsort(-strength, kind="stable")[:size]
            if strength[n] > 0
        ]
