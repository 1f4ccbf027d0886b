"""Find the conditions that a sentence's reading has missed."""

from itertools import pairwise

from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.subordinators import QUALIFIER, SUBORDINATORS

_PHRASES = {
    tuple(phrase.split()): word
    for phrase, word in SUBORDINATORS.items()
    if not word.asserts_main and word.name != "until"  # It is a preposition too.
}
_SINGLE_WORDS = {phrase[0] for phrase in _PHRASES if len(phrase) == 1}
_OPENINGS = {phrase[:2] for phrase in _PHRASES}


def is_qualified(sentence: Sentence, root: int) -> bool:
    """Whether a sentence that has been read has a condition that is not in its form."""
    words = sentence.words
    if not _SINGLE_WORDS.isdisjoint(words) or not _OPENINGS.isdisjoint(pairwise(words)):
        for phrase, subordinator in _PHRASES.items():
            for at in [x for x in range(len(words)) if tuple(words[x : x + len(phrase)]) == phrase]:
                head = sentence.heads[at]
                is_read = (
                    head in sentence.conditions or sentence.labels[head] == "ccomp"
                )  # "asked if"
                is_read |= _is_plain_verb(sentence, at)
                if subordinator is QUALIFIER or not is_read:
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
