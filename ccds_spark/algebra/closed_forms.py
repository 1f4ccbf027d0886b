"""What the contraction of a clause reduces to, on vectors and on density matrices.

These are equations 14 to 18 and 26 to 29 of Sadrzadeh, Kartsaklis and Balkır. None of them builds
a cube, so they stay affordable at 300 dimensions.

>>> chase = relational(np.array([1.0, 2.0]), nouns=np.array([[1.0, 0.0], [1.0, 1.0]]))
>>> dog, cat = np.array([1.0, 3.0]), np.array([1.0, 0.0])
>>> chase.on_object(cat)
array([2., 2.])
>>> copy_subject(chase, dog, cat)
array([2., 6.])
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats

LIMIT = 1e75
"""Factors are kept between 1 / LIMIT and LIMIT, so that no product leaves the range of float64."""


class Verb(NamedTuple):
    """A verb or an adjective, as what it does to the meaning of a noun on either side of it."""

    on_subject: Callable[[Floats], Floats]
    on_object: Callable[[Floats], Floats]


Transitive: TypeAlias = Callable[[Verb, Floats, Floats], Floats]


def largest(state: Floats) -> float:
    """The largest absolute value, found without a copy."""
    return max(float(state.max()), -float(state.min()))


def bounded(state: Floats) -> Floats:
    """A state as it is, or rescaled if multiplying by it could overflow or underflow."""
    size = largest(state)
    if size == 0 or 1 / LIMIT <= size <= LIMIT:
        return state
    return state / size * np.clip(size, 1 / LIMIT, LIMIT)


def hadamard(left: Floats, right: Floats) -> Floats:
    """The element-wise product ⊙: the Frobenius merge of two vectors or two density matrices."""
    return bounded(left) * bounded(right)


def outer_sum(left: Floats, right: Floats, weights: Floats | float = 1.0) -> Floats:
    """Σ wᵢ lᵢ rᵢᵀ, over the rows of `left` and `right`."""
    return (left.T * weights) @ right


def relational_matrix(vector: Floats, nouns: Floats, weights: Floats | float = 1.0) -> Floats:
    """V = diag(v) · Σ wᵢ nᵢ nᵢᵀ (equation 14), over the rows of `nouns`."""
    return vector[:, None] * outer_sum(nouns, nouns, weights)


def relational(vector: Floats, nouns: Floats, weights: Floats | float = 1.0) -> Verb:
    """n ↦ v ⊙ Σ wᵢ ⟨n|nᵢ⟩ nᵢ (equation 15). It is V·n, without the cost of building V."""

    def apply(noun: Floats) -> Floats:
        return vector * ((weights * (nouns @ bounded(noun))) @ nouns)

    return Verb(apply, apply)


def original_relational(subjects: Floats, objects: Floats, weights: Floats | float = 1.0) -> Verb:
    """Grefenstette and Sadrzadeh's V = Σ wᵢ subjᵢ objᵢᵀ: Vᵀ on a subject, and V on an object."""
    return Verb(
        on_subject=lambda noun: (weights * (subjects @ bounded(noun))) @ objects,
        on_object=lambda noun: (weights * (objects @ bounded(noun))) @ subjects,
    )


def conjugation(matrix: Floats, precision: float = 0.0) -> Verb:
    """n ↦ vᵀ n v (equation 28), for density matrices known to this relative precision."""

    def apply(noun: Floats) -> Floats:
        noun = bounded(noun)
        result = _symmetric_product(matrix.T, noun @ matrix)
        # Orthogonal supports leave rounding error, which must not pass for a meaning.
        noise = precision * np.linalg.norm(matrix) ** 2 * np.linalg.norm(noun)
        return result if np.trace(result) > noise else np.zeros_like(result)

    return Verb(apply, apply)


def _symmetric_product(left: Floats, right: Floats) -> Floats:
    """A product that is known to be symmetric, so that a third of it can be copied."""
    result = np.empty((len(left), len(left)))
    for start, stop in pairwise(len(left) * third // 3 for third in range(4)):
        np.matmul(left[start:stop], right[:, start:], out=result[start:stop, start:])
        result[stop:, start:stop] = result[start:stop, stop:].T
    return result


def copy_subject(verb: Verb, subject: Floats, object_: Floats) -> Floats:
    """subj ⊙ verb(obj): equations 16 and 26."""
    return hadamard(subject, verb.on_object(object_))


def copy_object(verb: Verb, subject: Floats, object_: Floats) -> Floats:
    """verb(subj) ⊙ obj: equations 17 and 27."""
    return hadamard(verb.on_subject(subject), object_)


def copy_sum(verb: Verb, subject: Floats, object_: Floats) -> Floats:
    """Copy-subject plus copy-object: equation 18."""
    return copy_subject(verb, subject, object_) + copy_object(verb, subject, object_)


def copy_product(verb: Verb, subject: Floats, object_: Floats) -> Floats:
    """Copy-subject times copy-object: equation 18."""
    return hadamard(copy_subject(verb, subject, object_), copy_object(verb, subject, object_))


def merged_arguments(verb: Verb, subject: Floats, object_: Floats) -> Floats:
    """verb(subj ⊙ obj): equation 29, with the verb lifted by the Frobenius copy."""
    return verb.on_object(hadamard(subject, object_))
