from operator import matmul

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from ccds_spark.algebra.sparse import product, strongest
from ccds_spark.algebra.svd import randomised_svd
from ccds_spark.measures.association import ppmi

RANDOM = np.random.default_rng(0)
COUNTS = np.float32(RANDOM.poisson(0.8, (30, 20)))


@pytest.mark.parametrize("smoothing", [1, 0.75])
def test_ppmi_against_its_definition(smoothing):
    contexts = COUNTS.sum(axis=0) ** smoothing
    ratio = COUNTS / COUNTS.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    assert_allclose(ppmi(csr_array(COUNTS), smoothing).toarray(), np.log(ratio.clip(1)), atol=1e-6)


def test_the_strongest_entries_with_ties_to_the_earlier_column():
    for row, kept in zip(COUNTS, strongest(csr_array(COUNTS), 4).toarray(), strict=True):
        best = sorted(range(len(row)), key=lambda column: -row[column])[:4]
        assert kept.tolist() == [value * (column in best) for column, value in enumerate(row)]


@pytest.mark.parametrize("order", "CF")
def test_the_sparse_product_against_the_dense_one(order):
    counts = COUNTS * np.tri(*COUNTS.shape, -1, np.float32)  # Rows of many lengths, from 0.
    dense = np.asarray(RANDOM.standard_normal((20, 7)), order=order)
    assert_allclose(product(csr_array(counts), dense), counts @ dense, atol=1e-5)
    assert_allclose(product(csr_array(counts.T), counts), counts.T @ counts)


@pytest.mark.parametrize("times", [matmul, product])
def test_the_svd_against_lapack_and_past_the_matrixs_rank(times):
    matrix = COUNTS[:, :6] @ COUNTS[:6]
    values, vectors = randomised_svd(csr_array(matrix), 8, times)
    assert_allclose(values, np.linalg.svdvals(matrix)[:8], rtol=1e-3, atol=1e-3)
    assert_allclose(matrix @ vectors @ vectors.T, matrix, atol=1e-2)
    assert not randomised_svd(csr_array((0, 5), dtype=np.float32), 3, times)[1].any()
