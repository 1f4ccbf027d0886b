"""Graded forms of the Löwner order, in which A entails B if B − A is positive.

These see the scale of a matrix. The arguments are positive, and are not zero.

>>> dog, pet = np.diag([1.0, 0.0]), np.diag([1.0, 0.5])
>>> k_e(dog, pet), k_ba(dog, pet), k_hyp(dog, pet)
(1.0, 1.0, 1.0)
>>> round(k_e(pet, dog), 3), k_ba(pet, dog), k_hyp(pet, dog)
(0.553, -1.0, 0.0)
"""

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.density import Density
from ccds_spark.algebra.operators import Block, Operator, as_matrix, blocks, complement

_HALF_FIT = 2  # so that one block which fits well cannot make up for another which does not
_LEAST_GRADE = 0.03  # so that two failures score less than one


def k_e(a: Floats, b: Floats) -> float:
    """1 − ‖E‖ / ‖A‖, where E is the least that B needs added to cover A (Lewis 2019)."""
    return float(1 - np.linalg.norm(np.linalg.eigvalsh(b - a).clip(max=0)) / np.linalg.norm(a))


def k_ba(a: Floats, b: Floats) -> float:
    """Σλ / Σ|λ| over the eigenvalues of B − A (Lewis 2019). Equal matrices get 1."""
    values = np.linalg.eigvalsh(b - a)
    return float(values.sum() / np.abs(values).sum()) if values.any() else 1.0


def k_hyp(a: Floats, b: Floats, precision: float | None = None) -> float:
    """The largest k for which B − kA is positive (Bankova et al. 2016).

    It is 0 unless A's support lies in B's, to within the relative `precision` of the entries.
    """
    sigma = Density(b, precision)
    if not sigma.supports(Density(a, precision)):
        return 0.0
    whiten = (sigma.eigenvectors / np.sqrt(sigma.eigenvalues * sigma.trace))[:, -sigma.rank :]
    return float(1 / np.linalg.eigvalsh(whiten.T @ a @ whiten)[-1])


def k_fit(a: Block, b: Block) -> float:
    """The k for which kA is nearest to B: Tr(AB) / Tr(A²). It is 1 or more if A ≤ B.

    A and B lie between 0 and I. A ≤ B says the same as I − B ≤ I − A, and the form with the smaller
    premise is taken. So negating both sides exactly reverses the measure.

    >>> dog, animal = np.diag([0.5, 0.0]), np.diag([0.75, 0.25])
    >>> k_fit(dog, animal), k_fit(animal, dog), k_fit(complement(animal), complement(dog))
    (1.5, 0.6, 1.5)
    """
    size = max(len(np.atleast_1d(block)) for block in (a, b))
    a, b = as_matrix(a, size), as_matrix(b, size)
    if a.trace() + b.trace() > size:
        a, b = complement(b), complement(a)
    square = float(np.vdot(a, a))
    return max(float(np.vdot(a, b)), 0) / square if square > 1e-18 else 1.0


def covering(a: Operator, b: Operator) -> float:
    """The product, over the blocks, of `k_fit` with diminishing returns. 1 or more if A ≤ B."""
    fits = np.array([k_fit(x, y) for x, y in blocks(a, b) if x is not y])
    grades = (1 + _HALF_FIT) * fits / (fits + _HALF_FIT)
    return float(np.prod(_LEAST_GRADE + (1 - _LEAST_GRADE) * grades))
