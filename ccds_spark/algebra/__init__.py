"""Pregroups, contraction, Frobenius maps, density matrices and lattices."""
