"""The named models, from a phrase to its meaning."""
