"""A tree that is being read."""

from ccds_spark.inference.forms import Form, join
from ccds_spark.inference.normalising.determiners import find_determiners
from ccds_spark.syntax.trees import Tree

_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass")
_FUNCTIONAL = {"aux", "aux:pass", "cop", "case", "mark"}


class Sentence:
    """Words are named by their positions. One that has been given its meaning is taken out of
    `children`, as determiners and punctuation are from the start.
    """

    def __init__(self, tree: Tree) -> None:
        self.lemmas, self.tags, self.fine_tags = tree.lemmas, tree.tags, tree.fine_tags
        self.labels = labels = tree.labels
        self.words = [form.lower() for form in tree.forms]
        self.determiners, nouns = find_determiners(tree, self.words)
        self.subjects: dict[int, int] = {}
        self.children: list[list[int]] = [[] for _ in labels]
        for position, head in enumerate(tree.heads):
            label = labels[position]
            if head < 0 or label == "punct" or position in nouns:
                continue
            if label in _SUBJECTS and head not in self.subjects:
                self.subjects[head] = position
                continue
            head = nouns.get(head, head)
            if label == "advmod" and labels[head] in _FUNCTIONAL:
                head = tree.heads[head]
            if head != position:
                self.children[head].append(position)

    def labelled(self, head: int, *labels: str) -> list[int]:
        children = self.children[head]
        return [child for child in children if self.labels[child] in labels] if children else []

    def take(self, head: int, children: list[int]) -> None:
        if children:
            self.children[head] = [child for child in self.children[head] if child not in children]

    def move(self, children: list[int], head: int, new_head: int) -> None:
        self.take(head, children)
        self.children[new_head] = self.children[new_head] + children

    def marker(self, head: int, label: str) -> str:
        """A phrase's preposition, for the label "case", or a clause's conjunction, for "mark"."""
        markers = self.labelled(head, label)
        return " ".join(
            [self.words[x] for at in markers for x in (at, *self.labelled(at, "fixed"))]
        )

    def conjuncts(self, head: int) -> list[int]:
        """The words that are coordinated with this one, after it."""
        found = []
        for child in self.labelled(head, "conj"):
            found += [child, *self.conjuncts(child)]
        return found

    def coordinated(self, conjuncts: list[int], forms: list[Form]) -> Form:
        """*And* binds more tightly than *or*. A comma stands for the next connective."""
        if len(forms) == 1:
            return forms[0]
        groups: list[list[Form]] = [[]]
        connective = "and"
        for conjunct, form in zip(reversed(conjuncts), reversed(forms), strict=True):
            groups[-1].insert(0, form)
            connective = self.marker(conjunct, "cc") or connective
            if connective in ("or", "nor", "/") and conjunct != conjuncts[0]:
                groups.append([])
        return join("or", [join("and", group) for group in reversed(groups)])
