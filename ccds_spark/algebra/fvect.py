"""The functor from pregroups to vector spaces (Sadrzadeh et al., equations 2, 3 and 8 to 13).

A word is a tensor with an axis for each wire of its type, and a reduction contracts them.

>>> from ccds_spark.algebra.pregroup import INTRANSITIVE, n, reduce
>>> dogs, bark = np.array([1.0, 2.0]), np.array([[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]])
>>> contract(reduce([n, INTRANSITIVE]), [dogs, bark])
array([1., 2., 3.])
"""

from collections.abc import Sequence
from string import ascii_letters

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.pregroup import Reduction
from ccds_spark.errors import CcdsError


def cap(dimension: int) -> Floats:
    """η = Σ eᵢ ⊗ eᵢ. Read as a map to the scalars, the same tensor is the cup ε."""
    return np.eye(dimension)


def contract(reduction: Reduction, tensors: Sequence[Floats]) -> Floats:
    """F(α)(w₁ ⊗ … ⊗ wₙ), with an axis for each wire of the reduction's target."""
    _check(reduction, tensors)
    partners = {right: left for left, right in reduction.cups}
    state: Floats = np.ones(())
    open_wires: list[int] = []
    start = 0
    # Word by word, so that the tensor product of the whole string is never built.
    for tensor in tensors:
        wires = [partners.get(wire, wire) for wire in range(start, start + np.ndim(tensor))]
        start += len(wires)
        every = open_wires + wires
        remaining = [wire for wire in every if every.count(wire) == 1]
        old, new, kept = (
            "".join(ascii_letters[every.index(wire)] for wire in each)
            for each in (open_wires, wires, remaining)
        )
        state = np.einsum(f"{old},{new}->{kept}", state, tensor, optimize=True)
        open_wires = remaining
    return state


def _check(reduction: Reduction, tensors: Sequence[Floats]) -> None:
    if len(tensors) != len(reduction.types):
        raise CcdsError(f"expected {len(reduction.types)} tensors, got {len(tensors)}")
    dimensions: dict[str, int] = {}
    for number, (type_, tensor) in enumerate(zip(reduction.types, tensors, strict=True), 1):
        word, shape = f"word {number}, of type {type_}", np.shape(tensor)
        if len(shape) != len(type_.wires):
            raise CcdsError(f"{word}: expected {len(type_.wires)} axes, got {len(shape)}")
        for wire, size in zip(type_.wires, shape, strict=True):
            if (known := dimensions.setdefault(wire.name, size)) != size:
                raise CcdsError(f"{word}: expected dimension {known} for {wire}, got {size}")
