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
