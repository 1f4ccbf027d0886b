"""The vector spaces in which words are compared."""

import numpy as np
from scipy.sparse import csr_array, hstack

from ccds_spark._util.arrays import Bools, Floats, Ints, in_blocks
from ccds_spark._util.threads import meanwhile
from ccds_spark.algebra.sparse import normalised, product, without_zeros
from ccds_spark.algebra.svd import randomised_svd
from ccds_spark.counting.patterns import Pattern
from ccds_spark.measures.association import ppmi, salience
from ccds_spark.relations.observations import Observations
from ccds_spark.relations.profiles import SYNTAX, TOPIC, unit

FIT_WORDS = 12_000
"""The spaces are fitted to this many of the commonest words, and the rest are projected."""

CONTEXTS = 8_000
"""How many of the commonest words are contexts in each grammatical relation."""

PATTERN_RANK = 48


def meaning_space(
    seen: Observations, kinds: csr_array, conjuncts: csr_array, names: Bools
) -> Floats:
    """A topic vector, from windows, and then a syntax vector. Together they have length 1."""
    fitted = np.flatnonzero(~names)[:FIT_WORDS]
    topics = meanwhile(lambda: _topic_space(seen.windows, fitted))
    syntax, topic = _syntax_space(seen, kinds, conjuncts, fitted), topics.result()
    # A name of one word has no windows, so its topic is predicted from its syntax.
    blank = names & (np.diff(seen.windows.indptr) == 0)
    topic[blank] = unit(syntax[blank] @ np.linalg.lstsq(syntax[fitted], topic[fitted], 1e-3)[0])
    return make_unit(np.hstack([topic, syntax]))


def make_unit(vectors: Floats) -> Floats:
    """`unit` in place, for the vectors of every word."""
    for block in in_blocks(vectors):
        block[:] = unit(block)
    return vectors


def _topic_space(windows: csr_array, fitted: Ints) -> Floats:
    weights = without_zeros(salience(windows))
    np.sqrt(weights.data, out=weights.data)
    return _reduce(weights, weights[fitted], TOPIC)


def _syntax_space(
    seen: Observations, kinds: csr_array, conjuncts: csr_array, fitted: Ints
) -> Floats:
    nominal = seen.patterns[Pattern.OF], seen.patterns[Pattern.COMPOUND]
    relations = [*seen.arguments.values(), kinds, *nominal]
    blocks = [each[:, :CONTEXTS] for each in relations]
    blocks += [*(each[:CONTEXTS].T.tocsr() for each in relations), conjuncts[:, :CONTEXTS]]
    weights = ppmi(hstack(blocks, format="csr"), 0.75)
    weights.eliminate_zeros()
    # A context that no fitted word has would only get a row of zeros. Half are such.
    weights = weights[:, np.flatnonzero(weights[fitted].sum(axis=0))]
    # At equal length, the commonest words do not take all the dimensions.
    return _reduce(weights, normalised(weights[fitted].power(2)).sqrt(), SYNTAX)


def pattern_spaces(hyponyms: csr_array, kinds: csr_array) -> tuple[Floats, Floats]:
    """The low-rank smoothing of Roller et al. (2018): "x is a y" goes with below(x) · above(y).

    `below` has length 1, so that a rare x is at no disadvantage.
    """
    examples = ppmi(kinds).T.tocsr()
    # On a small corpus this space moves by a percent with rounding, so `product` would change it.
    _, above = randomised_svd(examples[np.flatnonzero(np.diff(examples.indptr))], PATTERN_RANK)
    return unit(ppmi(hyponyms).T @ above), above


def _reduce(weights: csr_array, fitted: csr_array, rank: int) -> Floats:
    """U√Σ at unit length, which serves similarity better than UΣ (Levy et al. 2015)."""
    values, directions = randomised_svd(fitted, rank, product)
    return make_unit(product(weights, directions / np.sqrt(np.maximum(values, 1e-9))))
