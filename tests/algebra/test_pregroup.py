import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccds_spark.algebra import pregroup as pg
from ccds_spark.algebra.pregroup import Type, Ungrammatical, Wire, n, reduce, s

wires = st.builds(Wire, st.sampled_from("ns"), st.integers(-1, 1))
types = st.lists(wires, max_size=4).map(lambda each: Type(tuple(each)))


def reachable(string):
    """Everything that cancelling neighbours can leave, by brute force."""
    found = {string}
    for i in range(len(string) - 1):
        (left, z), (right, w) = string[i : i + 2]
        if left == right and w == z + 1:
            found |= reachable(string[:i] + string[i + 2 :])
    return found


@given(types, types)
def test_adjoints_cancel_and_reverse_products(p, q):
    reduce([p, p.r], Type())
    reduce([p.l, p], Type())
    assert p.l.r == p == p.r.l
    assert (p @ q).r == q.r @ p.r


@given(st.lists(types, max_size=4))
def test_reduction_finds_all_that_brute_force_finds_and_no_more(words):
    string = tuple(wire for word in words for wire in word.wires)
    possible = reachable(string)
    for target in possible:
        cups = reduce(words, Type(target)).cups
        used = [wire for cup in cups for wire in cup]
        assert tuple(wire for i, wire in enumerate(string) if i not in used) == target
        assert all(string[i].cancels(string[j]) for i, j in cups)
        assert not any(a < c < b < d for a, b in cups for c, d in cups)
    if s.wires not in possible:
        with pytest.raises(Ungrammatical) as error:
            reduce(words)
        shortest = [rest for rest in possible if len(rest) == min(map(len, possible))]
        assert any(f": {Type(rest)} is left over" in str(error.value) for rest in shortest)


def test_a_greedy_choice_would_fail():
    assert reduce([n.l, n, n.r], n.l).cups == ((1, 2),)
    assert reduce([n.l, n, n.r], n.r).cups == ((0, 1),)


@pytest.mark.parametrize(
    ("words", "left_over"),
    [([n, n, pg.INTRANSITIVE], "n·s"), ([pg.ADJECTIVE, n], "n"), ([], "1")],
)
def test_an_ungrammatical_string_shows_what_is_left(words, left_over):
    with pytest.raises(Ungrammatical, match=f"does not reduce to s: {left_over} is left over"):
        reduce(words)
