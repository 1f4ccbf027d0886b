"""The default scorer: from two phrases, and how their words relate, to a probability."""
