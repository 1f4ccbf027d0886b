"""Mend the parses that cannot be right, and make two near-identical sentences parse alike."""

from collections.abc import Iterable
from typing import Any

from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.trees import Tree

_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ")
_FINITE = ("VBD", "VBZ", "VBP")


def repair(tree: Tree) -> Tree:
    """Give a subject to a finite verb that lacks one, and put right the labels of objects.

    >>> tree = Tree(["The", "dogs", "barked"], ["the", "dog", "bark"], ["DET", "NOUN", "VERB"],
    ...             ["DT", "NNS", "VBN"], [1, -1, 1], ["det", "root", "acl"])
    >>> print(repair(tree))
    (nsubj (det The) dogs) barked
    """
    labels = _object_labels(tree)
    if labels == tree.labels and _has_subject(tree):
        return tree
    tree = tree._replace(fine_tags=list(tree.fine_tags), heads=list(tree.heads), labels=labels)
    root, children = tree.root, tree.children()
    if not _has_subject(tree):
        if tree.fine_tags[root] in _FINITE:
            _take_subject(tree, root, children)
        elif tree.tags[root] in ("NOUN", "PROPN"):
            _promote_participle(tree, root, children)
    return tree


def _object_labels(tree: Tree) -> list[str]:
    """An object has no preposition, and an indirect object does not stand alone."""
    labels = list(tree.labels)
    for position, label in enumerate(tree.labels):
        head = tree.heads[position]
        if label == "case" and labels[head] == "obj" and position < head:
            labels[head] = "obl"
        elif label == "compound:prt" or label == "iobj":
            family = [each for each, of in enumerate(tree.heads) if of == head]
            if any(labels[each] in ("obj", "ccomp") for each in family):
                continue
            cased = {of for of, x in zip(tree.heads, labels, strict=True) if x == "case"}
            nouns = [x for x in family if labels[x] in ("iobj", "obl") and x not in cased]
            for noun in [x for x in nouns if x >= position][:1]:
                labels[noun] = "obj"
    return labels


def _has_subject(tree: Tree) -> bool:
    root = tree.root
    arcs = zip(tree.heads, tree.labels, strict=True)
    return any(head == root and "subj" in label for head, label in arcs)


def _take_subject(tree: Tree, verb: int, children: list[list[int]]) -> None:
    """In *while she ate the dog barked*, the dog was taken for the object of *ate*."""
    for clause in children[verb]:
        if clause < verb and tree.labels[clause] == "advcl":
            for noun in children[clause][-1:]:
                if tree.labels[noun] == "obj":
                    tree.heads[noun], tree.labels[noun] = verb, "nsubj"


def _promote_participle(tree: Tree, noun: int, children: list[list[int]]) -> None:
    """*The dog barked* was taken for a caption, like *a dog tied to a post*."""
    verbs = [each for each in children[noun] if tree.labels[each] == "acl"]
    if not verbs or tree.fine_tags[verb := verbs[-1]] not in ("VBN", "VBD"):
        return
    labels = [tree.labels[each] for each in children[verb]]
    is_caption = tree.lemmas[0] != "the" and "obl" in labels and "obj" not in labels
    if not is_caption and "obl:agent" not in labels:
        tree.heads[verb], tree.labels[verb], tree.fine_tags[verb] = -1, "root", "VBD"
        tree.heads[noun], tree.labels[noun] = verb, "nsubj"


def reconcile(first: Tree, second: Tree) -> tuple[Tree, Tree]:
    """Give the words that two sentences share one analysis, if they differ by a word or a phrase.

    The tree that has a subject is trusted, or else the shorter. Their order makes no difference.
    """
    if (len(first.forms), first.forms) > (len(second.forms), second.forms):
        longer, shorter = first, second
    else:
        shorter, longer = first, second
    a, b = ([form.lower() for form in tree.forms] for tree in (shorter, longer))
    extra = len(b) - len(a)
    start = _common_length(a, b)
    end = _common_length(a[start:][::-1], b[start:][::-1])
    if extra == 0 and start + end == len(a) - 1:
        mended = _substituted(shorter, longer, start)
    elif extra > 0 and start + end == len(a):
        mended = _inserted(shorter, longer, start, extra)
    else:
        return first, second
    return mended if shorter is first else (mended[1], mended[0])


def _common_length(a: list[str], b: list[str]) -> int:
    return next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))


def _substituted(one: Tree, other: Tree, position: int) -> tuple[Tree, Tree]:
    is_open = one.tags[position] in _OPEN_CLASSES and other.tags[position] in _OPEN_CLASSES
    if not is_open or (one.heads == other.heads and one.labels == other.labels):
        return one, other
    trust = [(_has_subject(tree), tree.tags[position] == "NOUN") for tree in (one, other)]
    if trust[1] > trust[0]:
        return _with_word(other, one, position), other
    return one, _with_word(one, other, position)


def _with_word(trusted: Tree, other: Tree, position: int) -> Tree:
    """The trusted analysis, of the other's words."""
    lemmas, tags, fine_tags = list(trusted.lemmas), list(trusted.tags), list(trusted.fine_tags)
    if other.tags[position] == tags[position]:
        fine_tags[position] = other.fine_tags[position]
    lemmas[position] = lemmatise(other.forms[position], tags[position])
    return trusted._replace(forms=other.forms, lemmas=lemmas, fine_tags=fine_tags)


def _inserted(shorter: Tree, longer: Tree, start: int, size: int) -> tuple[Tree, Tree]:
    kept = [*range(start), *range(start + size, len(longer.forms))]
    place = {old: new for new, old in enumerate(kept)} | {-1: -1}
    is_modifier = longer.root in place and all(longer.heads[each] in place for each in kept)
    changes_voice = any(x.startswith(("aux", "cop")) for x in longer.labels[start : start + size])
    # In "two of the dogs", the preposition makes "dogs" depend on "two".
    changes_head = longer.labels[start] == "case" and longer.heads[start] in place
    if not is_modifier or changes_voice or changes_head:
        return shorter, longer
    heads = [place[longer.heads[each]] for each in kept]
    labels = [longer.labels[each] for each in kept]
    if heads == shorter.heads and labels == shorter.labels:
        return shorter, longer
    if _has_subject(longer) or not _has_subject(shorter):
        words = longer.lemmas, longer.tags, longer.fine_tags
        lemmas, tags, fine_tags = ([column[each] for each in kept] for column in words)
        return Tree(shorter.forms, lemmas, tags, fine_tags, heads, labels), longer
    moved = shorter._replace(heads=[kept[head] if head >= 0 else -1 for head in shorter.heads])
    columns: Iterable[Any] = zip(moved, longer, strict=True)
    added = slice(start, start + size)
    return shorter, Tree(*([*own[:start], *other[added], *own[start:]] for own, other in columns))
