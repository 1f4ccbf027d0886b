"""Mend the parses that cannot be right."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from ccds_spark.syntax.trees import Tree

_PRONOUN = re.compile(r".{1,5}|.*(self|selves|one|body|thing|ever|other|theirs)", re.IGNORECASE)
_FINITE = ("VBD", "VBZ", "VBP")


def repair(tree: Tree) -> Tree:
    """Give each finite verb one subject, and put right some tags, heads and labels.

    >>> tree = Tree(["The", "dogs", "barked"], ["the", "dog", "bark"], ["DET", "NOUN", "VERB"],
    ...             ["DT", "NNS", "VBN"], [1, -1, 1], ["det", "root", "acl"])
    >>> print(repair(tree))
    (nsubj (det The) dogs) barked
    """
    columns: Iterable[Any] = tree
    tree = Tree(*[column[:] for column in columns])
    if "PRON" in tree.tags:
        _mend_pronouns(tree)
    if tree.labels.count("nsubj") > 1:
        _mend_second_subjects(tree)
    if "not" in tree.lemmas and "amod" in tree.labels:
        _mend_negated_participles(tree)
    _mend_objects(tree)
    if not has_subject(tree):
        root, children = tree.root, tree.children()
        if tree.fine_tags[root] in _FINITE:
            _take_subject(tree, root, children)
        elif tree.tags[root] in ("NOUN", "PROPN"):
            _promote_participle(tree, root, children)
    return tree


def _mend_pronouns(tree: Tree) -> None:
    """A rare word is no pronoun, and *which* is said of the noun just before it."""
    for word in [x for x, tag in enumerate(tree.tags) if tag == "PRON"]:
        clause = tree.heads[word]
        if not _PRONOUN.fullmatch(tree.forms[word]):
            tree.tags[word], tree.fine_tags[word] = "NOUN", "NN"
        elif tree.forms[word] == "which" and tree.labels[clause] == "acl:relcl" and word:
            is_adjacent = tree.tags[word - 1] == "NOUN" and tree.heads[word - 1] < word - 1
            if is_adjacent and tree.labels[word - 1] == "nmod" and "of" not in tree.lemmas:
                tree.heads[clause] = word - 1


def _mend_second_subjects(tree: Tree) -> None:
    """As in *the firm Gannett grew*, and *the man who believed the bankers left*."""
    heads, labels = tree.heads, tree.labels
    subjects = sorted((heads[x], x) for x, label in enumerate(labels) if label == "nsubj")
    for (verb, first), (same, second) in pairwise(subjects):
        if verb != same:
            continue
        clauses = [x for x in range(first, second) if (heads[x], labels[x]) == (first, "acl:relcl")]
        between = tree.forms[first + 1 : second]
        is_set_off = not clauses and between[:1] == [","] and between[1:2] in (["a"], ["an"])
        if "case" in (labels[x] for x in range(first + 1, second) if heads[x] == second):
            labels[second] = "obl"
        elif is_set_off or {*tree.tags[first + 1 : second + 1]} == {"PROPN"}:
            heads[second], labels[second] = first, "appos"
        elif clauses and "," not in between:
            heads[second], labels[second] = clauses[-1], "obj"


def _mend_negated_participles(tree: Tree) -> None:
    """In *walks, not carrying bags*, the participle is no adjective."""
    heads, labels = tree.heads, tree.labels
    for word, noun in enumerate(heads):
        is_negated = word > 0 and tree.lemmas[word - 1] == "not" and heads[word - 1] == word
        is_adjective = (labels[word], tree.fine_tags[word]) == ("amod", "VBG")
        if is_negated and is_adjective and labels[noun] == "obj" and noun not in heads[:word]:
            heads[word], labels[word], heads[noun] = heads[noun], "advcl", word


def _mend_objects(tree: Tree) -> None:
    """An object has no preposition, an indirect one does not stand alone, and an agent needs a
    passive: *rose by five percent* has none.
    """
    labels = tree.labels
    for position, label in enumerate(labels):
        head = tree.heads[position]
        if label == "case" and labels[head] == "obj" and position < head:
            labels[head] = "obl"
        elif label == "obl:agent" and tree.fine_tags[head] in (*_FINITE, "VBG"):
            own = {labels[each] for each, of in enumerate(tree.heads) if of == head}
            if "nsubj" in own and "aux:pass" not in own:
                labels[position] = "obl"
        elif label == "compound:prt" or label == "iobj":
            family = [each for each, of in enumerate(tree.heads) if of == head]
            if any(labels[each] in ("obj", "ccomp") for each in family):
                continue
            cased = {of for of, x in zip(tree.heads, labels, strict=True) if x == "case"}
            nouns = [x for x in family if labels[x] in ("iobj", "obl") and x not in cased]
            for noun in [x for x in nouns if x >= position][:1]:
                labels[noun] = "obj"


def has_subject(tree: Tree) -> bool:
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
