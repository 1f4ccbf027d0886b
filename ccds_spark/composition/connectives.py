"""What *and*, *or*, *or else* and *unless* do, given a model's operations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ccds_spark.errors import Cause, Unscorable
from ccds_spark.syntax.phrases.tree import Coordination, Phrase

M = TypeVar("M")


@dataclass(frozen=True)
class Connectives(Generic[M]):
    """A model's *and*, and its *or* and *or else* if any. *x unless y* is *y or else x*."""

    meet: Callable[[M, M], M]
    join: Callable[[M, M], M] | None = None
    override: Callable[[M, M], M] | None = None

    def operation(self, connective: str) -> Callable[[M, M], M]:
        found = {"and": self.meet, "or": self.join}.get(connective, self.override)
        if found is None:
            raise Unscorable(Cause.NO_CONNECTIVE, connective=connective)
        return found

    def apply(self, phrase: Coordination, meaning: Callable[[Phrase], M]) -> M:
        operation = self.operation(phrase.connective)
        left, right = meaning(phrase.left), meaning(phrase.right)
        return operation(right, left) if phrase.connective == "unless" else operation(left, right)
