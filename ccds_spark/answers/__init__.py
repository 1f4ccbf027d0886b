"""What a question returns: an entailment, its explanation, or a word's profile."""
