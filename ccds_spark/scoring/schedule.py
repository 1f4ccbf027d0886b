"""An order of work that keeps a phrase's pairs together, so that few meanings are held at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ccds_spark.syntax.phrases.tree import Clause, Phrase, PhrasePair


def by_verb(phrase: Phrase) -> tuple[str, ...]:
    """A sort key that brings together the phrases whose costliest word is the same."""
    return (phrase.verb, *phrase.words) if isinstance(phrase, Clause) else phrase.words


def blocks(pairs: Sequence[PhrasePair], max_phrases: int, max_pairs: int) -> Iterator[list[int]]:
    """The indices of the pairs, in blocks with a bounded number of distinct phrases."""
    block: list[int] = []
    phrases: set[Phrase] = set()
    for index in _walk(pairs):
        new = set(pairs[index]) - phrases
        if block and (len(phrases) + len(new) > max_phrases or len(block) == max_pairs):
            yield block
            block, phrases = [], set()
        block.append(index)
        phrases.update(pairs[index])
    if block:
        yield block


def _walk(pairs: Sequence[PhrasePair]) -> Iterator[int]:
    """Every pair once, depth first through the graph in which a pair links two phrases."""
    links: defaultdict[Phrase, list[int]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        for phrase in pair:
            links[phrase].append(index)
    done = [False] * len(pairs)
    stack = sorted(links, key=by_verb, reverse=True)
    while stack:
        for index in links.pop(stack.pop(), ()):
            if not done[index]:
                done[index] = True
                yield index
                stack.extend(pairs[index])
