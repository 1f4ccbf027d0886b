"""Random grammatical strings, and tensors for their words."""

import numpy as np
from hypothesis import strategies as st

from ccds_spark.algebra import pregroup as pg
from ccds_spark.algebra.pregroup import n, s

DIMENSIONS = {"n": 2, "s": 3}
seeds = st.integers(0, 2**32).map(np.random.default_rng)


def _join(*parts):
    return st.tuples(*parts).map(lambda lists: [word for each in lists for word in each])


def _word(type_):
    return st.just([type_])


_nouns = st.integers(0, 2).map(lambda adjectives: [pg.ADJECTIVE] * adjectives + [n])
_verb_phrases = _word(pg.INTRANSITIVE) | _join(_word(pg.TRANSITIVE), _nouns)
_noun_phrases = (
    _nouns
    | _join(_nouns, _word(pg.SUBJECT_PRONOUN), _verb_phrases)
    | _join(_nouns, _word(pg.OBJECT_PRONOUN), _nouns, _word(pg.TRANSITIVE))
)
_clauses = _join(_noun_phrases, _verb_phrases, st.just([]) | _word(pg.ADVERB))
sentences = _clauses | _join(_clauses, _word(pg.coordinator(s)), _clauses)


def shape(type_):
    return tuple(DIMENSIONS[wire.name] for wire in type_.wires)
