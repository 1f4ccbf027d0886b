"""Train the model behind `english/arguments.py`, on the tagger's own tags."""

from collections.abc import Iterator, Mapping

import numba
import numpy as np
import pyarrow.compute as pc

from annotator.conventions import heads_of_names, raise_objects
from annotator.treebank import Treebank
from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.syntax.english import arguments, links
from ccds_spark.syntax.english.annotator import find_words
from ccds_spark.syntax.english.links import FEATURE_COUNT, MAX_CANDIDATES, Question, find_candidates
from ccds_spark.syntax.english.outline import (
    ADJ,
    AFTER,
    KIND,
    NOUN,
    PROPN,
    TAG,
    TOKEN,
    VERB,
    Kind,
    outlines,
)
from ccds_spark.syntax.english.tagger import tag
from ccds_spark.syntax.words import Relation

_EPOCHS = 3
_GOLD_REPEATS = 10  # in each epoch
_RATE = 0.1


def learn_links(gold: Treebank, silver: Treebank, tagger: Mapping[str, Ints]) -> Ints:
    """The weights of `links.npz`."""
    data = raise_objects(silver) + gold
    forms, offsets, _ = data.tokens()
    words = find_words(forms, tag(forms, offsets, tagger))
    (rows,) = outlines(forms, *words, offsets, size=len(offsets))
    positions = np.flatnonzero(rows[TOKEN] >= 0)
    generator = np.random.default_rng(0)
    weights = np.zeros((1 << links.BITS, 2), np.float32)
    squares = np.ones_like(weights)
    lessons = list(_lessons(data, rows, positions))
    lasts, names = (positions[tokens] for tokens in heads_of_names(gold, silver))
    asking = lasts[arguments.ends_long_name(rows, lasts)]
    lessons.append((links.HEAD_OF_NAME, asking, *_key(rows, lasts, names)))
    for _ in range(_EPOCHS):
        for question, heads, answers, labels in lessons:
            repeats = np.where(heads >= positions[len(silver)], _GOLD_REPEATS, 1)
            order = generator.permutation(np.repeat(heads, repeats)).astype(np.int32)
            _adagrad(question, rows, order, answers, labels, weights, squares, *links.scratch())
    return np.rint(weights * links.SCALE).clip(-127, 127).astype(np.int8)


def _lessons(
    data: Treebank, rows: Ints, positions: Ints
) -> Iterator[tuple[Question, Ints, Ints, Ints]]:
    """Each question that the trees answer, the positions that ask it, and its `_key`."""
    everywhere = np.arange(rows.shape[1])
    is_noun = np.isin(rows[TAG], (NOUN, PROPN))
    # The outline has only the last noun of a compound or a name.
    last = np.where(is_noun & (rows[KIND] == Kind.MODIFIER), rows[AFTER], everywhere)

    verbs = np.flatnonzero(rows[TAG] == VERB)
    predicates, nouns, relations = data.basic_arcs()
    for question, asking, side in (
        (links.LEFT_ARGUMENT, verbs[arguments.may_have_subject(rows, verbs)], nouns < predicates),
        (links.RIGHT_ARGUMENT, verbs, nouns > predicates),
    ):
        answers = last[positions[nouns[side]]]
        yield question, asking, *_key(rows, positions[predicates[side]], answers, relations[side])

    earlier, later = _consecutive_conjuncts(data)
    earlier, later = last[positions[earlier]], last[positions[later]]
    asking = np.union1d(last[positions[nouns]], later[is_noun[later]])
    yield (
        links.NEXT_CONJUNCT,
        asking[arguments.is_listed(rows, asking)],
        *_key(rows, earlier, later),
    )

    # With pronouns counted as nouns, "she came and went" is a lesson too.
    heads = data.heads()
    tags = pc.replace_substring(data["tag"], "PRON", "NOUN")
    predicates, nouns, relations = data.replace("tag", tags).arcs()
    chosen = data.is_in("label", "acl:relcl relcl")[predicates] & (heads[predicates] == nouns)
    right = _key(
        rows, positions[predicates[chosen]], last[positions[nouns[chosen]]], relations[chosen]
    )
    yield links.ANTECEDENT, verbs[arguments.may_be_relative(rows, verbs)], *right

    chosen = data.is_in("label", "conj")[predicates] & (nouns < heads[predicates])
    chosen &= relations != Relation.MODIFIED
    later = predicates[chosen]
    right = _key(rows, positions[later], positions[heads[later]], relations[chosen])
    yield links.EARLIER_VERB, verbs[arguments.may_be_coordinated(rows, verbs)], *right

    predicates, nouns, relations = data.arcs()
    chosen = relations == Relation.MODIFIED
    right = _key(rows, positions[predicates[chosen]], positions[nouns[chosen]])
    yield links.MODIFIED_NOUN, np.flatnonzero(rows[TAG] == ADJ), *right


def _key(rows: Ints, heads: Ints, answers: Ints, labels: Ints | int = 0) -> tuple[Ints, Ints]:
    """The right answer and label at every position."""
    answer_at, label_at = np.full(rows.shape[1], -1), np.zeros(rows.shape[1], np.int8)
    answer_at[heads], label_at[heads] = answers, labels
    return answer_at, label_at


def _consecutive_conjuncts(data: Treebank) -> tuple[Ints, Ints]:
    """UD hangs every conjunct on the first, and spaCy on the one before. Both become a chain."""
    heads = data.heads()
    later = np.flatnonzero(data.is_in("label", "conj"))
    later = later[np.argsort(heads[later], kind="stable")]
    has_elder = heads[later] == heads[np.roll(later, 1)]
    return np.where(has_elder, np.roll(later, 1), heads[later]), later


@numba.njit
def _adagrad(
    question: Question,
    rows: Ints,
    heads: Ints,
    answers: Ints,
    labels: Ints,
    weights: Floats,
    squares: Floats,
    atoms: Ints,
    candidates: Ints,
    features: Ints,
) -> None:
    """One pass of softmax regression over the candidates and "none", whose score is 0."""
    odds = np.empty((MAX_CANDIDATES, 2))
    for head in heads:
        count = find_candidates(question, rows, head, atoms, candidates, features)
        for c in range(count):
            for label in range(2):
                score = 0.0
                for k in range(FEATURE_COUNT):
                    score += weights[features[c, k], label]
                odds[c, label] = np.exp(score)
        total = 1 + odds[:count].sum()
        for c in range(count):
            for label in range(2):
                is_right = candidates[c] == answers[head] and label == labels[head]
                gradient = is_right - odds[c, label] / total
                if abs(gradient) > 0.002:
                    for row in features[c]:
                        squares[row, label] += gradient**2
                        weights[row, label] += _RATE * gradient / np.sqrt(squares[row, label])
