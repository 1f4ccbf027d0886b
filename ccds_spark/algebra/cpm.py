"""The functor from pregroups to density matrices (Sadrzadeh et al., equations 4 and 19 to 24).

CPM(FVect) doubles every wire. A word with k wires is a positive operator, held as a tensor with
its k row axes first and then its k column axes. On pure states nothing new happens:

>>> from ccds_spark.algebra.pregroup import INTRANSITIVE, n, reduce
>>> dogs, bark = np.array([1.0, 2.0]), np.array([[1.0, 0.0], [1.0, 1.0]])
>>> sentence = contract(reduce([n, INTRANSITIVE]), [double(dogs), double(bark)])
>>> np.array_equal(sentence, double(dogs @ bark))
True
"""

from collections.abc import Sequence
from math import isqrt, prod

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra import fvect
from ccds_spark.algebra.pregroup import Reduction
from ccds_spark.errors import CcdsError


def double(tensor: Floats) -> Floats:
    """The pure state T ⊗ T."""
    return np.multiply.outer(tensor, tensor)


def cap(dimension: int) -> Floats:
    """η, doubled. Read as a map to the scalars, the same tensor is the cup ε."""
    return double(fvect.cap(dimension))


def as_matrix(state: Floats) -> Floats:
    """A state on any number of wires, as one square matrix."""
    return state.reshape(prod(state.shape[: state.ndim // 2]), -1)


def contract(reduction: Reduction, states: Sequence[Floats]) -> Floats:
    """F(α)(ŵ₁ ⊗ … ⊗ ŵₙ). It is the contraction of FVect, on wires of dimension d²."""
    return _split_wires(fvect.contract(reduction, [_pair_wires(state) for state in states]))


def _pair_wires(state: Floats) -> Floats:
    k = state.ndim // 2
    if state.shape[:k] != state.shape[k:]:
        raise CcdsError(f"expected row axes and then the same column axes, got {state.shape}")
    paired = state.transpose([axis for wire in range(k) for axis in (wire, k + wire)])
    return paired.reshape([size * size for size in state.shape[:k]])


def _split_wires(tensor: Floats) -> Floats:
    split = tensor.reshape([isqrt(size) for size in tensor.shape for _ in range(2)])
    return split.transpose([*range(0, split.ndim, 2), *range(1, split.ndim, 2)])
