"""Dependency trees: what every parser gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ccds_spark.errors import Unscorable

MAX_TREE_TOKENS = 250
"""A longer sentence is refused."""


class Tree(NamedTuple):
    """One sentence's projective tree, in Universal Dependencies. Each list has an item a token."""

    forms: list[str]  # as written, with straight quotes
    lemmas: list[str]  # in lower case, as in a store
    tags: list[str]  # from `words.TAGS`
    fine_tags: list[str]  # Penn Treebank tags, which tell tense (VBD), number (NNS), degree (JJR)
    heads: list[int]  # positions, from 0; the one root has -1
    labels: list[str]  # with their subtypes, as in `nsubj:pass`

    @property
    def root(self) -> int:
        """The position of the token that has no head."""
        return self.heads.index(-1)

    def words(self) -> list[str]:
        """Each token as a store spells it.

        >>> Tree(["Dogs"], ["dog"], ["NOUN"], ["NNS"], [-1], ["root"]).words()
        ['dog/NOUN']
        """
        return [f"{lemma}/{tag}" for lemma, tag in zip(self.lemmas, self.tags, strict=True)]

    def children(self) -> list[list[int]]:
        """The positions of each token's dependents, from left to right.

        >>> from ccds_spark.syntax.english.parser import parse
        >>> parse(["Dogs chase cats"])[0][0].children()
        [[], [0, 2], []]
        """
        children: list[list[int]] = [[] for _ in self.heads]
        for position, head in enumerate(self.heads):
            if head >= 0:
                children[head].append(position)
        return children

    def depth(self) -> int:
        """The number of tokens on the longest path from the root.

        >>> from ccds_spark.syntax.english.parser import parse
        >>> parse(["The dogs bark"])[0][0].depth()
        3
        """
        children, level, depth = self.children(), [self.root], 0
        while level:
            level, depth = [child for head in level for child in children[head]], depth + 1
        return depth

    def __str__(self) -> str:
        """The tree in brackets, such as `(nsubj (det The) dog) barks`."""
        children = self.children()

        def show(head: int) -> str:
            parts = {child: f"({self.labels[child]} {show(child)})" for child in children[head]}
            parts[head] = self.forms[head]
            return " ".join(parts[position] for position in sorted(parts))

        return show(self.root)


class Parser(Protocol):
    """Gives each text the trees of its sentences, or the reason why it was refused.

    A text's trees do not depend on the other texts in the call.
    """

    def __call__(self, texts: Sequence[str]) -> list[list[Tree] | Unscorable]: ...


def too_long() -> Unscorable:
    return Unscorable(f"a sentence is longer than the limit of {MAX_TREE_TOKENS} tokens")
