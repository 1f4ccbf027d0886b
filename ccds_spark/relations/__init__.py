"""How two words relate: the corpus's evidence, and the classifier that weighs it."""
