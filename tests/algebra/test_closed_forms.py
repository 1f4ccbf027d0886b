"""The closed forms equal the general contraction."""

import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose

from ccds_spark.algebra import closed_forms as forms
from ccds_spark.algebra import cpm, frobenius, fvect
from ccds_spark.algebra.pregroup import ADJECTIVE, INTRANSITIVE, TRANSITIVE, n, reduce, s
from tests.algebra.strings import seeds

NOUN_VERB = reduce([n, INTRANSITIVE])
VERB_NOUN = reduce([s @ n.l, n])
ADJECTIVE_NOUN = reduce([ADJECTIVE, n], n)
SENTENCE = reduce([n, TRANSITIVE, n])


def check_transitive(verb, subject, object_, first, second):
    assert_allclose(forms.copy_subject(verb, subject, object_), first)
    assert_allclose(forms.copy_object(verb, subject, object_), second)
    assert_allclose(forms.copy_sum(verb, subject, object_), first + second)
    assert_allclose(forms.copy_product(verb, subject, object_), first * second)


@given(seeds)
def test_the_relational_verb(random):
    (v, subject, object_), nouns, counts = random.random((3, 4)), random.random((5, 4)), range(5)
    matrix = np.diag(v) @ sum(count * np.outer(nouns[count], nouns[count]) for count in counts)
    assert_allclose(forms.relational_matrix(v, nouns, np.array(counts)), matrix)

    verb = forms.relational(v, nouns, np.array(counts))
    assert_allclose(verb.on_object(object_), fvect.contract(VERB_NOUN, [matrix, object_]))
    assert_allclose(verb.on_object(object_), fvect.contract(ADJECTIVE_NOUN, [matrix, object_]))
    assert_allclose(verb.on_subject(subject), fvect.contract(NOUN_VERB, [subject, matrix.T]))
    assert not np.allclose(verb.on_subject(subject), subject @ matrix)  # Equation 12 as printed.
    cubes = frobenius.copy_subject_cube(matrix), frobenius.copy_object_cube(matrix.T)
    sentences = (fvect.contract(SENTENCE, [subject, cube, object_]) for cube in cubes)
    check_transitive(verb, subject, object_, *sentences)


@given(seeds)
def test_the_original_relational_verb(random):
    (subject, object_), (subjects, objects) = random.random((2, 4)), random.random((2, 5, 4))
    matrix = sum(map(np.outer, subjects, objects))
    cubes = frobenius.copy_subject_cube(matrix), frobenius.copy_object_cube(matrix)
    sentences = (fvect.contract(SENTENCE, [subject, cube, object_]) for cube in cubes)
    check_transitive(forms.original_relational(subjects, objects), subject, object_, *sentences)


@given(seeds)
def test_density_matrices(random):
    v, subject, object_ = (root @ root.T for root in random.normal(size=(3, 3, 3)))
    verb = forms.conjugation(v)
    assert_allclose(verb.on_subject(subject), cpm.contract(NOUN_VERB, [subject, cpm.double(v)]))
    assert_allclose(verb.on_object(object_), cpm.contract(VERB_NOUN, [cpm.double(v), object_]))

    def sentence(cube):
        return cpm.contract(SENTENCE, [subject, cpm.double(cube(v)), object_])

    cubes = frobenius.copy_subject_cube, frobenius.copy_object_cube
    check_transitive(verb, subject, object_, *map(sentence, cubes))
    merged = forms.merged_arguments(verb, subject, object_)
    assert_allclose(merged, sentence(frobenius.merged_arguments_cube))


def test_the_cubes_entry_by_entry():
    v, delta = np.arange(9.0).reshape(3, 3), np.eye(3)
    assert_allclose(frobenius.copy_subject_cube(v), np.einsum("is,ij->isj", delta, v))
    assert_allclose(frobenius.copy_object_cube(v), np.einsum("is,sj->isj", v, delta))
    assert_allclose(frobenius.merged_arguments_cube(v), np.einsum("ij,is->isj", delta, v))


def test_rescaling_keeps_the_direction_and_leaves_ordinary_sizes_alone():
    vector = np.array([1.0, 2.0])
    assert forms.hadamard(1e30 * vector, vector).tolist() == [1e30, 4e30]
    for scale in (1e-300, 1e300):
        product = forms.hadamard(scale * vector, scale * vector)
        assert_allclose(product / product[0], [1, 4])
