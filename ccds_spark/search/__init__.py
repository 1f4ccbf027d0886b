"""Find the sentences that entail or contradict a claim: the index proposes, the scorer decides."""
