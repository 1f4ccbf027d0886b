"""A space in which opposites lie apart, learnt from the corpus alone.

Opposites share their contexts, so ordinary vectors put them together. But some pairs give
themselves away, by a negative affix or by cues such as "either X or Y", and words that are only
ever joined by "and" tend to agree (Hatzivassiloglou and McKeown 1997). The directions that part
the first kind of pair, and not the second, also part the opposites that never meet in the text.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Bools, Floats, Ints, in_blocks
from ccds_spark.algebra.sparse import both_ways, product, row_numbers, strongest, total, with_values
from ccds_spark.counting.cues import Cue
from ccds_spark.measures.association import salience
from ccds_spark.relations.observations import Observations
from ccds_spark.relations.profiles import unit
from ccds_spark.relations.spaces import make_unit

DIMENSIONS = 32

_CONTRASTS = {
    Cue.EITHER: 3, Cue.RANGE: 2, Cue.RATHER: 2, Cue.PARALLEL: 2, Cue.BOTH: 1.5, Cue.BUT: 1,
}  # fmt: skip
_OTHER_TAGS = 0.2  # the weight of a pair in the space of another part of speech
_RIDGE = 0.004


def opposites(seen: Observations, positives: Ints, meaning: Floats) -> csr_array:
    """How sure it is that two words are opposed, from 0 to about 1.

    `positives` has the word that each word negates by an affix, or -1.
    """
    contrasts = both_ways(_contrasts(seen) + seen.cues[Cue.OR])
    rows, counts = row_numbers(contrasts), contrasts.data
    # Each must be among the other's usual contrasts, and they must not mostly be listed together.
    totals = contrasts.sum(axis=1) + 10
    shares = counts / np.sqrt(totals[rows] * totals[contrasts.indices])
    purity = counts / (counts + 0.3 * _entries(_listed(seen), contrasts) + 1)
    found = both_ways(strongest(with_values(contrasts, np.sqrt(shares) * purity), 3)) / 2

    negatives = np.flatnonzero(positives >= 0)
    trust = np.sqrt(np.minimum(seen.frequencies[negatives] / 200, 1))
    found += both_ways(csr_array((trust, (negatives, positives[negatives])), shape=found.shape))
    # Opposites are close in meaning, as "invent" and "vent" are not.
    pairs = zip(in_blocks(row_numbers(found)), in_blocks(found.indices), strict=True)
    cosines = np.concatenate([np.vecdot(meaning[x], meaning[y]) for x, y in pairs])
    return with_values(found, found.data * cosines.clip(0, 0.5) * 2)


def polarity_space(
    seen: Observations, opposed: csr_array, meaning: Floats, classes: list[Bools]
) -> Floats:
    """Each word's vector. Each class of words has a space of its own."""
    listed = _listed(seen)
    agreeing = strongest(salience(listed), 40)
    contrasted = _entries(both_ways(_contrasts(seen)), agreeing) > 0.05 * _entries(listed, agreeing)
    doubtful = contrasted | (_entries(opposed, agreeing) > 0.2)
    agreeing = with_values(agreeing, agreeing.data * ~doubtful)
    opposed = with_values(opposed, opposed.data**2 * (opposed.data > 0.08))

    smoothed = make_unit(2 * _mean(agreeing, meaning, 10) + meaning)
    surest = strongest(agreeing, 5)
    surest = with_values(surest, surest.data > 4)
    apart, together = ([_scatter(m, smoothed, own) for own in classes] for m in (opposed, surest))
    found = np.zeros((len(meaning), DIMENSIONS), np.float32)
    for n, own in enumerate(classes):
        if own.any():
            # Fisher's discriminant. A direction counts for as much as it parts opposites more.
            ratios, directions = eigh(_pooled(apart, n), _pooled(together, n))
            directions = (directions * np.sqrt(np.maximum(ratios - 1, 0)))[:, -DIMENSIONS:]
            vectors = smoothed[own] @ directions.astype(np.float32)
            vectors -= vectors[:3000].mean(axis=0)
            found[own] = vectors / (np.linalg.norm(vectors[:3000], axis=1).mean() + 1e-9)

    # Last, each word moves towards those that it agrees with, and away from its opposites.
    moved: Floats = found
    for _ in range(2):
        moved = found + _mean(agreeing, moved, 10) / 2 - _mean(opposed, moved, 0.1)
    return moved


def _contrasts(seen: Observations) -> csr_array:
    return total(weight * seen.cues[cue] for cue, weight in _CONTRASTS.items())


def _listed(seen: Observations) -> csr_array:
    return both_ways(seen.cues[Cue.AND] + seen.cues[Cue.COMMA])


def _entries(matrix: csr_array, places: csr_array) -> Floats:
    """The matrix's value at each entry of `places`."""
    return matrix[row_numbers(places), places.indices] if places.nnz else places.data


def _mean(weights: csr_array, vectors: Floats, doubt: float) -> Floats:
    """Each row's weighted mean of the vectors. It is nearer zero if the weights are small."""
    totals = weights.sum(axis=1) + doubt
    return product(with_values(weights, weights.data / totals[row_numbers(weights)]), vectors)


def _scatter(pairs: csr_array, vectors: Floats, own: Bools) -> tuple[Floats, float]:
    """Σ w d dᵀ over the directions d between the pairs of one class, and Σ w."""
    rows = row_numbers(pairs)
    kept = own[rows] & (pairs.data > 0) & (rows < pairs.indices)
    directions, weights = unit(vectors[rows[kept]] - vectors[pairs.indices[kept]]), pairs.data[kept]
    directions *= np.sqrt(weights)[:, None]
    return directions.T @ directions, float(weights.sum())


def _pooled(scatters: list[tuple[Floats, float]], own: int) -> Floats:
    shares = [1 if n == own else _OTHER_TAGS for n in range(len(scatters))]
    matrices, weights = zip(*scatters, strict=True)
    mean = np.tensordot(shares, matrices, 1) / (np.dot(shares, weights) + 1)
    return mean + _RIDGE * np.eye(len(mean))
