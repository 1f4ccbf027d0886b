"""What English operators do to the words in their scope. These tables hold no reasoning."""
