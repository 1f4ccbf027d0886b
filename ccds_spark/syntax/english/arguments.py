"""Subjects, objects and modified nouns, from tags and lemmas alone."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark.syntax.english import links
from ccds_spark.syntax.english.features import hash_strings, load_weights
from ccds_spark.syntax.english.outline import (
    ADJ,
    AFTER,
    BEFORE,
    CLAUSE_BEFORE,
    KIND,
    PROPN,
    TAG,
    TOKEN,
    VERB,
    WORD,
    Kind,
    outlines,
)
from ccds_spark.syntax.sentences import Arcs
from ccds_spark.syntax.words import Relation

_BLOCK = 3000  # sentences at a time, which stay in the processor's cache
_DOUBT = 2.5  # log odds. A shared argument rests on two or more answers, so each must be surer.
_LONGEST_CHAIN = 8  # of verbs that share a subject
_LONGEST_LIST = 32  # of nouns
_FOR = hash_strings(pa.array(["for"]))[0]


def find_arcs(
    forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
) -> Arcs:
    """The arcs of tagged English sentences. `forms` has each token as it was written."""
    return ArcFinder(load_weights("links")["weights"])(forms, vocabulary, tokens, offsets)


class ArcFinder(NamedTuple):
    weights: Ints
    share: bool = True  # False leaves only the arguments that a basic dependency tree has

    def __call__(
        self, forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints
    ) -> Arcs:
        none = Arcs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.int8))
        return _join(none, *map(self._find, outlines(forms, vocabulary, tokens, offsets, _BLOCK)))

    def _find(self, rows: Ints) -> Arcs:
        verbs = np.flatnonzero(rows[TAG] == VERB)
        left = self._ask(links.LEFT_ARGUMENT, rows, verbs[may_have_subject(rows, verbs)])
        arcs = _join(left, self._ask(links.RIGHT_ARGUMENT, rows, verbs))
        if self.share:
            relative = self._ask(
                links.ANTECEDENT, rows, verbs[may_be_relative(rows, verbs)], _DOUBT
            )
            shared = self._shared_subjects(rows, verbs, _join(relative, left))
            arcs = self._with_conjuncts(rows, _join(arcs, relative, shared))
        self._move_to_heads_of_names(rows, arcs.nouns)
        modified = self._ask(links.MODIFIED_NOUN, rows, np.flatnonzero(rows[TAG] == ADJ))
        modified.relations[:] = Relation.MODIFIED
        predicates, nouns, relations = _join(arcs, modified)

        # Sort, drop the repeats, and leave the margins behind.
        _, kept = np.unique(predicates.astype(np.int64) << 32 | nouns, return_index=True)
        return Arcs(rows[TOKEN][predicates[kept]], rows[TOKEN][nouns[kept]], relations[kept])

    def _ask(self, question: links.Question, rows: Ints, heads: Ints, doubt: float = 0) -> Arcs:
        answers, labels = links.answer(question, rows, heads, self.weights, doubt)
        return _take(Arcs(heads, answers, labels), answers >= 0)

    def _shared_subjects(self, rows: Ints, verbs: Ints, known: Arcs) -> Arcs:
        """In "dogs bark and bite", dogs bite."""
        subject = np.full(rows.shape[1], -1, np.int32)
        subject[known.predicates] = known.nouns
        verbs = verbs[subject[verbs] < 0]
        verbs = verbs[may_be_coordinated(rows, verbs)]
        later, earlier, relations = self._ask(links.EARLIER_VERB, rows, verbs, _DOUBT)
        for _ in range(_LONGEST_CHAIN):
            subject[later] = subject[earlier]
        return _take(Arcs(later, subject[later], relations), subject[later] >= 0)

    def _with_conjuncts(self, rows: Ints, arcs: Arcs) -> Arcs:
        """In "eats fish, meat and fruit", all three are eaten."""
        parts = [arcs]
        while len(arcs.nouns) and len(parts) < _LONGEST_LIST:
            predicates, nouns, relations = _take(arcs, is_listed(rows, arcs.nouns))
            conjuncts, _ = links.answer(links.NEXT_CONJUNCT, rows, nouns, self.weights, _DOUBT)
            # A list that stands before its verb ends there.
            found = (conjuncts >= 0) & ((nouns < predicates) == (conjuncts < predicates))
            arcs = _take(Arcs(predicates, conjuncts, relations), found)
            parts.append(arcs)
        return _join(*parts)

    def _move_to_heads_of_names(self, rows: Ints, nouns: Ints) -> None:
        names = np.flatnonzero(ends_long_name(rows, nouns))
        heads, _ = links.answer(links.HEAD_OF_NAME, rows, nouns[names], self.weights)
        nouns[names] = np.where(heads >= 0, heads, nouns[names])


def may_have_subject(rows: Ints, verbs: Ints) -> Bools:
    """All but infinitives, unless they are as in "for the dog to bark"."""
    before = rows[BEFORE][_first_auxiliary(rows, verbs)]
    opener = rows[BEFORE][rows[BEFORE][before]]
    return (rows[KIND][before] != Kind.TO) | (rows[WORD][opener] == _FOR)


def may_be_relative(rows: Ints, verbs: Ints) -> Bools:
    """As in "the house that has been sold" and "the book she read"."""
    first = _first_auxiliary(rows, verbs)
    before = rows[BEFORE][first]
    bare = (rows[KIND][before] == Kind.PRONOUN) & (rows[KIND][rows[BEFORE][before]] == Kind.NOUN)
    return bare | (rows[KIND][rows[CLAUSE_BEFORE][first]] == Kind.RELATIVE)


def may_be_coordinated(rows: Ints, verbs: Ints) -> Bools:
    """After a conjunction or a comma, with only auxiliaries and adverbs between."""
    return _separates(rows, rows[BEFORE][_first_auxiliary(rows, verbs)])


def is_listed(rows: Ints, nouns: Ints) -> Bools:
    """Before a conjunction or a comma, with at most a short phrase between."""
    first = rows[AFTER][nouns]
    return _separates(rows, first) | _separates(rows, rows[AFTER][rows[AFTER][first]])


def ends_long_name(rows: Ints, nouns: Ints) -> Bools:
    return (rows[TAG][nouns] == PROPN) & (rows[TAG][nouns - 1] == PROPN)


def _separates(rows: Ints, positions: Ints) -> Bools:
    kinds = rows[KIND][positions]
    return (kinds == Kind.CONJUNCTION) | (kinds == Kind.COMMA)


def _first_auxiliary(rows: Ints, verbs: Ints) -> Ints:
    for _ in range(3):  # "might have been sold"
        before = rows[BEFORE][verbs]
        verbs = np.where(rows[KIND][before] == Kind.AUXILIARY, before, verbs)
    return verbs


def _take(arcs: Arcs, chosen: Bools) -> Arcs:
    return Arcs(*(column.compress(chosen) for column in arcs))


def _join(*parts: Arcs) -> Arcs:
    return Arcs(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
