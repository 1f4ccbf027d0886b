"""Subjects, objects and modified nouns, from tags and lemmas alone."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark.arrays import Ints
from ccds_spark.corpus.english import links
from ccds_spark.corpus.english.features import load_weights
from ccds_spark.corpus.english.outline import (
    ADJ,
    AFTER,
    BEFORE,
    CLAUSE_BEFORE,
    KIND,
    PROPN,
    TAG,
    VERB,
    Kind,
    outline,
)
from ccds_spark.corpus.sentences import Arcs
from ccds_spark.words import Relation

_LONGEST_CHAIN = 8  # of verbs that share a subject, or of nouns in a list


def find_arcs(
    forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
) -> Arcs:
    """The arcs of tagged English sentences. `forms` has each token as it was written."""
    return ArcFinder(load_weights("links")["weights"])(forms, vocabulary, tokens, offsets)


class ArcFinder(NamedTuple):
    weights: Ints
    share: bool = True  # False leaves only the arcs that a basic dependency tree has
    doubt: float = 0.0
    sharing_doubt: float = 0.0

    def __call__(
        self, forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
    ) -> Arcs:
        rows, positions = outline(forms, vocabulary, tokens, offsets)
        verbs = np.flatnonzero(rows[TAG] == VERB)
        left = self._ask(links.LEFT_ARGUMENT, rows, verbs, self.doubt)
        right = self._ask(links.RIGHT_ARGUMENT, rows, verbs, self.doubt)
        arcs = _join(left, right)
        if self.share:
            relative = self._ask(
                links.ANTECEDENT, rows, relative_verbs(rows, verbs), self.sharing_doubt
            )
            shared = self._shared_subjects(rows, verbs, _join(relative, left))
            arcs = self._with_conjuncts(rows, _join(arcs, relative, shared))
        modified = self._ask(links.MODIFIED_NOUN, rows, np.flatnonzero(rows[TAG] == ADJ), 0.0)
        modified.relations[:] = Relation.MODIFIED
        predicates, nouns, relations = _join(self._with_heads_of_names(rows, arcs), modified)

        _, kept = np.unique(predicates.astype(np.int64) << 32 | nouns, return_index=True)
        token_at = np.empty(rows.shape[1], np.int32)
        token_at[positions] = np.arange(len(positions), dtype=np.int32)
        return Arcs(token_at[predicates[kept]], token_at[nouns[kept]], relations[kept])

    def _ask(self, question: links.Question, rows: Ints, heads: Ints, doubt: float) -> Arcs:
        return Arcs(*links.answer(question, rows, heads, self.weights, doubt))

    def _shared_subjects(self, rows: Ints, verbs: Ints, known: Arcs) -> Arcs:
        """In "dogs bark and bite", dogs bite. In "he was caught and tried", the voice is shared."""
        subject = np.full(rows.shape[1], -1, np.int32)
        subject[known.predicates] = known.nouns
        asking = coordinated_verbs(rows, verbs[subject[verbs] < 0])
        later, earlier, relations = self._ask(links.EARLIER_VERB, rows, asking, self.sharing_doubt)
        for _ in range(_LONGEST_CHAIN):
            subject[later] = subject[earlier]
        found = subject[later] >= 0
        return Arcs(later[found], subject[later[found]], relations[found])

    def _with_conjuncts(self, rows: Ints, arcs: Arcs) -> Arcs:
        """In "eats fish, meat and fruit", all three are eaten."""
        parts = [arcs]
        while len(arcs.nouns) and len(parts) < 4 * _LONGEST_CHAIN:
            asking = listed_nouns(rows, np.unique(arcs.nouns))
            nouns, conjuncts, _ = self._ask(links.NEXT_CONJUNCT, rows, asking, self.sharing_doubt)
            moved, following = _look_up(arcs.nouns, nouns, conjuncts)
            arcs = Arcs(arcs.predicates[moved], following, arcs.relations[moved])
            # A list that stands before its verb ends there.
            same_side = (parts[-1].nouns[moved] < arcs.predicates) == (following < arcs.predicates)
            arcs = Arcs(*(column[same_side] for column in arcs))
            parts.append(arcs)
        return _join(*parts)

    def _with_heads_of_names(self, rows: Ints, arcs: Arcs) -> Arcs:
        asking = long_names(rows, np.unique(arcs.nouns))
        names, heads, _ = self._ask(links.HEAD_OF_NAME, rows, asking, 0.0)
        moved, heads = _look_up(arcs.nouns, names, heads)
        arcs.nouns[moved] = heads
        return arcs


def relative_verbs(rows: Ints, verbs: Ints) -> Ints:
    """The verbs that may head a relative clause: "that has been sold", "the book she read"."""
    first = _first_auxiliary(rows, verbs)
    before = rows[BEFORE, first]
    bare = (rows[KIND, before] == Kind.PRONOUN) & (rows[KIND, rows[BEFORE, before]] == Kind.NOUN)
    return verbs[bare | (rows[KIND, rows[CLAUSE_BEFORE, first]] == Kind.RELATIVE)]


def coordinated_verbs(rows: Ints, verbs: Ints) -> Ints:
    """The verbs that follow a conjunction or a comma, with only auxiliaries and adverbs between."""
    kinds = rows[KIND, rows[BEFORE, _first_auxiliary(rows, verbs)]]
    return verbs[(kinds == Kind.CONJUNCTION) | (kinds == Kind.COMMA)]


def listed_nouns(rows: Ints, nouns: Ints) -> Ints:
    """The nouns that have a conjunction or a comma soon after them."""
    soon, position = np.zeros(len(nouns), bool), nouns
    for _ in range(3):
        position = rows[AFTER, position]
        soon |= (rows[KIND, position] == Kind.CONJUNCTION) | (rows[KIND, position] == Kind.COMMA)
    return nouns[soon]


def long_names(rows: Ints, nouns: Ints) -> Ints:
    return nouns[(rows[TAG, nouns] == PROPN) & (rows[TAG, nouns - 1] == PROPN)]


def _first_auxiliary(rows: Ints, verbs: Ints) -> Ints:
    for _ in range(3):  # "might have been sold"
        before = rows[BEFORE, verbs]
        verbs = np.where(rows[KIND, before] == Kind.AUXILIARY, before, verbs)
    return verbs


def _look_up(wanted: Ints, keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Which of `wanted` are among the sorted keys, and their values."""
    found = np.flatnonzero(np.isin(wanted, keys))
    return found, values[np.searchsorted(keys, wanted[found])]


def _join(*parts: Arcs) -> Arcs:
    return Arcs(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
