"""From a dependency tree, or from a bare phrase, to a logical form."""
