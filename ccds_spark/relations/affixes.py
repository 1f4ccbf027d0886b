"""What English spelling says of a word: its stem, what it negates, and an adverb's adjective."""

import re
from collections.abc import Iterator

_NEGATIVE_PREFIXES = (
    "un", "non", "non-", "dis", "in", "im", "il", "ir", "de", "mis", "anti", "anti-", "counter",
)  # fmt: skip

_ADVERB_ENDINGS = ("ly", ""), ("ily", "y"), ("ly", "le"), ("ally", ""), ("lly", "ll")

_OPPOSITE_PARTICLES = ({"up", "down"}, {"in", "out"}, {"on", "off"})

_SUFFIXES = re.compile(
    r"(?<=....)(ness|ity|ation|ition|ion|ment|ance|ence|ant|ent|ing|ed|ive|al|ly|ful|ous|ic|er|or"
    r"|ize|ate|e|y|i)+$"
)


def stem(lemma: str) -> str:
    """What a word shares with those that are derived from it.

    >>> {stem(lemma) for lemma in ("expand", "expanding")}, stem("creation") == stem("creative")
    ({'expand'}, True)
    """
    return _SUFFIXES.sub("", lemma)


def negated(word: str) -> Iterator[str]:
    """The words that a tagged word may be the negative of.

    >>> list(negated("careless/ADJ")), list(negated("unwise/ADJ"))
    (['careful/ADJ'], ['wise/ADJ'])
    """
    if word.startswith(_NEGATIVE_PREFIXES):
        for prefix in _NEGATIVE_PREFIXES:
            if word.startswith(prefix) and word.rindex("/") >= len(prefix) + 3:
                yield word[len(prefix) :]
    elif word.endswith("less/ADJ"):
        yield word.replace("less/", "ful/")


def differ_by_opposite_particles(x: str, y: str) -> bool:
    """Such verbs have much the same contexts, and would be taken for synonyms.

    >>> [differ_by_opposite_particles("go_up/VERB", y) for y in ("go_down/VERB", "go_out/VERB")]
    [True, False]
    """
    if not (x.endswith("/VERB") and y.endswith("/VERB")):
        return False
    (verb, _, first), (other, _, second) = (w.removesuffix("/VERB").partition("_") for w in (x, y))
    return verb == other and {first, second} in _OPPOSITE_PARTICLES


def adjectives(word: str) -> Iterator[str]:
    """The adjectives that a tagged adverb may be made from.

    >>> "happy/ADJ" in adjectives("happily/ADV")
    True
    """
    if word.endswith("ly/ADV"):
        for ending, replacement in _ADVERB_ENDINGS:
            if word.endswith(f"{ending}/ADV"):
                yield word.removesuffix(f"{ending}/ADV") + f"{replacement}/ADJ"
