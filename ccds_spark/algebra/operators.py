"""Operators between 0 and I, on a space that has one copy of the word space for each role.

An operator is larger if it is true of more. I says nothing, and I − A is *not* A.

>>> dog, bark = Operator(np.diag([0.5, 0.0])), Operator(np.diag([0.0, 0.5]))
>>> print(bark.given("subject", [dog]).negated().dense(2, ["subject"]).diagonal())
[1.  0.5 0.5 1. ]
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ccds_spark._util.arrays import Floats

Block: TypeAlias = Floats | float
"""A matrix, or a multiple of the identity."""


@dataclass(frozen=True, eq=False)
class Operator:
    """The direct sum of a head word's block and an operator for each role.

    A role that is not listed has `rest` times I: 1 where the text says nothing of it, and 0 once
    that is negated.
    """

    head: Block = 1.0
    roles: Mapping[str, Operator] = field(default_factory=dict)
    rest: float = 1.0

    def role(self, name: str) -> Operator:
        return self.roles.get(name) or Operator(self.rest, {}, self.rest)

    def given(self, name: str, fillers: Sequence[Operator]) -> Operator:
        """With a role filled, by all of some operators and by what it held before."""
        earlier = [self.roles[name]] if name in self.roles else []
        return Operator(self.head, {**self.roles, name: mixture([*earlier, *fillers])}, self.rest)

    def negated(self) -> Operator:
        """I − A."""
        roles = {name: each.negated() for name, each in self.roles.items()}
        return Operator(complement(self.head), roles, 1 - self.rest)

    def dense(self, size: int, roles: Sequence[str] = ()) -> Floats:
        """The part of the matrix that has the head and the heads of these roles."""
        heads = [self.head, *(self.role(name).head for name in roles)]
        found = np.zeros((len(heads), size, len(heads), size))
        for place, head in enumerate(heads):
            found[place, :, place] = as_matrix(head, size)
        return found.reshape(len(heads) * size, -1)


def saturated(evidence: Floats) -> Floats:
    """A (A + I)⁻¹, which takes any positive matrix below I and keeps the order."""
    identity = np.eye(len(evidence))
    return identity - np.linalg.inv(evidence + identity)


def complement(block: Block) -> Block:
    return 1 - block if isinstance(block, float) else np.eye(len(block)) - block


def as_matrix(block: Block, size: int) -> Floats:
    return block * np.eye(size) if isinstance(block, float) else block


def mixture(operators: Sequence[Operator]) -> Operator:
    """*And*: each block is the mean over the operators that fill it."""
    if len(operators) == 1:
        return operators[0]
    names = dict.fromkeys(name for each in operators for name in each.roles)
    roles = {n: mixture([each.roles[n] for each in operators if n in each.roles]) for n in names}
    rest = sum(each.rest for each in operators) / len(operators)
    return Operator(_on_blocks(_mean, [each.head for each in operators]), roles, rest)


def join(left: Operator, right: Operator) -> Operator:
    """*Or*: each block has the evidence of both, and so lies above both."""
    roles = {
        name: join(left.role(name), right.role(name)) for name in {**left.roles, **right.roles}
    }
    head = _on_blocks(_pooled, [left.head, right.head])
    return Operator(head, roles, max(left.rest, right.rest))


def blocks(left: Operator, right: Operator) -> Iterator[tuple[Block, Block]]:
    """The blocks of two operators, side by side. One pair stands for the roles that neither has."""
    yield left.head, right.head
    yield left.rest, right.rest
    for name in sorted({*left.roles, *right.roles}):
        yield from blocks(left.role(name), right.role(name))


def _on_blocks(function: Callable[[list[Floats]], Floats], given: list[Block]) -> Block:
    sizes = [len(block) for block in given if not isinstance(block, float)]
    found = function([as_matrix(block, max(sizes, default=1)) for block in given])
    return found if sizes else float(found[0, 0])


def _mean(matrices: list[Floats]) -> Floats:
    return np.mean(matrices, axis=0)


def _pooled(matrices: list[Floats]) -> Floats:
    """`saturated(A + B)`, from `saturated(A)` and `saturated(B)`, with no need to invert those."""
    identity = np.eye(len(matrices[0]))
    c, d = (identity - matrix for matrix in matrices)
    return identity - d @ np.linalg.pinv(c + d - c @ d, 1e-10) @ c
