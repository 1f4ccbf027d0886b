"""How two words relate, by the corpus alone: their features, weighed by the network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.errors import Cause, Reason
from ccds_spark.relations.features import features
from ccds_spark.relations.labels import Label, WordRelation, certainly
from ccds_spark.relations.network import Network, softmax
from ccds_spark.relations.profiles import Profiles
from ccds_spark.syntax.words import split

RARE = 50
FEW_MATCHES = 3
"""Evidence is thin for a word seen less often, or a noun in fewer hyponymy patterns."""

DOUBT = 3
"""A word seen n times is believed n / (n + DOUBT). The rest goes to "unrelated"."""

UNLIKE_TAGS = 0.2
"""How far two words are believed to be related at all, if they have no part of speech in common."""

_BLOCK = 1024  # pairs at a time


class Comparison(NamedTuple):
    """The words whose evidence stands for two others, and their rows."""

    x: str
    y: str
    rows: tuple[int, int]


def compare(profiles: Profiles, x: str, y: str) -> Comparison | Reason:
    x, y = _same_class(profiles, _usual(profiles, x), _usual(profiles, y))
    first, second = profiles.find(x), profiles.find(y)
    if first is None or second is None:
        word = x if first is None else y
        return Reason(Cause.NO_PROFILE, {"word": word, "seen": profiles.frequency(word)})
    # "Quickly" and "slowly" relate as their adjectives do, of which the corpus says far more.
    adjectives = profiles.column("adjective")
    if min(adjectives[first], adjectives[second]) >= 0 and adjectives[first] != adjectives[second]:
        return Comparison(x, y, (int(adjectives[first]), int(adjectives[second])))
    return Comparison(x, y, (first, second))


def classify(
    profiles: Profiles, network: Network, comparisons: Sequence[Comparison]
) -> list[WordRelation]:
    found = []
    for start in range(0, len(comparisons), _BLOCK):
        block = comparisons[start : start + _BLOCK]
        rows = np.array([each.rows for each in block])
        _, forward, backward = features(profiles, *rows.T)
        seen = profiles.column("count")[rows].min(axis=1)
        alike = np.array([_class(each.x) == _class(each.y) for each in block])
        belief = (seen / (seen + DOUBT) * np.where(alike, 1, UNLIKE_TAGS))[:, None]
        probabilities: Floats = belief * softmax(network.logits(forward, backward))
        probabilities += (1 - belief) * certainly(Label.UNRELATED)
        unmatched = np.expm1(profiles.column("matches")[rows].min(axis=1)) < FEW_MATCHES - 0.5
        thin = (seen < RARE) | (unmatched & [_class(each.x) == "NOUN" for each in block])
        outcomes = zip(block, probabilities, thin.tolist(), strict=True)
        found += [WordRelation(each.x, each.y, *rest) for each, *rest in outcomes]
    return found


def _class(word: str) -> str:
    return word.rpartition("/")[2].replace("PROPN", "NOUN")


def _usual(profiles: Profiles, word: str) -> str:
    """A noun gives way to a far commoner name that is spelt like it, and a rare one sooner."""
    if word.endswith("/NOUN"):
        name, seen = word.removesuffix("NOUN") + "PROPN", profiles.frequency(word)
        ratio = 10 if seen < RARE else 100
        if ratio * seen < profiles.frequency(name) and profiles.find(name) is not None:
            return name
    return word


def _same_class(profiles: Profiles, x: str, y: str) -> tuple[str, str]:
    """Relations hold within a part of speech, so take the commonest that both lemmas can have."""
    if _class(x) == _class(y):
        return x, y
    options = [
        (_usual(profiles, f"{split(x)[0]}/{tag}"), _usual(profiles, f"{split(y)[0]}/{tag}"))
        for tag in dict.fromkeys(("NOUN", _class(x), _class(y)))
    ]
    known = [pair for pair in options if None not in map(profiles.find, pair)]
    return max(known, key=lambda pair: min(map(profiles.frequency, pair)), default=(x, y))
