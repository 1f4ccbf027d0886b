"""Compounds, names and particle verbs in phrases. Their words are joined by underscores."""

from collections.abc import Sequence

from ccds_spark.syntax.phrases.tokens import Token, candidates
from ccds_spark.syntax.phrases.tree import NounPhrase
from ccds_spark.syntax.words import PARTICLES, WordCounts, split


def with_units(lexicon: WordCounts, tokens: Sequence[Token]) -> list[Token]:
    """Join each name and particle verb that the corpus has, as neither is a phrase of its words."""
    found, at = [], 0
    while at < len(tokens):
        runs = (tokens[at : at + size] for size in (3, 2) if at + size <= len(tokens))
        unit = next(filter(None, (_unit(lexicon, run) for run in runs)), None)
        found.append(unit or tokens[at])
        at += unit.form.count("_") + 1 if unit else 1
    return found


def _unit(lexicon: WordCounts, run: Sequence[Token]) -> Token | None:
    if any(token.tag or "_" in token.form for token in run):
        return None
    text = "_".join(token.form for token in run)
    as_name = lexicon.frequency(f"{text}/PROPN")
    # "Dog Park" may be a name somewhere, but only a word that is mostly a name makes one.
    if (
        as_name
        and as_name > lexicon.frequency(f"{text}/NOUN")
        and any(_is_name(lexicon, token) for token in run)
    ):
        return Token(text, "PROPN")
    # Outside knowledge may have "guide dog" where the corpus has no "guide".
    if lexicon.frequency(f"{text}/NOUN") and not all(candidates(lexicon, token) for token in run):
        return Token(text, "NOUN")
    if len(run) == 2 and run[1].form in PARTICLES:
        for verb in candidates(lexicon, Token(run[0].form, "VERB")):
            if lexicon.frequency(f"{split(verb.word)[0]}_{run[1].form}/VERB"):
                return Token(f"{split(verb.word)[0]}_{run[1].form}", "VERB")
    return None


def _is_name(lexicon: WordCounts, token: Token) -> bool:
    others = sum(lexicon.frequency(f"{token.form}/{tag}") for tag in ("NOUN", "VERB", "ADJ"))
    return lexicon.frequency(f"{token.form}/PROPN") > others


def compound(phrase: NounPhrase) -> str | None:
    """How a noun and the modifier before it would be spelt as a compound."""
    return f"{split(phrase.adjectives[-1])[0]}_{phrase.noun}" if phrase.adjectives else None
