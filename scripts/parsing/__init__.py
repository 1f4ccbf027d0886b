"""Training and scoring of the dependency parser."""
