"""Entropy measures on density matrices, in nats.

As vectors *cat* entails *goldfish*. As density matrices neither entails the other, because
*goldfish* only ever meets *pet* and *fish* together:

>>> goldfish = Density(np.array([[1, 0, 0], [0, 1, 1], [0, 1, 1]]))
>>> cat = Density(np.diag([0, 1, 1]))
>>> relative_entropy(cat, goldfish), relative_entropy(goldfish, cat)
(inf, inf)
"""

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.density import Density
from ccds_spark.measures.entropy import ALPHA, shannon_entropy

ROUNDING = 1e-12
"""A divergence is the difference of two sums. Below this it is their rounding error."""


def von_neumann_entropy(rho: Density, smoothing: float = 0.0) -> float:
    """−Tr ρ ln ρ."""
    return float(shannon_entropy(rho.spectrum(smoothing)))


def relative_entropy(rho: Density, sigma: Density, smoothing: float = 0.0) -> float:
    """Tr ρ (ln ρ − ln σ). Unsmoothed, it is infinite when ρ's support is not inside σ's.

    Smoothing mixes both with a share of I/d. Each matrix keeps its logarithm, so after the first
    pair that it is in, a pair costs one inner product.
    """
    if smoothing == 0 and not sigma.supports(rho):
        return np.inf
    log = sigma.logarithm(smoothing)
    cross = (1 - smoothing) * np.vdot(rho.matrix, log) + smoothing * np.trace(log) / len(log)
    return _divergence(-von_neumann_entropy(rho, smoothing) - cross)


def jensen_shannon(rho: Density, sigma: Density) -> float:
    """The mean divergence of ρ and of σ from their midpoint. It is symmetric and at most ln 2."""
    middle = np.linalg.eigvalsh(rho.matrix + sigma.matrix).clip(0)
    mean_entropy = (von_neumann_entropy(rho) + von_neumann_entropy(sigma)) / 2
    return _divergence(float(shannon_entropy(middle)) - mean_entropy)


def alpha_skew(rho: Density, sigma: Density, alpha: float = ALPHA) -> float:
    """The relative entropy of ρ to ασ + (1 − α)ρ, which is finite for α < 1."""
    # The blend supports ρ by construction, so the test of support is left out.
    blend = Density(alpha * sigma.matrix + (1 - alpha) * rho.matrix)
    return _divergence(-von_neumann_entropy(rho) - np.vdot(rho.matrix, blend.logarithm()))


def off_diagonal_shares(first: Floats, second: Floats) -> tuple[float, float] | None:
    """How two words divide M₁₂, in their 2 × 2 matrices of counts. None means no evidence."""
    total = first[0, 1] + second[0, 1]
    return (float(first[0, 1] / total), float(second[0, 1] / total)) if total else None


def _divergence(value: float) -> float:
    return 0.0 if value < ROUNDING else float(value)
