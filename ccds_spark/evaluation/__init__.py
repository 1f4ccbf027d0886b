"""Datasets, metrics, experiments and the report."""
