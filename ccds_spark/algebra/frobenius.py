"""The Frobenius algebra of a fixed basis, and the words that are built from it.

Each tensor here lives in FVect. `cpm.double` gives its counterpart for density matrices.

>>> copy(np.array([1.0, 2.0]))
array([[1., 0.],
       [0., 2.]])
>>> merge(np.outer([1.0, 2.0], [3.0, 4.0]))
array([3., 8.])
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ccds_spark._util.arrays import Floats


def spider(dimension: int, legs: int) -> Floats:
    """Σ eᵢ ⊗ … ⊗ eᵢ. Three legs copy or merge, two make a cup or a cap, and one deletes."""
    tensor = np.zeros((dimension,) * legs)
    tensor[(np.arange(dimension),) * legs] = 1
    return tensor


def copy(tensor: Floats, axis: int = 0) -> Floats:
    """Δ: eᵢ ↦ eᵢ ⊗ eᵢ, on one axis."""
    copied = np.tensordot(spider(tensor.shape[axis], 3), tensor, (0, axis))
    return np.moveaxis(copied, (0, 1), (axis, axis + 1))


def merge(tensor: Floats, axis: int = 0) -> Floats:
    """μ: eᵢ ⊗ eⱼ ↦ δᵢⱼ eᵢ, on one axis and the next."""
    return np.moveaxis(np.diagonal(tensor, 0, axis, axis + 1), -1, axis).copy()


def copy_subject_cube(matrix: Floats) -> Floats:
    """Cᵢₛⱼ = δᵢₛ Mᵢⱼ, with the axes (subject, sentence, object)."""
    return copy(matrix, 0)


def copy_object_cube(matrix: Floats) -> Floats:
    """Cᵢₛⱼ = Mᵢₛ δₛⱼ."""
    return copy(matrix, 1)


def merged_arguments_cube(matrix: Floats) -> Floats:
    """Cᵢₛⱼ = δᵢⱼ Mᵢₛ, which merges the subject with the object before the verb acts."""
    return copy(matrix, 0).swapaxes(1, 2)


def subject_pronoun(n: int, s: int) -> Floats:
    """*That* in *dogs that chase cats*: it merges the noun with the subject, and deletes s."""
    return np.einsum("abc,s->absc", spider(n, 3), spider(s, 1))


def object_pronoun(n: int, s: int) -> Floats:
    """*That* in *cats that dogs chase*: it merges the noun with the object, and deletes s."""
    return np.multiply.outer(spider(n, 3), spider(s, 1))


def coordinator(dimensions: Sequence[int]) -> Floats:
    """*And*, of type xʳ·x·xˡ, where x has wires of these dimensions. It merges each of them."""
    spiders = reduce(np.multiply.outer, (spider(dimension, 3) for dimension in dimensions))
    left, middle, right = (range(leg, spiders.ndim, 3) for leg in range(3))
    return spiders.transpose([*reversed(left), *middle, *reversed(right)])
