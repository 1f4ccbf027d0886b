"""The tensors of verbs and adjectives, from the nouns that they take in the corpus."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.algebra.closed_forms import outer_sum, relational_matrix
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.syntax.words import Relation

ArgumentWeighting: TypeAlias = Literal["token", "type"]

_ROLES = {
    Relation.SUBJECT: "a subject",
    Relation.OBJECT: "an object",
    Relation.MODIFIED: "a noun to modify",
}


def verb_matrix(
    lexicon: Lexicon,
    word: str,
    relations: Sequence[Relation],
    weighting: ArgumentWeighting = "token",
) -> Floats:
    """V = diag(v) · Σ n nᵀ, over the nouns that a verb or adjective takes in these relations."""
    return relational_matrix(lexicon.vector(word), *arguments(lexicon, word, relations, weighting))


def original_verb_matrix(
    lexicon: Lexicon, verb: str, weighting: ArgumentWeighting = "token"
) -> Floats:
    """V = Σ subj objᵀ, over the verb's transitive clauses."""
    return outer_sum(*clauses(lexicon, verb, weighting))


def arguments(
    lexicon: Lexicon, word: str, relations: Sequence[Relation], weighting: ArgumentWeighting
) -> tuple[Floats, Floats]:
    """The vectors of a word's nouns, and their weights. A noun has a row for each relation."""
    nouns, counts = zip(*(lexicon.argument_vectors(word, r) for r in relations), strict=True)
    if not any(map(len, counts)):
        roles = " or ".join(_ROLES[relation] for relation in relations)
        raise Unscorable(Cause.NEVER_SEEN_WITH, word=word, what=f"{roles} that has a vector")
    return np.concatenate(nouns, dtype=np.float64), _weights(np.concatenate(counts), weighting)


def clauses(
    lexicon: Lexicon, verb: str, weighting: ArgumentWeighting
) -> tuple[Floats, Floats, Floats]:
    """The subject and the object of each of a verb's transitive clauses, and their weights."""
    subjects, objects, counts = lexicon.clause_vectors(verb)
    if not len(counts):
        raise Unscorable(Cause.NEVER_SEEN_WITH, word=verb, what="both a subject and an object")
    return subjects.astype(np.float64), objects.astype(np.float64), _weights(counts, weighting)


def _weights(counts: Ints, weighting: ArgumentWeighting) -> Floats:
    return counts.astype(np.float64) if weighting == "token" else np.ones(len(counts))
