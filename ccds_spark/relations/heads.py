"""A compound noun and its head: whether a *tennis court* is a court, and a *hot dog* a dog."""

import numpy as np

from ccds_spark.relations.labels import Label, WordRelation, believed, certainly
from ccds_spark.relations.profiles import Profiles
from ccds_spark.syntax.words import split

UNSEEN_COMPOUND = 0.95
"""The probability that a compound with no evidence of its own is a kind of its head."""

_COSINES = (0.35, 0.47)  # Below the first, a compound is an idiom; above the second, it is none.
_DOUBT = 30  # A compound seen n times is judged by its contexts as far as n / (n + _DOUBT).
_MOSTLY = 20  # A first name is a proper noun so many times more often than a common word.


def head_of(word: str) -> str | None:
    """A compound noun or name, without its first word.

    >>> head_of("lung_cancer/NOUN"), head_of("cancer/NOUN"), head_of("give_up/VERB")
    ('cancer/NOUN', None, None)
    """
    if "_" not in word or split(word)[1] not in ("NOUN", "PROPN"):
        return None
    modifier, _, head = word.partition("_")
    return head if modifier and split(head)[1] else None


def called_by_head(profiles: Profiles, found: WordRelation) -> WordRelation:
    """The classifier's answer, unless it underrates that a compound may be called by its head."""
    if head_of(found.y) == found.x:
        return called_by_head(profiles, found.reversed()).reversed()
    if head_of(found.x) != found.y or found.x not in profiles.compounds:
        return found
    if found.x.endswith("/PROPN"):
        belief, why = _as_surname(profiles, found.x)
    else:
        belief, why = _as_kind(profiles, *profiles.compounds[found.x])
    if belief < min(found.entails, UNSEEN_COMPOUND):
        return found
    return found._replace(probabilities=believed(certainly(Label.HYPERNYM), belief), why=why)


def _as_surname(profiles: Profiles, name: str) -> tuple[float, str]:
    """*Barack Obama* is *Obama*. But *New York* is not *York*, as *new* is an ordinary word."""
    first = name.partition("_")[0]
    as_name, *others = (profiles.frequency(f"{first}/{tag}") for tag in ("PROPN", "NOUN", "ADJ"))
    is_name = as_name > _MOSTLY * sum(others)
    return UNSEEN_COMPOUND * is_name, f"{first} is taken for a first name, which may be left out"


def _as_kind(profiles: Profiles, compound: int, seen: int) -> tuple[float, str]:
    """A head's contexts are mostly those of its commonest sense, and a tennis court is no court of
    law. But it is like a basketball court, where an idiom is like no other word with its head.
    """
    head = int(profiles.column("head")[compound])
    others = np.append(head, profiles.compounds_of(head))
    others = others[others != compound]
    cosines = profiles.cosines(np.full(len(others), compound), others)
    idiom = np.interp(cosines.max(), _COSINES, (1, 0)) * seen / (seen + _DOUBT)
    if cosines.max() < np.mean(_COSINES):
        why = f"it was seen only {seen} times"
    else:
        nearest = split(profiles.spell(others[[cosines.argmax()]])[0])[0].replace("_", " ")
        why = f"its contexts have a cosine of {cosines.max():.2f} with those of {nearest}"
    return UNSEEN_COMPOUND * (1 - float(idiom)), f"the compound is not taken for an idiom: {why}"
