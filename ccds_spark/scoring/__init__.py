"""The interface that every scorer implements, the built-in ones, and their names."""
