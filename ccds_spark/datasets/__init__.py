"""Files of pairs: reading them, and making new ones from WordNet."""
