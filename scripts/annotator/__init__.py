"""Training and scoring of the fast annotator."""
