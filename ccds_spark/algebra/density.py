"""Density matrices: positive matrices of trace 1, and their spectra.

>>> aquarium, pet, fish = np.eye(3)
>>> goldfish = Density(mixture(np.array([aquarium, pet + fish])))
>>> goldfish.rank, goldfish.eigenvalues.round(3)
(2, array([0.333, 0.667]))
"""

from functools import cached_property

import numpy as np

from ccds_spark.algebra.closed_forms import outer_sum
from ccds_spark.arrays import Floats
from ccds_spark.errors import Unscorable

SINGLE = float(np.finfo(np.float32).eps)
DOUBLE = float(np.finfo(np.float64).eps)


def mixture(vectors: Floats, probabilities: Floats | None = None) -> Floats:
    """Σ pᵢ cᵢ cᵢᵀ over the rows of `vectors` (equations 1 and 25). By default p is uniform."""
    return outer_sum(vectors, vectors, 1 / len(vectors) if probabilities is None else probabilities)


def unit_trace(matrix: Floats) -> Floats:
    """A positive matrix in float64, divided by its trace. Zero stays zero."""
    matrix = np.asarray(matrix, dtype=np.float64)
    return matrix / (np.trace(matrix) or 1.0)


class Density:
    """A positive matrix, scaled to trace 1 and decomposed once for every measure that reads it.

    `precision` is the relative error of the entries; by default, that of their type. Eigenvalues
    that this error could explain count as zero. `eigenvalues` holds the others, in rising order,
    and the columns of `eigenvectors` span the support.
    """

    def __init__(self, matrix: Floats, precision: float | None = None) -> None:
        matrix = np.asarray(matrix)
        if precision is None:
            precision = SINGLE if matrix.dtype == np.float32 else DOUBLE
        if not matrix.any():
            raise Unscorable("a zero matrix is not a density matrix")
        if not np.isfinite(matrix).all():
            raise Unscorable("a density matrix must be finite")
        matrix = matrix.astype(np.float64)
        values, vectors = np.linalg.eigh(matrix / np.abs(matrix).max())
        size = np.linalg.norm(values)
        if values[0] < -np.sqrt(precision) * size:
            raise Unscorable("the matrix has a negative eigenvalue, so it is not a density matrix")
        # By Weyl's inequality, rounding moves no eigenvalue by more than precision × size. Long
        # sums round many times, and then the most negative eigenvalue shows by how much.
        noise = max(4 * (precision + len(values) * DOUBLE) * size, -2 * values[0])
        support = values > noise
        trace = values[support].sum()
        self.precision: float = precision
        self.tolerance: float = noise / trace
        self.eigenvalues: Floats = values[support] / trace
        self.eigenvectors: Floats = vectors[:, support]
        self._logarithms: dict[float, Floats] = {}

    @property
    def dimension(self) -> int:
        return len(self.eigenvectors)

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @cached_property
    def matrix(self) -> Floats:
        """The matrix of trace 1, without its rounding noise."""
        return self._with_eigenvalues(self.eigenvalues)

    def spectrum(self, smoothing: float = 0.0) -> Floats:
        """Every eigenvalue of (1 − ε)ρ + εI/d, where ε is the smoothing."""
        values = np.concatenate([np.zeros(self.dimension - self.rank), self.eigenvalues])
        return (1 - smoothing) * values + smoothing / self.dimension

    def logarithm(self, smoothing: float = 0.0) -> Floats:
        """ln((1 − ε)ρ + εI/d). With no smoothing, the tolerance stands in for zero eigenvalues."""
        if smoothing not in self._logarithms:
            floor = np.log(smoothing / self.dimension or self.tolerance)
            logs = np.log(self.spectrum(smoothing)[-self.rank :])
            above = self._with_eigenvalues(np.maximum(logs - floor, 0))
            self._logarithms[smoothing] = above + floor * np.eye(self.dimension)
        return self._logarithms[smoothing]

    def supports(self, other: "Density") -> bool:
        """Whether the other's support lies inside this one's, as far as rounding can tell.

        >>> plane, line = Density(np.diag([1.0, 1.0, 0.0])), Density(np.diag([1.0, 0.0, 0.0]))
        >>> plane.supports(line), line.supports(plane)
        (True, False)
        """
        nullity = self.dimension - self.rank
        if nullity == 0:
            return True
        outside = 1 - np.vdot(other.matrix, self._support)
        return bool(outside <= nullity * max(self.tolerance, other.tolerance))

    @cached_property
    def _support(self) -> Floats:
        # The projector on the support, widened because rounding turns an eigenvector by an angle
        # of up to tolerance / eigenvalue (Davis and Kahan).
        return self._with_eigenvalues(1 + (self.tolerance / self.eigenvalues) ** 2)

    def _with_eigenvalues(self, values: Floats) -> Floats:
        root = self.eigenvectors * np.sqrt(values)
        return root @ root.T  # NumPy does half the work for a matrix times its own transpose.
