from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from ccds_spark.algebra import boolean, partial, skew
from ccds_spark.measures.inclusion import apinc, sapinc
from ccds_spark.measures.similarity import euclidean_distance

K = 4
bits = st.lists(st.integers(0, 1), min_size=K, max_size=K).map(np.array)
functions = st.lists(st.integers(-2, 3), min_size=K, max_size=K).map(np.array)
matrices = st.builds(skew.element, bits, functions, functions)

LATTICES = {
    "boolean": (bits, boolean.meet, boolean.join, np.array),
    "partial": (functions, partial.restriction, partial.override, np.array),
    "skew": (matrices, skew.meet, skew.join, skew.Triangular.dense),
}


@pytest.mark.parametrize("name", LATTICES)
@given(data=st.data())
def test_the_laws_of_a_strongly_distributive_skew_lattice(name, data):
    elements, meet, join, show = LATTICES[name]
    x, y, z = (data.draw(elements) for _ in range(3))
    laws = [
        (meet(meet(x, y), z), meet(x, meet(y, z))),
        (join(join(x, y), z), join(x, join(y, z))),
        (meet(x, x), x),
        (join(x, x), x),
        (join(x, meet(x, y)), x),
        (meet(x, join(x, y)), x),
        (join(meet(x, y), y), y),
        (meet(join(x, y), y), y),
        (meet(x, join(y, z)), join(meet(x, y), meet(x, z))),
        (meet(join(x, y), z), join(meet(x, z), meet(y, z))),
    ]
    for left, right in laws:
        assert_array_equal(show(left), show(right))


@given(bits, bits)
def test_boolean_vectors_commute_and_have_complements(x, y):
    assert_array_equal(boolean.meet(x, y), np.logical_and(y, x))
    assert_array_equal(boolean.join(x, y), np.logical_or(y, x))
    assert not boolean.meet(x, boolean.complement(x)).any()
    assert boolean.join(x, boolean.complement(x)).all()


def test_john_loves_and_sees_mary():
    s1, s2 = np.array([1, 0, 1, 0]), np.array([0, 1, 1, 0])
    assert boolean.meet(s1, s2).tolist() == [0, 0, 1, 0]
    assert boolean.join(s1, s2).tolist() == [1, 1, 1, 0]
    assert boolean.assertions(boolean.meet(s1, s2)) is None
    assert boolean.assertions(boolean.join(s1, s2)) == {1: True}


def test_colour_and_size():
    u, v = np.array([3, 2]), np.array([0, 1])
    assert partial.dense(u).tolist() == [[1, 0, 3], [0, 1, 2], [0, 0, 0]]
    assert [partial.restriction(u, v).tolist(), partial.override(u, v).tolist()] == [[0, 1], [3, 2]]
    assert [partial.restriction(v, u).tolist(), partial.override(v, u).tolist()] == [[0, 2], [3, 1]]


@given(functions, functions)
def test_partial_functions_equal_their_matrices(f, g):
    a, b = partial.dense(f), partial.dense(g)
    assert_array_equal(partial.dense(partial.restriction(f, g)), a @ b)
    assert_array_equal(partial.dense(partial.override(f, g)), a + b - a @ b)
    assert_array_equal(skew.nabla(a, b), partial.circle(a, b))


@given(matrices, matrices)
def test_skew_operations_equal_those_of_dense_matrices(x, y):
    a, b = x.dense(), y.dense()
    assert_array_equal(skew.meet(x, y).dense(), a @ b)
    assert_array_equal(skew.join(x, y).dense(), a + b + b @ a - a @ b @ a - b @ a @ b)
    assert_array_equal(skew.join(x, y).dense(), skew.nabla(a, b))


@given(matrices, functions, matrices)
def test_a_weighted_verb_multiplies_as_its_dense_matrix(x, weights, y):
    expected = x.dense() @ np.diag([0, *weights, 0]) @ y.dense()
    assert_array_equal((x @ skew.weighted_verb(weights) @ y).dense(), expected)


@given(st.lists(st.tuples(matrices, matrices), min_size=1, max_size=3))
def test_a_batch_equals_its_members(pairs):
    left, right = (skew.stack(side) for side in zip(*pairs, strict=True))
    for operation in (skew.meet, skew.join):
        for i, (x, y) in enumerate(pairs):
            assert_array_equal(operation(left, right)[i].dense(), operation(x, y).dense())


def test_a_phrase_keeps_the_first_a_and_the_last_b():
    john, mary = skew.noun(np.array([1.0, 2, 3])), skew.noun(np.array([4.0, 5, 6]))
    words = [skew.adjective(3, 7), john, skew.verb(np.array([1, 0, 1])), mary, skew.adverb(3, 8)]
    assert reduce(skew.meet, words[1:-1]).both().tolist() == [1, 0, 3, 4, 0, 6]
    assert reduce(skew.meet, words).both().tolist() == [7, 0, 7, 8, 0, 8]


def test_the_wine_and_the_glass():
    glass, wine = skew.noun(np.array([10.2, 11, 11])), skew.noun(np.array([8.7, 10.9, 10.9]))
    drank, filled = skew.verb(np.array([1, 1, 0])), skew.verb(np.array([0, 1, 1]))
    full_glass = skew.adjective(3) @ glass
    assert_allclose([glass.corner, wine.corner, full_glass.corner], [346.04, 313.31, 32.2])

    full = skew.meet(drank @ wine, filled @ glass).b
    empty = skew.meet(filled @ glass, drank @ wine).b
    assert [full.tolist(), empty.tolist()] == [[0, 11, 0], [0, 10.9, 0]]
    for measure in (apinc, sapinc):
        assert measure(full, full_glass.b) == measure(empty, full_glass.b)
    distances = euclidean_distance(np.array([full, empty]), full_glass.b)
    assert_allclose(distances, [15.00133, 15.00167], atol=5e-6, rtol=0)
