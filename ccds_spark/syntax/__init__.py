"""From text to tokens, tags, lemmas and trees, for corpora and for questions."""
