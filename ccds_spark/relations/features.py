"""The evidence for how a word x relates to a word y, for many pairs of words at once.

A feature is the same both ways, or has a twin `reverse_NAME` in which x and y change places.
`features.toml` sorts them into groups, and says what each group means.
"""

from itertools import pairwise, takewhile
from operator import eq

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.counting.cues import Cue
from ccds_spark.relations.profiles import (
    EXPECTED,
    FAMILY,
    LINKED_BY,
    SHARPNESS,
    SYNTAX,
    TOPIC,
    Profiles,
    unit,
)
from ccds_spark.syntax.words import TAGS

STATISTICS = (
    "frequency", "rank", "matches", "as_category", "as_example", "subjects", "objects", "modifiers",
    "as_head", "as_modifier", "before_of", "after_of", "as_end", "as_means", "as_part", "as_whole",
    "as_place", "as_conjunct", "as_alternative", "specificity", "crowding", "breadth",
    *(f"expected_{name}" for name in EXPECTED),
)  # fmt: skip
"""The features that are columns of x's profile."""

_SURE_CONTRASTS = [Cue.EITHER, Cue.BOTH, Cue.RANGE, Cue.RATHER, Cue.BUT]
_CONTRASTS = [Cue.OR, *_SURE_CONTRASTS, Cue.PARALLEL]
_LISTINGS = [Cue.AND, Cue.COMMA]
_RENAMINGS = [Cue.BRACKETS, Cue.ALIAS]
_DEFINING = np.isin(LINKED_BY, ["alias", "such_as", "like", "is_a", "by"])
"""These say outright how two words relate, so a match counts in full, however common they are."""

_BANDS = [0, 3, 16, 64, TOPIC, TOPIC + 8, TOPIC + 40, TOPIC + SYNTAX]
"""Where a vector is cut. The first dimensions of each half are broad, and the last are fine."""


def features(profiles: Profiles, x: Ints, y: Ints) -> tuple[list[str], Floats, Floats]:
    """The names, a row of values for each pair, and a row for each pair reversed."""
    size = len(x)
    firsts, seconds = np.append(x, y), np.append(y, x)
    counts = profiles.counts(firsts, seconds)
    lemmas = [word.rpartition("/")[0] for word in profiles.spell(firsts)]
    spellings = list(zip(lemmas, lemmas[size:] + lemmas[:size], strict=True))
    u, v = profiles.vectors("meaning", x), profiles.vectors("meaning", y)
    bands, lengths = _bands(u, v)
    symmetric = _similarity(profiles, x, y, u, v) | bands | _spelling(spellings[:size])
    symmetric |= _family(profiles, x, y)
    symmetric |= _meetings(profiles, x, y, counts[:size] + counts[size:], symmetric["cosine"])
    worth = np.where(_DEFINING, 1, _rate(profiles, firsts, seconds)[:, None])
    directed = dict(zip(LINKED_BY, np.log1p(worth * counts).T, strict=True))
    directed |= _own(profiles, firsts) | _place(profiles, firsts, seconds, symmetric["cosine"])
    directed |= _lists(profiles, firsts, seconds) | lengths
    directed["ends_with"] = np.array([a.endswith(b) for a, b in spellings])  # seabird, bird

    names = [*symmetric, *directed, *(f"reverse_{name}" for name in directed)]
    both = np.array(list(symmetric.values()), np.float32).T
    forward, backward = np.split(np.array(list(directed.values()), np.float32).T, 2)
    return names, np.hstack([both, forward, backward]), np.hstack([both, backward, forward])


def _rate(profiles: Profiles, x: Ints, y: Ints) -> Floats:
    """What one match is worth. Common words meet in most patterns by chance, as in "man (dog)"."""
    return 3000 / np.sqrt(profiles.column("count")[x] * profiles.column("count")[y])


def _similarity(profiles: Profiles, x: Ints, y: Ints, u: Floats, v: Floats) -> dict[str, Floats]:
    """u and v are the words' vectors in the space of meanings."""
    p, q = profiles.vectors("polarity", x), profiles.vectors("polarity", y)
    return {
        "cosine": np.vecdot(u, v),
        "topic": 2 * np.vecdot(u[:, :TOPIC], v[:, :TOPIC]),
        "syntax": 2 * np.vecdot(u[:, TOPIC:], v[:, TOPIC:]),
        "same_kinds": np.vecdot(profiles.vectors("below", x), profiles.vectors("below", y)),
        "polarity": np.vecdot(p, q),
        "polarity_cosine": np.vecdot(unit(p), unit(q)),
        "polarity_distance": np.linalg.norm(p - q, axis=1),
    }


def _bands(u: Floats, v: Floats) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """The cosine in each band; and the length that u has there, followed by v's.

    Siblings and opposites agree in the broad dimensions, and synonyms in the fine ones too.
    """
    cosines, lengths = {}, {}
    for n, bounds in enumerate(pairwise(_BANDS)):
        a, b = u[:, slice(*bounds)], v[:, slice(*bounds)]
        first, second = np.sqrt(np.vecdot(a, a)), np.sqrt(np.vecdot(b, b))
        cosines[f"band_{n}"] = np.vecdot(a, b) / np.maximum(first * second, 1e-9)
        lengths[f"length_{n}"] = np.append(first, second)
    return cosines, lengths


def _spelling(pairs: list[tuple[str, str]]) -> dict[str, Floats]:
    """How many letters the two words share at each end, as do "increase" and "decrease"."""
    return {
        "same_start": np.minimum([_shared(a, b) for a, b in pairs], 8),
        "same_end": np.minimum([_shared(a[::-1], b[::-1]) for a, b in pairs], 8),
    }


def _shared(a: str, b: str) -> int:
    return sum(takewhile(bool, map(eq, a, b)))


def _family(profiles: Profiles, x: Ints, y: Ints) -> dict[str, Floats]:
    """What is said of the words' relatives, such as "expansion or contraction", counts too."""
    columns = [profiles.column(name) for name in FAMILY.values()]
    first, second = (np.stack([column[side] for column in columns]) for side in (x, y))
    known = (first >= 0) & (second >= 0)
    others = known & (first != second) & ((first != x) | (second != y))
    owners, a, b = np.nonzero(others)[1], first[others], second[others]
    counts, cosines = profiles.counts(a, b) + profiles.counts(b, a), profiles.cosines(a, b)
    agreement = np.vecdot(*(unit(profiles.vectors("polarity", side)) for side in (a, b)))
    # Words with one stem may be strangers, as are "organ" and "organize". Close pairs count most.
    weights = np.exp(8 * cosines)
    nearest = np.zeros(len(x), np.float32)
    np.maximum.at(nearest, owners, cosines)

    def summed(values: Floats) -> np.ndarray:
        return np.bincount(owners, values, len(x))

    return {
        "same_stem": (known & (first == second)).any(axis=0),
        "relatives": others.sum(axis=0),
        "relatives_cosine": nearest,
        "relatives_polarity": summed(weights * agreement) / (summed(weights) + 3),
        "relatives_listed": np.log1p(summed(counts[:, _LISTINGS].sum(axis=1))),
        "relatives_contrasted": np.log1p(summed(counts[:, _CONTRASTS].sum(axis=1))),
    }


def _meetings(
    profiles: Profiles, x: Ints, y: Ints, counts: Floats, cosine: Floats
) -> dict[str, Floats]:
    """Opposites and siblings meet in a sentence, where synonyms avoid each other."""
    column = profiles.column
    contrasted, listed = counts[:, _CONTRASTS].sum(axis=1), counts[:, _LISTINGS].sum(axis=1)
    renamed, rate = counts[:, _RENAMINGS].sum(axis=1), _rate(profiles, x, y)
    meetings = contrasted + listed + renamed + 2
    # About how often two siblings this close would be listed together.
    expected = np.exp((column("as_conjunct")[x] + column("as_conjunct")[y]) / 2 + 8 * (cosine - 1))
    return {
        "contrasted": np.log1p(rate * contrasted),
        "listed": np.log1p(rate * listed),
        "contrast_share": contrasted / meetings,
        "sure_contrast_share": counts[:, _SURE_CONTRASTS].sum(axis=1) / meetings,
        "listed_share": listed / meetings,
        "renamed_share": renamed / meetings,
        "meetings": np.log((listed + contrasted + 0.5) / (expected / 3 + 0.5)),
    }


def _own(profiles: Profiles, x: Ints) -> dict[str, np.ndarray]:
    """What x is like, whatever y is."""
    tags, heads = profiles.column("tag")[x], profiles.column("head")[x]
    return {
        **{name: profiles.column(name)[x] for name in STATISTICS},
        **{tag.lower(): tags == TAGS.index(tag) for tag in ("VERB", "ADJ", "ADV", "PROPN")},
        "negative": profiles.column("positive")[x] >= 0,
        "is_compound": heads >= 0,
    }


def _place(profiles: Profiles, x: Ints, y: Ints, cosine: Floats) -> dict[str, np.ndarray]:
    """Where y stands, as seen from x."""
    column, cosine = profiles.column, np.tile(cosine, 2)
    positive = column("positive")[x]
    below, above = profiles.vectors("below", x), profiles.vectors("above", y)
    return {
        "lead": cosine - column("nearest")[x],
        "next_lead": cosine - column("next_nearest")[x],
        "low_rank": np.sqrt(np.vecdot(below, above).clip(0)),
        "low_rank_cosine": np.vecdot(below, unit(above)),
        "negates": positive == y,
        "like_positive": (positive >= 0) * profiles.cosines(positive, y),
        "has_head": column("head")[x] == y,
    }


def _lists(profiles: Profiles, x: Ints, y: Ints) -> dict[str, Floats]:
    """How x stands to the words of each of y's lists."""
    found, size = {}, len(x)
    crowding = np.exp(profiles.column("crowding")[x])
    for name in "hyponyms", "hypernyms", "conjuncts", "opposites", "parts":
        owners, others, weights = profiles.lists(name).of(y)
        is_x = others == x[owners]
        cosines = profiles.cosines(x[owners], others) * ~is_x
        total = np.bincount(owners, weights, size) + 1e-9
        near = np.bincount(owners, weights * np.exp(SHARPNESS * cosines) * ~is_x, size)
        nearest = np.zeros(size, np.float32)
        np.maximum.at(nearest, owners, cosines)
        found[f"among_{name}"] = np.bincount(owners, weights * is_x, size) / total
        found[f"near_{name}"] = np.log1p(near / crowding / (1 if name == "opposites" else 100))
        found[f"mean_{name}"] = np.bincount(owners, weights * cosines, size) / total
        found[f"nearest_{name}"] = nearest
        if name == "hyponyms":
            found["hyponym_lead"] = nearest - profiles.column("nearest")[x]
        if name == "opposites":
            found["opposed"] = found["among_opposites"] * total
    pairs = [("conjuncts", "hyponyms"), ("conjuncts", "opposites"), ("hypernyms", "hypernyms")]
    pairs += [("hypernyms", "hyponyms"), ("hyponyms", "hyponyms")]
    return found | {f"{a}_in_{b}": _overlap(profiles, a, x, b, y) for a, b in pairs}


def _overlap(profiles: Profiles, x_list: str, x: Ints, y_list: str, y: Ints) -> Floats:
    """The mean weight that y's list gives to the words of x's, as a square root."""
    owners, others, weights = profiles.lists(x_list).of(x)
    y_owners, y_others, y_weights = profiles.lists(y_list).of(y)
    keys, wanted = np.append(y_owners << 32 | y_others, 1 << 62), owners << 32 | others
    at = keys.searchsorted(wanted)
    shared = np.bincount(
        owners, weights * np.append(y_weights, 0)[at] * (keys[at] == wanted), len(x)
    )
    return np.sqrt(shared / (np.bincount(owners, weights, len(x)) + 1e-9))
