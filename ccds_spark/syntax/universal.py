"""From the trees of spaCy's English pipelines (the ClearNLP scheme) to Universal Dependencies.

The two differ in what heads a phrase. In UD a preposition, a copula and a conjunction all depend
on a content word.
"""

from ccds_spark.syntax.trees import Tree

_RENAMED = {
    "acomp": "xcomp", "agent": "obl", "attr": "xcomp", "auxpass": "aux:pass",
    "csubjpass": "csubj:pass", "dative": "iobj", "dobj": "obj", "intj": "discourse", "meta": "dep",
    "neg": "advmod", "npadvmod": "obl:unmarked", "nsubjpass": "nsubj:pass", "oprd": "xcomp",
    "pcomp": "advcl", "pobj": "obl", "poss": "nmod:poss", "preconj": "cc:preconj",
    "predet": "det:predet", "prep": "obl", "prt": "compound:prt", "quantmod": "advmod",
    "relcl": "acl:relcl",
}  # fmt: skip
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM")
_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re")
_FINITE = ("VBD", "VBP", "VBZ", "MD")


def from_clear(tree: Tree) -> Tree:
    """The same sentence in Universal Dependencies. The result may not be projective."""
    tree = tree._replace(tags=[*tree.tags], heads=[*tree.heads], labels=[*tree.labels])
    tree.labels[:] = ["compound" if label == "nmod" else label for label in tree.labels]
    for step in (
        _raise_object,
        _flatten_conjunct,
        _demote_preposition,
        _demote_be,
        _move_conjunction,
    ):
        for position in range(len(tree.heads)):
            step(tree, position)
    for position, label in enumerate(tree.labels):
        tree.labels[position] = _RENAMED.get(label, label)
        if tree.fine_tags[position] == "TO" and label == "aux":
            tree.labels[position] = "mark"
        elif tree.fine_tags[position] == "WRB":
            tree.tags[position] = "ADV"
    return tree


def projectivise(heads: list[int]) -> list[int]:
    """Move each arc that crosses another up the tree, shortest first (Nivre and Nilsson, 2005).

    >>> projectivise([2, -1, 1])
    [1, -1, 1]
    """
    heads = [*heads]

    def descends(position: int, ancestor: int) -> bool:
        while position not in (ancestor, -1):
            position = heads[position]
        return position == ancestor

    def crosses(child: int) -> bool:
        first, last = sorted((child, heads[child]))
        return first >= 0 and not all(descends(i, heads[child]) for i in range(first + 1, last))

    while crossing := list(filter(crosses, range(len(heads)))):
        child = min(crossing, key=lambda position: abs(position - heads[position]))
        heads[child] = heads[heads[child]]
    return heads


def _dependents(tree: Tree, head: int, *labels: str) -> list[int]:
    return [i for i, found in enumerate(tree.heads) if found == head and tree.labels[i] in labels]


def _swap(tree: Tree, head: int, child: int, label: str) -> None:
    """Put a child in its head's place. The head, now with `label`, hands over its dependents."""
    tree.heads[:] = [child if found == head else found for found in tree.heads]
    tree.heads[child], tree.labels[child] = tree.heads[head], tree.labels[head]
    tree.heads[head], tree.labels[head] = child, label


def _raise_object(tree: Tree, verb: int) -> None:
    """In "let the dog go", the dog is the object of "let"."""
    if tree.labels[verb] != "ccomp" or tree.heads[verb] > verb or _dependents(tree, verb, "mark"):
        return
    verbs = [verb, *_dependents(tree, verb, "aux", "auxpass")]
    if not any(tree.fine_tags[i] in _FINITE for i in verbs):
        tree.labels[verb] = "xcomp"
        for subject in _dependents(tree, verb, "nsubj", "nsubjpass"):
            tree.heads[subject], tree.labels[subject] = tree.heads[verb], "obj"


def _flatten_conjunct(tree: Tree, position: int) -> None:
    """Conjuncts depend on the first, not each on the one before."""
    if tree.labels[position] in ("conj", "cc") and tree.labels[tree.heads[position]] == "conj":
        tree.heads[position] = tree.heads[tree.heads[position]]


def _demote_preposition(tree: Tree, position: int) -> None:
    objects = _dependents(tree, position, "pobj", "pcomp", "prep")
    if not objects or tree.tags[position] not in ("ADP", "SCONJ"):
        objects = _dependents(tree, position, "pobj")
    if not objects:
        return
    content = objects[0]
    is_clause = tree.labels[content] == "pcomp" and tree.tags[content] in ("VERB", "AUX")
    _swap(tree, position, content, "mark" if is_clause else "case")
    if tree.tags[content] == "ADP":  # as in "out of the box", which waits for its noun
        return
    tree.tags[position] = "SCONJ" if is_clause else "ADP"
    on_noun = tree.tags[tree.heads[content]] in _NOMINAL
    if tree.labels[content] == "agent":
        tree.labels[content] = "obl:agent"
    elif tree.labels[content] in ("prep", "dative"):
        labels = ("advcl", "acl") if is_clause else ("obl", "nmod")
        tree.labels[content] = labels[on_noun]


def _demote_be(tree: Tree, verb: int) -> None:
    if tree.forms[verb].lower() not in _BE or tree.tags[verb] not in ("AUX", "VERB"):
        return
    predicates = _dependents(tree, verb, "attr", "acomp")
    if _dependents(tree, verb, "expl"):
        tree.tags[verb] = "VERB"
        for subject in predicates[:1]:
            tree.labels[subject] = "nsubj"
        return
    predicates = predicates or [i for i in _dependents(tree, verb, "obl", "advmod") if i > verb]
    if predicates:
        _swap(tree, verb, predicates[-1], "cop")
        tree.tags[verb] = "AUX"


def _move_conjunction(tree: Tree, position: int) -> None:
    """A conjunction depends on the conjunct after it."""
    if tree.labels[position] == "cc":
        later = [i for i in _dependents(tree, tree.heads[position], "conj") if i > position]
        if later:
            tree.heads[position] = later[0]
