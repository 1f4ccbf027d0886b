"""An order of work that keeps a phrase's pairs together, so that few meanings are held at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest

from ccds_spark.composition.derivations import Derivation, Text, TextPair
from ccds_spark.syntax.phrases.tree import Clause


def by_verb(phrase: Text) -> tuple[str, ...]:
    """A sort key that brings together the phrases whose costliest word is the same."""
    if isinstance(phrase, Derivation):
        return (phrase.word, *phrase.words)
    return (phrase.verb, *phrase.words) if isinstance(phrase, Clause) else phrase.words


def verbs_apart(phrases: list[Text]) -> list[Text]:
    """Each verb's first phrase, then each one's second, so that two threads seldom derive one verb.

    The phrases are in the order of `by_verb`.
    """
    groups = (list(group) for _, group in groupby(phrases, lambda each: by_verb(each)[:1]))
    return [phrase for turn in zip_longest(*groups) for phrase in turn if phrase is not None]


def blocks(
    pairs: dict[int, TextPair], order: Iterable[int], max_phrases: int, max_pairs: int
) -> Iterator[list[int]]:
    """The rows of the pairs in some order, in blocks with a bounded number of distinct phrases."""
    block: list[int] = []
    phrases: set[Text] = set()
    for row in order:
        new = set(pairs[row]) - phrases
        if block and (len(phrases) + len(new) > max_phrases or len(block) == max_pairs):
            yield block
            block, phrases = [], set()
        block.append(row)
        phrases.update(pairs[row])
    if block:
        yield block


def walk(pairs: dict[int, TextPair]) -> Iterator[int]:
    """Every pair once, depth first through the graph in which a pair links two phrases."""
    links: defaultdict[Text, list[int]] = defaultdict(list)
    for row, pair in sorted(pairs.items()):
        for phrase in pair:
            links[phrase].append(row)
    done = dict.fromkeys(pairs, False)
    stack = sorted(links, key=by_verb, reverse=True)
    while stack:
        for row in links.pop(stack.pop(), ()):
            if not done[row]:
                done[row] = True
                yield row
                stack.extend(pairs[row])
