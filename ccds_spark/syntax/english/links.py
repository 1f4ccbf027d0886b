"""A log-linear model that answers questions such as "which noun before this verb is its argument?"

Each question starts from one token and walks along the outline. It scores the candidates that it
meets, and picks the best, or none. This costs a fraction of a full parse.
"""

from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel
from ccds_spark.syntax.english.features import feature, parse_templates
from ccds_spark.syntax.english.outline import (
    AFTER,
    BEFORE,
    CLAUSE_AFTER,
    CLAUSE_BEFORE,
    KIND,
    NOUN,
    PROPN,
    SYMBOL,
    TAG,
    VERB,
    WORD,
    Kind,
)

BITS = 19
SCALE = 32
"""A weight of this size is one unit of log odds."""


class Question(NamedTuple):
    number: int  # keeps the features of different questions apart
    step: int  # -1 walks to the left, 1 to the right
    tags: int  # a bit for each tag that a candidate may have
    candidates: int  # at most
    reach: int  # in tokens
    stops: int = 0  # a bit for each kind that ends the walk
    modifiers: bool = False  # whether tokens outside the outline are candidates too


def _bits(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


_NOUNS = _bits(NOUN, PROPN)
_CLAUSE = _bits(Kind.AUXILIARY, Kind.VERB, Kind.VERB_S, Kind.SUBORDINATOR, Kind.RELATIVE)
_PHRASE = _CLAUSE | _bits(Kind.OF, Kind.TO, Kind.PUNCTUATION)
_AFTER_ADJECTIVE = _PHRASE | _bits(Kind.PREPOSITION)
_LEFT, _RIGHT = -1, 1

# Asked of verbs. An antecedent is for a relative clause; an earlier verb lends its subject.
LEFT_ARGUMENT = Question(0, _LEFT, _NOUNS, candidates=7, reach=40)
RIGHT_ARGUMENT = Question(1, _RIGHT, _NOUNS, candidates=2, reach=12, stops=_PHRASE)
ANTECEDENT = Question(2, _LEFT, _NOUNS, candidates=4, reach=20)
EARLIER_VERB = Question(3, _LEFT, _bits(VERB), candidates=4, reach=40)
# Asked of nouns and adjectives. In UD it is "Ada" that heads "Ada Lovelace".
NEXT_CONJUNCT = Question(4, _RIGHT, _NOUNS, candidates=4, reach=16, stops=_CLAUSE)
MODIFIED_NOUN = Question(5, _RIGHT, _NOUNS, 3, reach=7, stops=_AFTER_ADJECTIVE, modifiers=True)
HEAD_OF_NAME = Question(6, _LEFT, _bits(PROPN), candidates=3, reach=3, modifiers=True)
MAX_CANDIDATES = 7

# Atoms of the `h`ead that asks, and of the `c`andidate. Bare letters are symbols. `-1` and `+1` are
# the next tokens, `<` and `>` the next in the outline, `[` and `]` the next verb or clause opener.
# `.first` is the first token of the phrase.
_PLACES = (
    "", ".word", "-1", "+1", "+1.word", "<", "<<", ">", ">>", "[", "]", "<.word", ".first", "[[",
)  # fmt: skip
_ATOMS = (
    *(side + place for side in "hc" for place in _PLACES),
    "path",  # the kinds between the two, in order
    "kinds",  # the same, as a set
    "rank",
    "distance",
)
_TEMPLATES = parse_templates(
    _ATOMS,
    (
        "path", "path h", "path c<", "path c>", "path h< h", "path c[", "kinds h", "kinds c<",
        "h.word rank", "h.word h h<", "h.word h+1", "h.word c.word", "h.word path",
        "h h< h<<", "h h-1 h+1", "h h> h<", "h h[ h]", "h h-1 distance",
        "c.word", "c.word c+1.word", "c h h<", "c c-1 c+1", "c< c> rank", "c< c<< c[",
        "c< c.first c", "c> c>> c]", "c[ c] h", "c<.word c< h", "c c+1 distance",
        "c< c[[ path", "h[ h[[ c[",
    ),
)  # fmt: skip
_SIDE = len(_PLACES)
ATOM_COUNT, FEATURE_COUNT = len(_ATOMS), len(_TEMPLATES)


def answer(
    question: Question, rows: Ints, heads: Ints, weights: Ints, doubt: float = 0
) -> tuple[Ints, Ints]:
    """For each head, the position of its answer or -1, and a label: 0 for subject, 1 for object.

    An answer's log odds against "none" must exceed `doubt`.
    """
    answers, labels = np.full(len(heads), -1), np.zeros(len(heads), np.int8)
    heads, threshold = heads.astype(np.int32), round(doubt * SCALE)
    _answer(question, rows, heads, weights, threshold, answers, labels, *scratch())
    return answers, labels


def scratch() -> tuple[Ints, Ints, Ints]:
    """Working space for `find_candidates`."""
    features = np.empty((MAX_CANDIDATES, FEATURE_COUNT), np.uint64)
    return np.empty(ATOM_COUNT, np.int64), np.empty(MAX_CANDIDATES, np.int32), features


@kernel
def find_candidates(
    question: Question, rows: Ints, head: int, atoms: Ints, candidates: Ints, features: Ints
) -> int:
    """Fill `candidates` and their `features`, and return how many there are."""
    _describe(rows, head, atoms, 0)
    count = path = kinds = depth = 0
    for distance in range(1, question.reach + 1):
        i = head + question.step * distance
        kind = rows[KIND, i]
        if kind == Kind.OPEN.value or kind == Kind.CLOSE.value:
            depth += question.step if kind == Kind.OPEN.value else -question.step
            continue
        if kind == Kind.BLANK.value or depth < 0 or count == question.candidates:
            break
        if depth == 0 and question.stops >> kind & 1:
            break
        if depth > 0 or (kind == Kind.MODIFIER.value and not question.modifiers):
            continue
        if question.tags >> rows[TAG, i] & 1:
            _describe(rows, i, atoms, _SIDE)
            atoms[2 * _SIDE] = path
            atoms[2 * _SIDE + 1] = kinds
            atoms[2 * _SIDE + 2] = count
            atoms[2 * _SIDE + 3] = min(distance, 4 + distance // 4)
            for k in range(FEATURE_COUNT):
                a, b, c = _TEMPLATES[k, 0], _TEMPLATES[k, 1], _TEMPLATES[k, 2]
                salt = question.number * FEATURE_COUNT + k
                features[count, k] = feature(salt, atoms[a], atoms[b], atoms[c], BITS)
            candidates[count] = i
            count += 1
        path = path * 37 + kind + 1
        kinds |= 1 << kind
    return count


@kernel
def _describe(rows: Ints, i: int, atoms: Ints, at: int) -> None:
    """Write one side's atoms, in the order of `_PLACES`."""
    before, after = rows[BEFORE, i], rows[AFTER, i]
    atoms[at] = rows[SYMBOL, i]
    atoms[at + 1] = rows[WORD, i]
    atoms[at + 2] = rows[SYMBOL, i - 1]
    atoms[at + 3] = rows[SYMBOL, i + 1]
    atoms[at + 4] = rows[WORD, i + 1]
    atoms[at + 5] = rows[SYMBOL, before]
    atoms[at + 6] = rows[SYMBOL, rows[BEFORE, before]]
    atoms[at + 7] = rows[SYMBOL, after]
    atoms[at + 8] = rows[SYMBOL, rows[AFTER, after]]
    atoms[at + 9] = rows[SYMBOL, rows[CLAUSE_BEFORE, i]]
    atoms[at + 10] = rows[SYMBOL, rows[CLAUSE_AFTER, i]]
    atoms[at + 11] = rows[WORD, before]
    atoms[at + 12] = rows[SYMBOL, before + 1]
    atoms[at + 13] = rows[KIND, rows[CLAUSE_BEFORE, rows[CLAUSE_BEFORE, i]]]


@kernel
def _answer(
    question: Question,
    rows: Ints,
    heads: Ints,
    weights: Ints,
    threshold: int,
    answers: Ints,
    labels: Ints,
    atoms: Ints,
    candidates: Ints,
    features: Ints,
) -> None:
    for h in range(len(heads)):
        best = threshold
        for c in range(find_candidates(question, rows, heads[h], atoms, candidates, features)):
            first = second = 0
            for k in range(FEATURE_COUNT):
                first += weights[features[c, k], 0]
                second += weights[features[c, k], 1]
            if max(first, second) > best:
                best = max(first, second)
                answers[h], labels[h] = candidates[c], second > first
