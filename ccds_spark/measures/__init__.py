"""Degrees of entailment between two meanings."""
