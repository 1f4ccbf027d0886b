"""Scored is-a edges as a graph: its cycles, the edges that follow from others, and its branches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

_DETOUR = 0.7
"""A tree puts a word under a narrower hypernym if that path has this share of the best's score."""


class Edge(NamedTuple):
    word: str
    hypernym: str
    score: float


def acyclic(edges: Sequence[Edge]) -> list[Edge]:
    """Take the edges from the best down, less each that would close a cycle.

    >>> acyclic([Edge("animal", "dog", 0.4), Edge("dog", "animal", 0.9)])
    [Edge(word='dog', hypernym='animal', score=0.9)]
    """
    component = _components(edges)
    above: dict[str, list[str]] = defaultdict(list)
    kept = []
    for edge in sorted(edges, key=lambda edge: (-edge.score, edge)):
        # Cycles lie within strongly connected components, and few edges do.
        if component[edge.word] == component[edge.hypernym]:
            if _reaches(above, edge.hypernym, edge.word):
                continue
            above[edge.word].append(edge.hypernym)
        kept.append(edge)
    return kept


def implied(edges: Sequence[Edge]) -> list[bool]:
    """For each edge of an acyclic graph, whether a path of other edges joins its two words.

    >>> implied([Edge("pug", "dog", 1), Edge("dog", "animal", 1), Edge("pug", "animal", 1)])
    [False, False, True]
    """
    # A set of hypernyms is an integer, with a bit for each.
    bits = {word: 1 << n for n, word in enumerate({edge.hypernym for edge in edges})}
    ancestors: dict[str, int] = {}
    found: set[Edge] = set()
    for word, own in _downwards(edges):
        distant = 0
        for edge in own:
            distant |= ancestors[edge.hypernym]
        found.update(edge for edge in own if distant & bits[edge.hypernym])
        if word in bits:
            ancestors[word] = distant | sum(bits[edge.hypernym] for edge in own)
    return [edge in found for edge in edges]


def branch(edges: Sequence[Edge], root: str, min_score: float) -> list[Edge]:
    """The edges among a root and the words under it.

    A word is under it if the scores on some path multiply to `min_score`. With no such limit, the
    doubtful edges would in the end bring in almost every word.
    """
    members = _path_scores(edges, root, min_score)
    return [edge for edge in edges if edge.word in members and edge.hypernym in members]


def tree(edges: Sequence[Edge], root: str) -> Iterator[str]:
    """The lines of a branch, with each word once, and the largest groups first.

    >>> edges = [Edge("pug", "dog", 0.9), Edge("dog", "animal", 1), Edge("pug", "animal", 1)]
    >>> print(*tree([*edges, Edge("eel", "animal", 0.5)], "animal"), sep="\\n")
    animal
    ├─ dog 1.00
    │  └─ pug 0.90
    └─ eel 0.50
    """
    paths, depths = _path_scores(edges, root, 0), {root: 0}
    children: dict[str, list[Edge]] = defaultdict(list)
    for word, own in _downwards(edges):
        if word != root:
            good = (e for e in own if e.score * paths[e.hypernym] >= _DETOUR * paths[word])
            chosen = max(good, key=lambda edge: (depths[edge.hypernym], edge.score))
            children[chosen.hypernym].append(chosen)
            depths[word] = depths[chosen.hypernym] + 1

    def lines(word: str, margin: str) -> Iterator[str]:
        below = sorted(children[word], key=lambda edge: (-len(children[edge.word]), -edge.score))
        for edge in below:
            fork, stem = ("└─ ", "   ") if edge is below[-1] else ("├─ ", "│  ")
            yield f"{margin}{fork}{edge.word.removesuffix('/NOUN')} {edge.score:.2f}"
            yield from lines(edge.word, margin + stem)

    yield root.removesuffix("/NOUN")
    yield from lines(root, "")


def _path_scores(edges: Sequence[Edge], root: str, least: float) -> dict[str, float]:
    """The score of each word's best path to the root, if it has one that is good enough."""
    found = {root: 1.0}
    for word, own in _downwards(edges):
        paths = [edge.score * found[edge.hypernym] for edge in own if edge.hypernym in found]
        if paths and max(paths) >= least:
            found[word] = max(paths)
    return found


def _downwards(edges: Iterable[Edge]) -> Iterator[tuple[str, list[Edge]]]:
    """Each word with its edges, after all its hypernyms."""
    of: dict[str, list[Edge]] = defaultdict(list)
    for edge in edges:
        of[edge.word].append(edge)
    above = {word: [edge.hypernym for edge in own] for word, own in of.items()}
    return ((word, of[word]) for word in TopologicalSorter(above).static_order())


def _components(edges: Sequence[Edge]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    ends = [numbers.setdefault(word, len(numbers)) for edge in edges for word in edge[:2]]
    if not ends:
        return {}
    links = coo_array((np.ones(len(edges)), (ends[::2], ends[1::2])), shape=(len(numbers),) * 2)
    _, labels = connected_components(links, connection="strong")
    return dict(zip(numbers, labels.tolist(), strict=True))


def _reaches(above: dict[str, list[str]], start: str, goal: str) -> bool:
    seen, stack = {start}, [start]
    while stack and goal not in seen:
        new = set(above[stack.pop()]) - seen
        seen |= new
        stack += new
    return goal in seen
