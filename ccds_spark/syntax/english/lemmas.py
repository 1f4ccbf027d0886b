"""Lemmas by learned suffix rules: the longest ending that has a rule decides.

A rule replaces an ending: `ies` by `y`. An irregular form is an ending that takes in the start of
the word, written `^`: `^went` by `^go`.
"""

from functools import cache
from importlib.resources import files

from ccds_spark.syntax.english.spelling import normalise

INFLECTED_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "AUX", "DET", "PART", "PRON")
"""Only these have rules."""

LONGEST_ENDING = 7
"""Longer rules are for whole words only."""

Rules = dict[str, str]


def lemmatise(form: str, tag: str) -> str:
    """The lower-case lemma of a word that has the given coarse tag.

    >>> lemmatise("Geese", "NOUN"), lemmatise("chased", "VERB"), lemmatise("bigger", "ADJ")
    ('goose', 'chase', 'big')
    """
    word = form.lower()
    if not word.isalnum() or not word.isascii():
        word = "_".join(normalise(word).split()) or "_"
    rules = _rules().get(tag)
    return apply_rules(rules, word) if rules else word


def inflections(lemma: str, tag: str) -> set[str]:
    """The spellings that the rules would take for forms of a lemma. Some are not words.

    >>> {"drank", "drunk", "drinking"} <= inflections("drink", "VERB")
    True
    """
    marked, rules = "^" + lemma, _rules().get(tag, {})
    undone = (marked.removesuffix(new) + old for old, new in rules.items() if marked.endswith(new))
    return {form[1:] for form in undone if apply_rules(rules, form[1:]) == lemma}


def apply_rules(rules: Rules, word: str) -> str:
    marked = "^" + word
    if marked in rules:
        return rules[marked][1:]
    # An ending leaves at least one letter before it.
    for cut in range(max(1, len(word) - LONGEST_ENDING), len(word)):
        if word[cut:] in rules:
            return word[:cut] + rules[word[cut:]]
    return word


@cache
def _rules() -> dict[str, Rules]:
    rules: dict[str, Rules] = {}
    for line in files(__package__).joinpath("lemmas.tsv").read_text("utf-8").splitlines():
        tag, ending, replacement = line.split("\t")
        rules.setdefault(tag, {})[ending] = replacement
    return rules
