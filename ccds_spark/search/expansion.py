"""The words that might stand in a sentence for a word of the claim."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.inference.proofs import THRESHOLD
from ccds_spark.relations.labels import Label, WordRelation
from ccds_spark.relations.profiles import LINKED_BY
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.words import TAGS, split

COMMONEST = 20_000
"""Words like the claim's are sought among this many of its part of speech."""

SHORTLIST = 200
"""The classifier is asked about this many by likeness, and as many that patterns link it to."""

# A word that is e times commoner is in more sentences, and that is worth this much cosine.
_FREQUENCY_WEIGHT = 0.04
_KINDS = [LINKED_BY.index(name) for name in ("such_as", "like", "is_a", "by")]


class Relatives(NamedTuple):
    """Word ids, with the probability of each relation."""

    narrower: dict[int, float]  # those that entail the word
    broader: dict[int, float]
    opposite: dict[int, float]


class Expander:
    """Asking the classifier about every word would take seconds, so it is given a shortlist."""

    def __init__(self, relations: WordRelations) -> None:
        self._relations = relations
        self._class, self.relatives = cache(self._read_class), lru_cache(4096)(self._relatives)

    def _relatives(self, word: str) -> Relatives:
        profiles, found = self._relations.profiles, Relatives({}, {}, {})
        row, tag = profiles.find(word), str(split(word)[1])
        if row is None or tag == "PROPN":  # The scorer takes no name for another.
            return found
        rows = self._shortlist(row, tag)
        related = self._relations.relate([(other, word) for other in profiles.spell(rows)])
        for other, relation in zip(profiles.column("id")[rows].tolist(), related, strict=True):
            if isinstance(relation, WordRelation):
                opposed = float(relation.probabilities[Label.ANTONYM])
                probabilities = relation.entails, relation.entailed, opposed
                for words, p in zip(found, probabilities, strict=True):
                    if p >= THRESHOLD:
                        words[other] = p
        return found

    def _shortlist(self, row: int, tag: str) -> Ints:
        profiles, (rows, vectors) = self._relations.profiles, self._class(tag)
        common = np.log(profiles.column("count")[rows])
        cosines = vectors @ profiles.vectors("meaning", np.array([row]))[0]
        alike = np.argsort(-cosines - _FREQUENCY_WEIGHT * common, kind="stable")[:SHORTLIST]
        own = np.full(len(rows), row)
        links = profiles.counts(rows, own)[:, _KINDS].sum(axis=1)
        linked = np.argsort(-links, kind="stable")[: min(SHORTLIST, np.count_nonzero(links))]
        return rows[np.union1d(alike, linked)]

    def _read_class(self, tag: str) -> tuple[Ints, Floats]:
        """Names may stand for nouns. Compounds are not in the index."""
        profiles = self._relations.profiles
        tags = [TAGS.index(each) for each in (("NOUN", "PROPN") if tag == "NOUN" else (tag,))]
        is_member = np.isin(profiles.column("tag"), tags) & (profiles.column("id") >= 0)
        is_member &= profiles.column("count") > 0  # The basis may have a word whose text has gone.
        rows = np.flatnonzero(is_member)[:COMMONEST]
        return rows, profiles.vectors("meaning", rows)
