"""Density matrices: positive matrices of trace 1, and their spectra.

>>> aquarium, pet, fish = np.eye(3)
>>> goldfish = Density(mixture(np.array([aquarium, pet + fish])))
>>> goldfish.rank, goldfish.eigenvalues.round(3)
(2, array([0.333, 0.667]))
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.closed_forms import largest, outer_sum
from ccds_spark.errors import Unscorable

SINGLE = float(np.finfo(np.float32).eps)
DOUBLE = float(np.finfo(np.float64).eps)


def mixture(vectors: Floats, probabilities: Floats | None = None) -> Floats:
    """Σ pᵢ cᵢ cᵢᵀ over the rows of `vectors` (equations 1 and 25). By default p is uniform."""
    return outer_sum(vectors, vectors, 1 / len(vectors) if probabilities is None else probabilities)


def unit_trace(matrix: Floats) -> Floats:
    """A positive matrix in float64, divided by its trace. Zero stays zero."""
    return np.multiply(matrix, 1 / (np.trace(matrix, dtype=np.float64) or 1), dtype=np.float64)


def is_definite(matrix: Floats, precision: float) -> bool:
    """Whether every eigenvalue is positive by more than rounding could explain."""
    try:
        np.linalg.cholesky(matrix - _noise(matrix, precision) * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True


class Density:
    """A positive matrix, scaled to trace 1 and decomposed once for every measure that reads it.

    `precision` is the relative error of the entries; by default, that of their type. An eigenvalue
    that this error could explain is outside the support, unless `definite` says that the matrix is
    so. `eigenvalues` holds the positive ones, in rising order, and `matrix` has no others.
    """

    def __init__(
        self,
        matrix: Floats,
        precision: float | None = None,
        definite: Callable[[], bool] = lambda: False,
        has_scale: bool = False,
    ) -> None:
        matrix = np.asarray(matrix)
        if precision is None:
            precision = SINGLE if matrix.dtype == np.float32 else DOUBLE
        size = largest(matrix)
        if size == 0:
            raise Unscorable("a zero matrix is not a density matrix")
        if not np.isfinite(size):
            raise Unscorable("a density matrix must be finite")
        matrix = np.divide(matrix, size, dtype=np.float64)
        values, vectors = np.linalg.eigh(matrix.T, "U")  # LAPACK's order of memory
        if values[0] < -np.sqrt(precision) * np.linalg.norm(values):
            raise Unscorable("the matrix has a negative eigenvalue, so it is not a density matrix")
        # A negative eigenvalue is rounding error, and so is a positive one of about its size.
        least = max(_noise(values, DOUBLE), -2 * values[0])
        zeros = int(np.sum(values <= least))
        trace = values[zeros:].sum()
        self.eigenvalues: Floats = values[zeros:] / trace
        self.eigenvectors: Floats = vectors[:, zeros:]
        self.dimension = len(values)
        self.trace = float(trace * size)  # of the matrix as it was given
        self._has_scale = has_scale
        self.tolerance: float = max(least, _noise(values, precision)) / trace
        self._definite = definite
        self._least = least / trace
        self._logarithms: dict[float, Floats] = {}
        matrix /= trace
        self.matrix = self._with_eigenvalues(self.eigenvalues) if zeros else matrix

    @cached_property
    def rank(self) -> int:
        clear = int(np.sum(self.eigenvalues > self.tolerance))
        return self.dimension if clear == self.dimension or self._definite() else clear

    @property
    def operator(self) -> Floats:
        """The matrix at its own scale if it `has_scale`, or else with a largest eigenvalue of 1.

        The Löwner order needs this, as it never holds between distinct matrices of trace 1.
        """
        return self.matrix * (self.trace if self._has_scale else 1 / self.eigenvalues[-1])

    def spectrum(self, smoothing: float = 0.0) -> Floats:
        """Every eigenvalue of (1 − ε)ρ + εI/d, where ε is the smoothing."""
        values = np.append(np.zeros(self.dimension - len(self.eigenvalues)), self.eigenvalues)
        return (1 - smoothing) * values + smoothing / self.dimension

    def logarithm(self, smoothing: float = 0.0) -> Floats:
        """ln((1 − ε)ρ + εI/d). Unsmoothed, a zero eigenvalue is raised to the rounding error."""
        if smoothing not in self._logarithms:
            floor = np.log(smoothing / self.dimension or self._least)
            logs = np.log(self.spectrum(smoothing)[-len(self.eigenvalues) :])
            log = self._with_eigenvalues(np.maximum(logs - floor, 0))
            log[np.diag_indices_from(log)] += floor
            self._logarithms[smoothing] = log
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
        angles = self.tolerance / self.eigenvalues
        return self._with_eigenvalues((angles < 1) * (1 + angles**2))

    def _with_eigenvalues(self, values: Floats) -> Floats:
        root = self.eigenvectors * np.sqrt(values)
        return root @ root.T  # NumPy does half the work for a matrix times its own transpose.


def _noise(entries: Floats, precision: float) -> float:
    """How far storing and decomposing a matrix can move an eigenvalue, from it or its spectrum.

    By Weyl's inequality one rounding moves it by at most precision × the Frobenius norm.
    """
    return float(4 * (precision + len(entries) * DOUBLE) * np.linalg.norm(entries))
