"""Rows of the argument tables, from arcs between tokens."""

import numpy as np

from ccds_spark._util.arrays import Ints, runs_of
from ccds_spark.syntax.words import Relation


def argument_rows(words: Ints, predicates: Ints, nouns: Ints, relations: Ints) -> Ints:
    """A column (predicate, relation, noun) for each arc. Predicates and nouns are positions."""
    return np.stack([words[predicates], relations, words[nouns]])


def clause_rows(words: Ints, predicates: Ints, nouns: Ints, relations: Ints) -> Ints:
    """A column (verb, subject, object) for each subject and object of the same verb token."""
    subjects = np.flatnonzero(relations == Relation.SUBJECT)
    objects = np.flatnonzero(relations == Relation.OBJECT)
    objects = objects[np.argsort(predicates[objects], kind="stable")]
    places, sizes = runs_of(predicates[objects], predicates[subjects])
    subjects, objects = np.repeat(subjects, sizes), objects[places]
    return words[np.stack([predicates[subjects], nouns[subjects], nouns[objects]])]
