"""From counts to the meanings of words."""
