"""Near spellings for a word that the store does not know, or hardly knows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from string import ascii_lowercase

from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.syntax.words import split

SUGGESTIONS = 3
_COMMONER = 100  # A rare word may be a misspelling, if its neighbour is this many times commoner.
_LONGEST = 60  # letters
_MAYBE_MISSPELT = (Cause.UNKNOWN_WORD, Cause.NOT_IN_CORPUS, Cause.TOO_RARE, Cause.NO_PROFILE)


@contextmanager
def suggesting(lexicon: Lexicon) -> Iterator[None]:
    """If a question fails for want of a word, add near spellings to the reason."""
    try:
        yield
    except Unscorable as error:
        if error.reason.cause not in _MAYBE_MISSPELT:
            raise
        question = suggestion(lexicon, error.reason.details["word"])
        raise Unscorable(replace(error.reason, suggestion=question)) from None


def suggestion(lexicon: Lexicon, word: str) -> str:
    """A question that offers targets for a word, or nothing if none is near."""
    lemma, seen = split(word)[0].lower(), lexicon.frequency(word)
    spellings = {lemma, *_slips(lemma[:_LONGEST])}
    near = [
        target
        for target in lexicon.targets
        if split(target)[0] in spellings and lexicon.frequency(target) > _COMMONER * seen
    ]
    # The same lemma under another tag is the nearest of all. After it, the commonest come first.
    offers = [target for target in near if split(target)[0] == lemma][:1]
    offers += [other for other, _ in map(split, near) if other != lemma]
    if not offers and not seen:
        offers = get_close_matches(lemma, {split(t)[0] for t in lexicon.targets}, cutoff=0.75)
    offers = list(dict.fromkeys(offers))[:SUGGESTIONS]
    return f"did you mean {' or '.join(offers)}?" if offers else ""


def _slips(text: str) -> Iterator[str]:
    """The text with a letter dropped, changed or added, or with two letters swapped."""
    for start, end in ((text[:i], text[i:]) for i in range(len(text) + 1)):
        yield start + end[1:]
        yield start + end[1:2] + end[:1] + end[2:]
        for letter in ascii_lowercase:
            yield start + letter + end[1:]
            yield start + letter + end
