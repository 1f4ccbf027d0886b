import numpy as np
import pytest
from discopy import rigid
from discopy import tensor as discopy_tensor
from discopy.grammar import pregroup as discopy_grammar
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ccds_spark.algebra import cpm, frobenius, fvect
from ccds_spark.algebra import pregroup as pg
from ccds_spark.algebra.pregroup import Reduction, n, reduce, s
from ccds_spark.errors import CcdsError
from tests.algebra.strings import DIMENSIONS, seeds, sentences, shape


def discopy_contraction(types, cups, tensors, dimensions):
    """Build the diagram a word at a time. DisCoPy refuses a cup between the wrong types."""
    diagram, boxes, open_wires, wire = discopy_grammar.Id(), {}, [], 0
    partner = {right: left for left, right in cups}
    for number, (type_, array) in enumerate(zip(types, tensors, strict=True)):
        cod = discopy_grammar.Ty(*(rigid.Ob(name, z) for name, z in type_.wires))
        word = discopy_grammar.Word(str(number), cod)
        boxes[word] = array
        diagram = diagram @ word
        for _ in type_.wires:
            if wire in partner:
                at, now = open_wires.index(partner[wire]), diagram.cod
                cup = discopy_grammar.Cup(now[at : at + 1], now[at + 1 : at + 2])
                diagram = diagram >> now[:at] @ cup @ now[at + 2 :]
                open_wires.pop(at)
            else:
                open_wires.append(wire)
            wire += 1
    objects = {discopy_grammar.Ty(name): size for name, size in dimensions.items()}
    return discopy_tensor.Functor(objects, boxes, dom=discopy_grammar.Category(), dtype=float)(
        diagram
    ).array


@settings(max_examples=25)
@given(sentences, seeds)
def test_discopy_agrees_on_vectors(types, random):
    tensors = [random.normal(size=shape(each)) for each in types]
    reduction = reduce(types)
    expected = discopy_contraction(types, reduction.cups, tensors, DIMENSIONS)
    assert_allclose(fvect.contract(reduction, tensors), expected, atol=1e-9)


@settings(max_examples=15)
@given(sentences, seeds)
def test_discopy_agrees_on_mixed_states(types, random):
    mixtures = [random.normal(size=(2, *shape(each))) for each in types]
    reduction = reduce(types)
    doubled = [sum(np.kron(t, t) for t in mixture) for mixture in mixtures]
    squares = {name: size**2 for name, size in DIMENSIONS.items()}
    expected = discopy_contraction(types, reduction.cups, doubled, squares)
    states = [sum(map(cpm.double, mixture)) for mixture in mixtures]
    assert_allclose(cpm.contract(reduction, states).ravel(), expected, rtol=1e-8)


@pytest.mark.parametrize(("category", "axes"), [(fvect, 1), (cpm, 2)])
@given(dimension=st.integers(1, 4), random=seeds)
def test_yanking(category, axes, dimension, random):
    state, cap = random.normal(size=(dimension,) * axes), category.cap(dimension)
    for wire, bent in [(n, n @ n.l), (n.r, n.r @ n)]:
        snake = Reduction((bent, wire), ((1, 2),))
        assert reduce(snake.types, wire) == snake
        assert_allclose(category.contract(snake, [cap, state]), state)
    for wire, bent in [(n, n.r @ n), (n.l, n @ n.l)]:
        snake = Reduction((wire, bent), ((0, 1),))
        assert reduce(snake.types, wire) == snake
        assert_allclose(category.contract(snake, [state, cap]), state)


@given(seeds)
def test_the_doubled_contraction_is_a_partial_trace(random):
    def positive(size):
        root = random.normal(size=(size, size))
        return root @ root.T

    subject, verb, object_ = positive(2), positive(12), positive(2)
    product = verb @ np.kron(np.kron(subject, np.eye(3)), object_)  # Equation 24.
    expected = np.einsum("isjitj->st", product.reshape(2, 3, 2, 2, 3, 2))
    states = [subject, verb.reshape(2, 3, 2, 2, 3, 2), object_]
    assert_allclose(cpm.contract(reduce([n, pg.TRANSITIVE, n]), states), expected, atol=1e-9)


def test_a_long_string_needs_no_more_than_its_open_wires():
    swap = np.array([[0.0, 1.0], [1.0, 0.0]])
    reduction = reduce([pg.ADJECTIVE] * 41 + [n], n)
    assert fvect.contract(reduction, [swap] * 41 + [np.array([1.0, 2.0])]).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("tensors", "message"),
    [
        ([np.ones(2)], "expected 2 tensors, got 1"),
        ([np.ones(2), np.ones(2)], "word 2, of type nʳ·s: expected 2 axes, got 1"),
        ([np.ones(2), np.ones((1, 3))], "expected dimension 2 for nʳ, got 1"),
    ],
)
def test_tensors_must_fit_their_types(tensors, message):
    with pytest.raises(CcdsError, match=message):
        fvect.contract(reduce([n, pg.INTRANSITIVE]), tensors)


@given(seeds)
def test_the_frobenius_laws(random):
    copy, merge = frobenius.copy, frobenius.merge
    vector, matrix = random.normal(size=3), random.normal(size=(3, 3))
    assert_allclose(merge(copy(vector)), vector)
    assert_allclose(copy(copy(vector), 0), copy(copy(vector), 1))
    assert_allclose(merge(copy(matrix, 0), 1), copy(merge(matrix)))
    assert_allclose(merge(copy(matrix, 1), 0), copy(merge(matrix)))


@given(seeds)
def test_relative_pronouns_merge_the_head_with_its_clause(random):
    (dogs, cats), chase = random.normal(size=(2, 2)), random.normal(size=(2, 3, 2))
    subject = reduce([n, pg.SUBJECT_PRONOUN, pg.TRANSITIVE, n], n)
    found = fvect.contract(subject, [dogs, frobenius.subject_pronoun(2, 3), chase, cats])
    assert_allclose(found, dogs * (chase.sum(axis=1) @ cats))
    object_ = reduce([n, pg.OBJECT_PRONOUN, n, pg.TRANSITIVE], n)
    found = fvect.contract(object_, [cats, frobenius.object_pronoun(2, 3), dogs, chase])
    assert_allclose(found, cats * (dogs @ chase.sum(axis=1)))


@pytest.mark.parametrize("conjunct", [n, s, pg.INTRANSITIVE])
def test_coordination_is_the_element_wise_product(conjunct):
    left, right = np.random.default_rng(0).normal(size=(2, *shape(conjunct)))
    reduction = reduce([conjunct, pg.coordinator(conjunct), conjunct], conjunct)
    both = frobenius.coordinator(shape(conjunct))
    assert_allclose(fvect.contract(reduction, [left, both, right]), left * right)
    mixed = [cpm.double(left) + cpm.double(right), cpm.double(both), cpm.double(right)]
    assert_allclose(cpm.contract(reduction, mixed), mixed[0] * mixed[2])
