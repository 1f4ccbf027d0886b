"""Compositional distributional entailment on Spark."""
