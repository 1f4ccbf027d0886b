"""Find the conditions that a sentence's reading has missed."""

import re

from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.subordinators import QUALIFIER, SUBORDINATORS

_CONDITIONS = {
    phrase: word
    for phrase, word in SUBORDINATORS.items()
    if not word.asserts_main and word.name != "until"  # It is a preposition too.
}
_PHRASE = re.compile(rf"(?<!\S)(?:{'|'.join(sorted(_CONDITIONS, key=len, reverse=True))})(?!\S)")
_KEYS = {max(phrase.split(), key=len) for phrase in _CONDITIONS}  # Far quicker to look for.


def is_qualified(sentence: Sentence, root: int) -> bool:
    """Whether a sentence that has been read has a condition that is not in its form."""
    text = "" if _KEYS.isdisjoint(sentence.words) else " ".join(sentence.words)
    for match in _PHRASE.finditer(text):
        word = text.count(" ", 0, match.start())
        head = sentence.heads[word]
        is_read = head in sentence.conditions or sentence.labels[head] == "ccomp"  # "asked if"
        if _CONDITIONS[match[0]] is QUALIFIER or not (is_read or _is_plain_verb(sentence, word)):
            return True
    return "will" in sentence.lemmas and _has_hidden_if(sentence, root)


def _is_plain_verb(sentence: Sentence, word: int) -> bool:
    """As in *she provided food*, unlike *provided it rains*."""
    if sentence.tags[word] != "VERB" or sentence.labels[word] == "mark":
        return False
    return word in sentence.subjects or not sentence.labelled(word, "ccomp", "advcl")


def _has_hidden_if(sentence: Sentence, root: int) -> bool:
    """As in *left alone, it will die*, *with luck, he will win*, and *eat it and you will die*."""
    subject = sentence.subjects.get(root)
    if subject is None:
        return sentence.fine_tags[root] == "VB" and bool(sentence.labelled(root, "conj"))
    for word in [x for x in range(subject) if sentence.heads[x] == root]:
        is_participle = sentence.fine_tags[word] in ("VBN", "VBG")
        if is_participle and sentence.labels[word] == "advcl" and not sentence.marker(word, "mark"):
            return True
        if sentence.marker(word, "case") in ("with", "without", "given"):
            return True
    return False
