from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial import distance

from ccds_spark.errors import Unscorable
from ccds_spark.measures.inclusion import all_five, apinc, bapinc, inclusion, sapinc, sbapinc
from ccds_spark.measures.similarity import cosine, euclidean_distance, lin

# Few values and many dimensions, so that ties are everywhere.
vectors = st.lists(st.integers(0, 3), min_size=20, max_size=20).filter(any)


def ranked(u):
    return sorted(range(len(u)), key=lambda f: (-u[f], f))


def slow_apinc(u, v):
    ours, theirs = ([f for f in ranked(x) if x[f]] for x in (u, v))
    total = 0
    for r, f in enumerate(ours, 1):
        if f in theirs:
            precision = Fraction(len(set(ours[:r]) & set(theirs)), r)
            total += precision * (1 - Fraction(theirs.index(f) + 1, len(theirs) + 1))
    return float(total / len(ours))


def slow_sapinc(u, v):
    hits = [u[f] <= v[f] for f in ranked(u)]
    return sum(hit * sum(hits[:r]) / r for r, hit in enumerate(hits, 1)) / len(u)


def slow_lin(u, v):
    return sum(x + y for x, y in zip(u, v, strict=True) if x and y) / sum(u + v)


def test_the_worked_example():
    u, v = np.array([4, 0, 2, 1, 0]), np.array([3, 5, 6, 0, 1])
    assert lin(u, v) == pytest.approx(15 / 22)
    assert [apinc(u, v), apinc(v, u)] == pytest.approx([2 / 5, 1 / 4])
    assert [sapinc(u, v), sapinc(v, u)] == pytest.approx([8 / 25, 11 / 75])
    assert [bapinc(u, v), sbapinc(u, v)] == pytest.approx([0.522233, 0.467099], abs=5e-7)
    assert [inclusion(u, v), inclusion(u, u + v)] == [0, 1]


@given(st.lists(st.tuples(vectors, vectors), min_size=1, max_size=3))
def test_a_batch_agrees_with_the_definitions(pairs):
    def each(function):
        return np.array([function(*pair) for pair in pairs])

    u, v = np.array(pairs, np.float32).swapaxes(0, 1)
    expected = {
        inclusion: each(lambda x, y: set(np.flatnonzero(x)) <= set(np.flatnonzero(y))),
        apinc: each(slow_apinc),
        sapinc: each(slow_sapinc),
        bapinc: np.sqrt(each(slow_lin) * each(slow_apinc)),
        sbapinc: np.sqrt(each(slow_lin) * each(slow_sapinc)),
    }
    for measure, values in expected.items():
        assert_allclose(measure(u, v), values)
        assert_allclose(all_five(u, v)[measure.__name__], values)
    cosines = 1 - each(distance.cosine)
    assert_allclose(bapinc(u, v, cosine), np.sqrt(cosines * expected[apinc]))
    assert_allclose(sbapinc(u, v, cosine), np.sqrt(cosines * expected[sapinc]))
    assert_allclose(euclidean_distance(u, v), each(distance.euclidean))


def test_huge_entries_do_not_overflow():
    u, v = np.array([3e200, 0]), np.array([3e200, 4e200])
    assert [cosine(u, v), euclidean_distance(u, v)] == pytest.approx([0.6, 4e200])


@pytest.mark.parametrize("measure", [inclusion, apinc, bapinc, sapinc, sbapinc, lin, cosine])
def test_a_zero_vector_has_no_score(measure):
    with pytest.raises(Unscorable, match="zero"):
        measure(np.zeros(3), np.ones(3))


@pytest.mark.parametrize("values", [[0, 1, 2.5], [0, 1, np.nextafter(1, 2)], [-1, -0.0, 0, 1]])
@pytest.mark.parametrize("pairs", [2, 300])  # Only a large batch is compiled.
def test_ranks_are_exact_for_any_floats(values, pairs):
    u, v = np.random.default_rng(0).choice(values, (2, pairs, 32))
    lists = list(zip(u.tolist(), v.tolist(), strict=True))
    assert_allclose(sapinc(u, v), [slow_sapinc(*pair) for pair in lists])
    if min(values) >= 0:
        assert_allclose(apinc(u, v), [slow_apinc(*pair) for pair in lists])
        assert_allclose(lin(u, v), [slow_lin(*pair) for pair in lists])
