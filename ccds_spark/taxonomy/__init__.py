"""The is-a graph of a corpus's nouns: finding its edges, and putting them in order."""

MIN_SCORE = 0.35
"""Of an edge, unless the user chooses."""
