"""The graph's algorithms, against searches of every path."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from ccds_spark.taxonomy.graph import Edge, acyclic, branch, implied, tree

GRAPHS = st.dictionaries(
    st.sampled_from(list(permutations("abcdef", 2))), st.sampled_from([0.25, 0.5, 0.75, 1.0])
).map(lambda scores: [Edge(*pair, score) for pair, score in scores.items()])


def best_path(edges, start, goal):
    """The largest product of scores, or 0 if there is no path."""
    if start == goal:
        return 1
    onward = [edge for edge in edges if edge.word != start]
    own = (edge for edge in edges if edge.word == start)
    return max((edge.score * best_path(onward, edge.hypernym, goal) for edge in own), default=0)


@given(GRAPHS)
def test_an_edge_goes_only_if_better_ones_lead_back(edges):
    kept = acyclic(edges)
    assert set(kept) <= set(edges) and acyclic(edges[::-1]) == kept
    for edge in edges:
        others = kept if edge in kept else [each for each in kept if each.score >= edge.score]
        assert bool(best_path(others, edge.hypernym, edge.word)) == (edge not in kept)


@given(GRAPHS.map(acyclic))
def test_an_edge_is_implied_if_a_path_joins_its_words_without_it(edges):
    expected = [best_path(set(edges) - {edge}, edge.word, edge.hypernym) > 0 for edge in edges]
    assert implied(edges) == expected


@given(GRAPHS.map(acyclic))
def test_a_branch_and_its_tree_have_the_words_with_a_good_path(edges):
    members = {word for word in "abcdef" if best_path(edges, word, "a") >= 0.3}
    found = branch(edges, "a", 0.3)
    assert found == [edge for edge in edges if {edge.word, edge.hypernym} <= members]
    assert sorted(line.lstrip("│├└─ ")[0] for line in tree(found, "a")) == sorted(members)
