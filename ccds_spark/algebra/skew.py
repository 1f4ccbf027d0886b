"""The skew lattice of triangular matrices (Cvetko-Vah et al., Proposition 2 and Definition 2).

    ⎡ 0     a     corner ⎤
    ⎢ 0  diag(e)    b    ⎥
    ⎣ 0     0       0    ⎦

A matrix of size k + 2 is held as three vectors, so meet and join cost O(k). Leading axes make a
batch of matrices. The meet keeps the first a and the last b, so order matters:

>>> glass, wine = noun(np.array([10.2, 11, 11])), noun(np.array([8.7, 10.9, 10.9]))
>>> drank, filled = verb(np.array([1, 1, 0])), verb(np.array([0, 1, 1]))
>>> meet(drank @ wine, filled @ glass).b
array([ 0., 11.,  0.])
>>> meet(filled @ glass, drank @ wine).b
array([ 0. , 10.9,  0. ])
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.algebra.partial import circle


@dataclass(frozen=True, eq=False)
class Triangular:
    """A matrix of the shape above. `element` makes those that belong to the lattice."""

    e: Floats
    a: Floats
    b: Floats
    corner: Floats

    def __matmul__(self, other: Triangular) -> Triangular:
        """The matrix product, for any real diagonals."""
        e, a, b = self.e * other.e, self.a * other.e, self.e * other.b
        return Triangular(e, a, b, np.vecdot(self.a, other.b))

    def __getitem__(self, rows: Ints) -> Triangular:
        """Some matrices of a batch."""
        return Triangular(self.e[rows], self.a[rows], self.b[rows], self.corner[rows])

    def both(self) -> Floats:
        """a and b, end to end."""
        return np.concatenate([self.a, self.b], axis=-1)

    def dense(self) -> Floats:
        """One matrix, written out."""
        matrix = np.diag(np.pad(self.e, 1))
        matrix[0, 1:-1], matrix[1:-1, -1], matrix[0, -1] = self.a, self.b, self.corner
        return matrix


def element(e: Floats, a: Floats | float, b: Floats | float) -> Triangular:
    """The lattice element that is defined where e is not zero, and has a and b there."""
    e = (np.asarray(e) != 0).astype(np.float64)
    return Triangular(e, e * a, e * b, np.vecdot(e * a, e * b))


def stack(matrices: Sequence[Triangular]) -> Triangular:
    """A batch of matrices."""
    parts = zip(*((x.e, x.a, x.b, x.corner) for x in matrices), strict=True)
    return Triangular(*map(np.array, parts))


def meet(x: Triangular, y: Triangular) -> Triangular:
    """x ∧ y, which is the product."""
    return x @ y


def join(x: Triangular, y: Triangular) -> Triangular:
    """x ∨ y, which is `nabla`. It prefers the last a and the first b."""
    return element(x.e + y.e, np.where(y.e, y.a, x.a), np.where(x.e, x.b, y.b))


def nabla(x: Floats, y: Floats) -> Floats:
    """A ∇ B = (A ∘ B)², on matrices that are written out."""
    return np.linalg.matrix_power(circle(x, y), 2)


def noun(weights: Floats) -> Triangular:
    """A noun or an intransitive verb."""
    return element(np.ones_like(weights), weights, weights)


def verb(weights: Floats) -> Triangular:
    """A transitive verb, which only masks: it keeps the features where it has any weight."""
    return element(weights, 0, 0)


def weighted_verb(weights: Floats) -> Triangular:
    """A transitive verb that scales by its weights. It is outside the lattice, and has no join."""
    zeros = np.zeros(np.shape(weights))
    return Triangular(np.asarray(weights, dtype=np.float64), zeros, zeros, zeros[..., 0])


def adjective(k: int, constant: float = 1.0) -> Triangular:
    return element(np.ones(k), constant, 0)


def adverb(k: int, constant: float = 1.0) -> Triangular:
    return element(np.ones(k), 0, constant)
