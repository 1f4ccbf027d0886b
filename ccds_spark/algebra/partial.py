"""The skew lattice of partial functions (Cvetko-Vah et al., Proposition 1 and Corollary 1).

A function is a vector of its values, with 0 where it is undefined.

>>> blue_2m, unseen_1m = np.array([3, 2]), np.array([0, 1])
>>> restriction(blue_2m, unseen_1m), restriction(unseen_1m, blue_2m)
(array([0, 1]), array([0, 2]))
>>> override(blue_2m, unseen_1m), override(unseen_1m, blue_2m)
(array([3, 2]), array([3, 1]))
"""

import numpy as np

from ccds_spark._util.arrays import Floats


def restriction(f: Floats, g: Floats) -> Floats:
    """f ∧ g: g, where f is defined too."""
    return np.where(f != 0, g, 0)


def override(f: Floats, g: Floats) -> Floats:
    """f ∨ g: if f then f else g."""
    return np.where(f != 0, f, g)


def dense(f: Floats) -> Floats:
    """Corollary 1's matrix. Restriction is the product of these, and override is `circle`."""
    matrix = np.diag(np.append(f != 0, 0.0))
    matrix[:-1, -1] = f
    return matrix


def circle(x: Floats, y: Floats) -> Floats:
    """A ∘ B = A + B − AB, on matrices."""
    return x + y - x @ y
