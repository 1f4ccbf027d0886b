"""The definitions, written the slow and obvious way. This shares no code with the package."""

from collections import Counter
from itertools import combinations

import numpy as np


def is_content(word):
    lemma, tag = word.rsplit("/", 1)
    return tag in ("NOUN", "VERB", "ADJ", "ADV") and lemma not in ("be", "have", "do")


def frequencies(sentences):
    return Counter(word for sentence in sentences for word in sentence)


def commonest(sentences):
    seen = frequencies(sentences)
    return sorted(filter(is_content, seen), key=lambda word: (-seen[word], word))


def windows(sentences, basis, width):
    """Pair and triple counts. A triple's contexts are in alphabetical order."""
    pairs, triples = Counter(), Counter()
    for sentence in sentences:
        words = [word for word in sentence if not word.endswith("/PUNCT")]
        for i, word in enumerate(words):
            if is_content(word):
                near = [w for j, w in enumerate(words) if 0 < abs(i - j) <= width and w in basis]
                pairs.update((word, context) for context in near)
                triples.update((word, *sorted(two)) for two in combinations(near, 2))
    return pairs, triples


def context_sum(sentences, word, vectors):
    """Σ ccᵀ, with c the unit mean vector of the other words in each sentence of `word`."""
    total = 0
    for sentence in sentences:
        for i in (i for i, w in enumerate(sentence) if w == word):
            others = [vectors[w] for j, w in enumerate(sentence) if j != i and w in vectors]
            if others and np.any(mean := np.mean(others, axis=0, dtype=float)):
                total = total + np.outer(mean, mean) / (mean @ mean)
    return total


def indexed_sentence(sentence):
    """Its lemmas with no spaces between them, and the words that the index has for it."""
    tags = "NOUN", "PROPN", "VERB", "ADJ", "NUM"
    indexed = [word for word in sentence if word.endswith(tags) and word != "have/VERB"]
    return "".join(word.rsplit("/", 1)[0] for word in sentence), indexed
