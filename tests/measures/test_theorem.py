"""Theorem 1: entailment between words extends to strings of one grammatical structure."""

from math import prod

import numpy as np
import pytest
from hypothesis import given

from ccds_spark.algebra import closed_forms as forms
from ccds_spark.algebra import cpm, fvect
from ccds_spark.algebra.density import Density
from ccds_spark.algebra.pregroup import INTRANSITIVE, n, reduce
from ccds_spark.measures.entropy import kl_divergence, representativeness
from ccds_spark.measures.quantum import relative_entropy
from tests.algebra.strings import seeds, sentences, shape


def r_kl(u, v):
    return representativeness(kl_divergence(u.ravel(), v.ravel()))


def r_n(rho, sigma):
    return representativeness(relative_entropy(*(Density(cpm.as_matrix(x)) for x in (rho, sigma))))


def entailing_states(random, dimensions):
    """Positive operators v ⊢ w. Low ranks keep the conclusion from being trivial."""
    root = random.normal(size=(prod(dimensions), 1 + (random.random() < 0.2)))
    part = root @ random.normal(size=(root.shape[1], 1))
    return [(x @ x.T).reshape(dimensions * 2) for x in (part, root)]


@given(sentences, seeds)
def test_on_vectors(types, random):
    general = [random.random(shape(t)) * (random.random(shape(t)) < 0.4) for t in types]
    specific = [random.random(w.shape) * (w > 0) * (random.random(w.shape) < 0.7) for w in general]
    for v, w in zip(specific, general, strict=True):
        v.flat[0] = w.flat[0] = 1  # So that no meaning is zero.
        assert r_kl(v, w) > 0
    assert r_kl(*(fvect.contract(reduce(types), words) for words in (specific, general))) > 0


@given(sentences, seeds)
def test_on_density_matrices(types, random):
    words = [entailing_states(random, shape(each)) for each in types]
    assert all(r_n(v, w) > 0 for v, w in words)
    strings = (cpm.contract(reduce(types), side) for side in zip(*words, strict=True))
    # A long contraction of signed entries loses some digits.
    assert relative_entropy(*(Density(x, precision=1e-10) for x in strings)) < np.inf


@given(seeds)
def test_on_the_closed_forms_with_the_verb_fixed(random):
    root = random.normal(size=(6, 4))
    verb = forms.conjugation(root @ root.T)
    subjects, objects = entailing_states(random, (6,)), entailing_states(random, (6,))
    phrases = [[verb.on_subject(subject) for subject in subjects]]
    for form in (forms.copy_subject, forms.copy_object, forms.copy_sum, forms.merged_arguments):
        phrases.append([form(verb, *nouns) for nouns in zip(subjects, objects, strict=True)])
    for phrase in phrases:
        assert relative_entropy(*(Density(x, precision=1e-10) for x in phrase)) < np.inf


def test_entailment_between_square_verb_matrices_is_not_enough():
    noun, v, w = np.diag([1.0, 0.0]), np.eye(2), np.array([[2.0, 1.0], [1.0, 2.0]])
    assert r_n(v, w) == pytest.approx(0.874, abs=5e-4)
    assert r_n(forms.conjugation(v).on_object(noun), forms.conjugation(w).on_object(noun)) == 0
    assert r_n(cpm.double(v), cpm.double(w)) == 0  # The full tensors do not entail.


def test_negative_entries_can_cancel_the_support():
    noun, v, w = np.ones(2), np.ones((2, 2)), np.array([[1.0, 1.0], [1.0, -1.0]])
    assert r_kl(v, np.abs(w)) > 0
    assert r_kl(*(fvect.contract(reduce([n, INTRANSITIVE]), [noun, x]) for x in (v, w))) == 0
