"""Phrases with connectives. Conjuncts share words: "dogs and cats run" is two clauses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from ccds_spark.errors import Cause, Unscorable
from ccds_spark.syntax.phrases.closed import CONNECTIVES
from ccds_spark.syntax.phrases.grammar import Reading
from ccds_spark.syntax.phrases.shapes import shape_of
from ccds_spark.syntax.phrases.tokens import Token
from ccds_spark.syntax.phrases.tree import (
    Clause,
    Connective,
    Coordination,
    NounPhrase,
    Phrase,
    Word,
)

MAX_CONJUNCTS = 6
_READINGS_EACH = 3  # of a conjunct, in the search for readings that fit together
_UNLIKE = -2.0  # log odds against neighbours that are written in different shapes


def split(tokens: list[Token]) -> tuple[list[list[Token]], list[Connective]]:
    """The conjuncts and their connectives. In a list, a comma stands for the next connective."""
    conjuncts: list[list[Token]] = [[]]
    connectives: list[Connective] = []
    for token in reversed(tokens):
        form, following = token.form, conjuncts[-1]
        if form == "or" and following and following[-1].form == "else":
            following.pop()
            form = "or else"
        elif form == ",":
            if not (connectives and following):
                continue
            form = connectives[-1]
        if form in CONNECTIVES and len(tokens) > 1:
            connectives.append(CONNECTIVES[CONNECTIVES.index(form)])
            conjuncts.append([])
        else:
            following.append(token)
    if not all(conjuncts):
        raise Unscorable(
            Cause.UNSUPPORTED,
            construction="a connective needs a phrase on each side",
            text=connectives[0],
        )
    if len(conjuncts) > MAX_CONJUNCTS:
        raise Unscorable(Cause.TOO_LONG, what="phrase", limit=f"{MAX_CONJUNCTS} conjuncts")
    return [conjunct[::-1] for conjunct in reversed(conjuncts)], connectives[::-1]


def combine(choices: list[list[Reading]], connectives: list[Connective]) -> list[Reading]:
    """The readings of a whole phrase, from those of its conjuncts."""
    if not connectives:
        return choices[0]
    best = [sorted(each, key=lambda reading: -reading.score)[:_READINGS_EACH] for each in choices]
    combined = []
    for parts in product(*best):
        phrases = _share(parts)
        if len({_kind(phrase) for phrase in phrases}) == 1:
            unlike = sum(shape_of(a.phrase) != shape_of(b.phrase) for a, b in pairwise(parts))
            score = sum(part.score for part in parts) + unlike * _UNLIKE
            objection = next((part.objection for part in parts if part.objection), None)
            combined.append(Reading(score, _join(phrases, connectives), objection=objection))
    return combined


def _share(parts: Sequence[Reading]) -> list[Phrase]:
    """Complete each conjunct with what it leaves to its neighbour."""
    phrases = [part.phrase for part in parts]
    passive = [part.passive for part in parts]
    for i in range(1, len(parts)):
        before, phrase = phrases[i - 1], phrases[i]
        if not isinstance(before, Clause) or passive[i]:
            continue
        last = "subject" if passive[i - 1] else "object"
        if (noun := _as_noun(phrase)) and getattr(before, last):
            phrases[i], passive[i] = _with(before, last, noun), passive[i - 1]
        elif before.subject and not passive[i - 1]:
            if isinstance(phrase, Clause) and not phrase.subject:
                phrases[i] = replace(phrase, subject=before.subject)
            elif isinstance(phrase, Word) and shape_of(phrase) == "verb":
                phrases[i] = Clause(before.subject, phrase.word, None)
    for i in reversed(range(len(parts) - 1)):
        phrase, after = phrases[i], phrases[i + 1]
        first = "object" if passive[i + 1] else "subject"
        if isinstance(after, Clause) and (noun := _as_noun(phrase)) and getattr(after, first):
            phrases[i], passive[i] = _with(after, first, noun), passive[i + 1]
        elif isinstance(after, NounPhrase) and shape_of(phrase) == "adjective":
            phrases[i] = NounPhrase(after.noun, phrase.words)
    return phrases


def _with(clause: Clause, role: str, noun: NounPhrase) -> Clause:
    return replace(clause, subject=noun) if role == "subject" else replace(clause, object=noun)


def _as_noun(phrase: Phrase) -> NounPhrase | None:
    if isinstance(phrase, Word) and shape_of(phrase) == "noun":
        return NounPhrase(phrase.word)
    return phrase if isinstance(phrase, NounPhrase) else None


def _kind(phrase: Phrase) -> str | None:
    """Only conjuncts of one kind can be joined."""
    if isinstance(phrase, Clause):
        return "verb"
    return "noun" if _as_noun(phrase) else shape_of(phrase)


def _join(phrases: list[Phrase], connectives: list[Connective]) -> Phrase:
    if not connectives:
        return phrases[0]
    # The last of the loosest connectives is the root, so equal ones group from the left.
    i = min(reversed(range(len(connectives))), key=lambda i: CONNECTIVES.index(connectives[i]))
    left = _join(phrases[: i + 1], connectives[:i])
    return Coordination(left, connectives[i], _join(phrases[i + 1 :], connectives[i + 1 :]))
