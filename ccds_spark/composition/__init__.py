"""From a phrase to its meaning, by the papers' models."""
