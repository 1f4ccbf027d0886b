"""The stages ingest, count, build and score, and the order in which they run."""
