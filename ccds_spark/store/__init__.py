"""Parquet tables, and the snapshots that list their files."""
