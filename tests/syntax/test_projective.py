from itertools import product

import numpy as np
import pytest

from ccds_spark.syntax.projective import best_heads, is_projective_tree
from ccds_spark.syntax.universal import projectivise


def ancestors(heads, position):
    chain = [position]
    for _ in heads:
        chain.append(heads[chain[-1]])
    return chain


def is_tree(heads):
    roots = [i for i, head in enumerate(heads) if head == i]
    return len(roots) == 1 and all(roots[0] in ancestors(heads, i) for i in range(len(heads)))


def is_projective(heads):
    """Every token under an arc descends from the arc's head."""
    return is_tree(heads) and all(
        head in ancestors(heads, between)
        for child, head in enumerate(heads)
        for between in range(min(child, head), max(child, head))
    )


@pytest.mark.parametrize("length", range(1, 6))
def test_the_best_tree_is_found_as_by_brute_force(length):
    every = np.array(list(product(range(length), repeat=length)))
    allowed = list(map(is_projective, every.tolist()))
    assert is_projective_tree(every).tolist() == allowed

    scores = np.random.default_rng(length).normal(size=(100, length, length))
    totals = scores[:, np.arange(length), every[allowed]].sum(axis=2)
    assert best_heads(scores).tolist() == every[allowed][totals.argmax(axis=1)].tolist()


def test_tied_scores_still_give_a_tree():
    scores = np.random.default_rng(0).integers(2, size=(30, 17, 17)).astype(np.float32)
    assert all(map(is_projective, best_heads(scores).tolist()))


def test_any_tree_is_made_projective_by_raising_arcs():
    for heads in filter(is_tree, product(range(5), repeat=5)):
        raised = projectivise([-1 if head == i else head for i, head in enumerate(heads)])
        raised = tuple(i if head < 0 else head for i, head in enumerate(raised))
        assert is_projective(raised)
        assert all(head in ancestors(heads, i) for i, head in enumerate(raised))
        assert (raised == heads) == is_projective(heads)
