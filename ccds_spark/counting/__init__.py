"""Exact co-occurrence counts over integer arrays."""
