"""Vector addition, with each verb replaced by what its matrix makes of its arguments.

It follows Paperno, Pham and Baroni's practical lexical function model, with counted matrices. Sums
keep what products of sparse vectors lose.
"""

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.composition.derivations import Derivation, Role, Text, derive
from ccds_spark.composition.meanings import NO_CONTENT, WordMeanings
from ccds_spark.errors import Unscorable
from ccds_spark.relations.profiles import unit


def lexical_function(words: WordMeanings, text: Text) -> Floats:
    """*Dogs chase cats* is dog + Vᵀ·dog + V·cat + cat, with each term at length 1."""
    if not (terms := _terms(words, derive(text))):
        raise Unscorable(NO_CONTENT)
    return np.sum(terms, axis=0)


def _terms(words: WordMeanings, head: Derivation) -> list[Floats]:
    own, below = [], []
    for link in head.links:
        terms = _terms(words, link.dependent)
        below += terms
        if terms and head.tag == "VERB" and link.role in (Role.SUBJECT, Role.OBJECT):
            verb = words.original_relational(head.word)
            act = verb.on_subject if link.role is Role.SUBJECT else verb.on_object
            own.append(act(np.sum(terms, axis=0)))
    if not own and head.is_content:
        own.append(words.vector(head.word))
    return [*map(unit, own), *below]
