"""Ways for a positive operator V to act on a density matrix N, which keep it positive.

>>> v, n = np.diag([4.0, 1.0]), np.ones((2, 2))
>>> mult(v, n).tolist(), phaser(v, n).tolist(), fuzz(v, n).tolist()
([[4.0, 0.0], [0.0, 1.0]], [[4.0, 2.0], [2.0, 1.0]], [[4.0, 0.0], [0.0, 1.0]])
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.closed_forms import bounded, hadamard
from ccds_spark.algebra.density import SINGLE

Update: TypeAlias = Callable[[Floats, Floats], Floats]


def mult(operator: Floats, state: Floats) -> Floats:
    """N ⊙ V."""
    return hadamard(state, operator)


def phaser(operator: Floats, state: Floats) -> Floats:
    """√V N √V."""
    values, vectors = _spectrum(operator)
    root = (vectors * np.sqrt(values)) @ vectors.T
    return root @ bounded(state) @ root


def fuzz(operator: Floats, state: Floats) -> Floats:
    """Σ vᵢ Pᵢ N Pᵢ, where Pᵢ projects on the whole eigenspace of vᵢ."""
    values, vectors = _spectrum(operator)
    spaces = np.cumsum(np.diff(values, prepend=0) > SINGLE * values.max(initial=0))
    blocks = (spaces[:, None] == spaces) * (vectors.T @ bounded(state) @ vectors)
    return vectors @ (blocks * np.sqrt(np.outer(values, values))) @ vectors.T


def _spectrum(operator: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues that are not rounding error, in rising order, and their vectors."""
    values, vectors = np.linalg.eigh(bounded(operator))
    kept = values > SINGLE * values[-1]
    return values[kept], vectors[:, kept]
