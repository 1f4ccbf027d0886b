"""The papers' experiments, each set beside the figures that the paper prints.

An experiment has `run`, which gives plain values for JSON, and `sections`, which lays them out.
"""
