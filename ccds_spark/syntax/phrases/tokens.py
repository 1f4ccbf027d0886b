"""From text to tokens, and from a token to the store's words that it may stand for."""

import re
from functools import lru_cache
from math import log
from typing import NamedTuple

from ccds_spark.errors import Cause, Unscorable
from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.phrases import closed
from ccds_spark.syntax.words import TAGS, WordCounts

MAX_CHARACTERS = 1000
MAX_WORDS = 40

CONTENT_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_SUFFIX_TAGS = {"n": "NOUN", "v": "VERB", "j": "ADJ"}
_SINGLE_OR_DOUBLE_L = re.compile(r"(\w{3,}[aeiou]l)(l?)/VERB")
_PUNCTUATION = "\"'.!?,"

# Datasets are mostly written in lemmas. So unless a phrase is plainly running text, "found" is
# the verb "found" until "find" is this many times more frequent.
_LEMMA_ODDS = 50


class Token(NamedTuple):
    form: str
    tag: str | None

    def __str__(self) -> str:
        return f"{self.form}/{self.tag}" if self.tag else self.form

    @property
    def may_be_function_word(self) -> bool:
        return self.tag not in CONTENT_TAGS


class Candidate(NamedTuple):
    """A word that a token may stand for, with the log of its share of the token's uses."""

    word: str
    tag: str
    inflected: bool
    score: float


def tokenise(text: str) -> list[Token]:
    """Lower-case forms with any tags. A comma is a token; other punctuation is left out.

    >>> [str(token) for token in tokenise("The dogs/noun, U.S. sign-v.")]
    ['the', 'dogs/NOUN', ',', 'u.s.', 'sign/VERB']
    """
    if len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
        raise Unscorable(
            Cause.TOO_LONG, what="phrase", limit=f"{MAX_WORDS} words or {MAX_CHARACTERS} characters"
        )
    tokens = [token for piece in text.split() for token in _tokenise_piece(piece)]
    while tokens and tokens[-1].form == ",":
        tokens.pop()
    if not tokens:
        raise Unscorable(Cause.EMPTY)
    return tokens


@lru_cache(maxsize=1 << 16)
def _tokenise_piece(piece: str) -> tuple[Token, ...]:
    piece = normalise(piece).lower()
    abbreviation = re.fullmatch(r"(\w\.){2,}", piece)
    form = piece if abbreviation else piece.strip(_PUNCTUATION)
    lemma, _, tag = form.rpartition("/")
    if tag.upper() in TAGS and lemma:
        token = Token(lemma, tag.upper())
    elif match := re.fullmatch(r"(..+)-([nvj])", form):
        token = Token(match[1], _SUFFIX_TAGS[match[2]])
    else:
        token = Token(form, None)
    word = (token,) if form and tag != "punct" else ()
    return (*word, Token(",", None)) if piece.endswith(",") else word


def candidates(lexicon: WordCounts, token: Token, running_text: bool = False) -> list[Candidate]:
    """The likeliest word of the store for each tag that the token can have."""
    discount = 1 if running_text else _LEMMA_ODDS
    exact = token.tag is not None and token.form not in closed.STAND_INS
    found: list[tuple[str, str, bool, float]] = []
    for tag, as_written, as_lemma in _spellings(token):
        written = _usual_spelling(lexicon, as_written)
        lemma = as_lemma and _usual_spelling(lexicon, as_lemma)
        count = lexicon.frequency(written)
        inflected = lexicon.frequency(lemma) / discount if lemma and not (exact and count) else 0
        if lemma and inflected > count:
            found.append((lemma, tag, True, inflected))
        elif count:
            found.append((written, tag, False, count))
    total = sum(weight for *_, weight in found)
    if not token.tag and all(changed for _, _, changed, _ in found):
        # "Paris" is no plural. Whether names have meanings is up to the store.
        name = f"{token.form}/PROPN"
        if lexicon.frequency(name) > _LEMMA_ODDS * discount * total:
            return [Candidate(name, "NOUN", False, 0.0)]
    return [
        Candidate(word, tag, changed, log(weight / total)) for word, tag, changed, weight in found
    ]


def _usual_spelling(lexicon: WordCounts, word: str) -> str:
    """Lemmatisers disagree on "instal" and "install", so a store may have almost none of one."""
    if not word.endswith("l/VERB") or not (match := _SINGLE_OR_DOUBLE_L.fullmatch(word)):
        return word
    other = f"{match[1]}{'' if match[2] else 'l'}/VERB"
    return other if lexicon.frequency(other) > _LEMMA_ODDS * lexicon.frequency(word) else word


@lru_cache(maxsize=1 << 16)
def _spellings(token: Token) -> list[tuple[str, str, str | None]]:
    """For each possible tag, the word as written, and its lemma if that differs."""
    spellings = []
    for tag in (token.tag,) if token.tag else CONTENT_TAGS:
        stand_in = closed.STAND_INS.get(token.form) if tag == "NOUN" else None
        lemma = stand_in or lemmatise(token.form, tag)
        # The forms of "be" are all function words, whatever suffix rules make of "bed".
        other = None if lemma in (token.form, "be") else f"{lemma}/{tag}"
        spellings.append((tag, f"{token.form}/{tag}", other))
    return spellings


def unknown(token: Token) -> Unscorable:
    return Unscorable(Cause.UNKNOWN_WORD, word=str(token))
