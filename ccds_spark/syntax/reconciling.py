"""Make two near-identical sentences parse alike."""

from collections.abc import Iterable
from typing import Any

from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.repairs import has_subject, repair
from ccds_spark.syntax.trees import Tree

_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ")


def reconcile(first: Tree, second: Tree) -> tuple[Tree, Tree]:
    """Give the words that two sentences share one analysis, if they differ by a word or a phrase.

    The tree that has a subject is trusted, or else the shorter. Their order makes no difference.
    """
    if (len(first.forms), first.forms) > (len(second.forms), second.forms):
        longer, shorter = first, second
    else:
        shorter, longer = first, second
    if len(set(shorter.forms).difference(longer.forms)) > 2:  # One may differ only in its case.
        return first, second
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
    trust = [(has_subject(tree), tree.tags[position] == "NOUN") for tree in (one, other)]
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
    if has_subject(longer) or not has_subject(shorter):
        words = longer.lemmas, longer.tags, longer.fine_tags
        lemmas, tags, fine_tags = ([column[each] for each in kept] for column in words)
        return repair(Tree(shorter.forms, lemmas, tags, fine_tags, heads, labels)), longer
    moved = shorter._replace(heads=[kept[head] if head >= 0 else -1 for head in shorter.heads])
    columns: Iterable[Any] = zip(moved, longer, strict=True)
    added = slice(start, start + size)
    return shorter, Tree(*([*own[:start], *other[added], *own[start:]] for own, other in columns))
