"""Pairs of a store's words, labelled by WordNet, in about the mix that people ask about."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.relations.labels import ENTAILING, Label
from ccds_spark.relations.profiles import SYNTAX, TOPIC, Profiles, unit
from ccds_spark.relations.wordnet import Key
from ccds_spark.relations.wordnet_relations import WordNetRelations
from ccds_spark.syntax.words import TAGS

# How many pairs of each kind are drawn, in thousands. The last four kinds are unrelated: any two
# words; a word and another's hypernym; a word and its neighbour; and its neighbour's hypernym.
_KINDS = (Label.SYNONYM, Label.HYPERNYM, Label.ANTONYM, Label.SIBLING, Label.PART_OF)
MIX = {
    "NOUN": (39, 63, 32, 20, 19, 46, 25, 2, 6),
    "VERB": (13, 25, 33, 4, 0, 33, 13, 1, 1),
    "ADJ": (17, 3, 66, 0, 0, 7, 3, 1, 2),
    "ADV": (1, 0, 1, 0, 0, 1, 0, 0, 0),
}
SENSES = 1.4
"""A pair's chance goes with the share of its words' uses that have those senses, to this power."""

RARE_SENSES = 0.01
"""Two words count as unrelated if the senses that relate them have less than this share."""

NAMED_OPPOSITES = 0.4
"""Opposites are drawn far beyond their real share, so that few get yes. Only this share is labelled
as opposites, and the rest as not entailing, or siblings would be taken for contradictions."""

MIN_COUNT = 5
_CONCRETE = 4  # how much likelier a pair of physical things is to be drawn
_IDIOM = 0.45  # the cosine with its head, below which a compound may be an idiom
_NEIGHBOURS = 20


class _Related(NamedTuple):
    """A row for each pair of senses that WordNet relates."""

    x: Ints
    y: Ints
    labels: Ints
    shares: Floats  # of the two words' uses, that have these senses
    weights: Floats
    concrete: Bools


def wordnet_pairs(
    profiles: Profiles, wordnet: WordNetRelations, share: float, random: np.random.Generator
) -> tuple[Ints, Bools]:
    """Rows of (x, y), and the relations that each allows: this share of the numbers in `MIX`."""
    words, (x, y, labels, shares, chances, concrete) = _related(profiles, wordnet)
    keys, pair_of = np.unique(pair_keys(x, y), return_inverse=True)
    related = keys[np.bincount(pair_of, shares) > RARE_SENSES]
    tags = profiles.column("tag").copy()
    names = tags == TAGS.index("PROPN")
    tags[names] = TAGS.index("NOUN")
    # People ask about common words more than rare ones, and about names least.
    interest = np.minimum(profiles.column("count"), 20_000).astype(float) ** 0.35
    interest *= np.where(names, 0.15, 1)
    chances = chances * interest[x] * interest[y]
    # Most of WordNet's words are rare or abstract, and most of those in sentences are neither.
    inclusions = (tags[x] == TAGS.index("NOUN")) & np.isin(labels, [*ENTAILING, Label.PART_OF])
    inclusions |= labels == Label.HYPERNYM
    familiarity = profiles.column("count")[x].clip(150, 50_000) ** 0.35
    everyday = np.where(inclusions, familiarity * np.where(concrete, _CONCRETE, 1), 1)

    def draw(weights: Floats, size: int) -> Ints:
        if not weights.any():
            return np.empty(0, int)
        return random.choice(len(weights), size, p=weights / weights.sum())

    found: list[Ints] = []
    for tag, thousands in MIX.items():
        sizes = [round(1000 * share * n) for n in thousands]
        drawn = {}
        for label, size in zip(_KINDS, sizes, strict=False):
            rows = np.flatnonzero((tags[x] == TAGS.index(tag)) & (labels == label))
            spread = _spread(x[rows], y[rows], chances[rows], interest)
            rows = rows[draw(spread * everyday[rows], size)]
            drawn[label] = np.c_[x[rows], y[rows], labels[rows]]
        own = words[tags[words] == TAGS.index(tag)]
        common = own[draw(interest[own] ** (2.4 if tag == "NOUN" else 1.7), 20_000)]
        entailing = np.vstack([drawn[Label.SYNONYM], drawn[Label.HYPERNYM]])
        found += drawn.values()
        if len(entailing):
            found += map(_as_unrelated, _unrelated(profiles, common, entailing, sizes[5:], random))
        if tag == "NOUN":
            kinds = drawn[Label.HYPERNYM]
            found += _compounds(profiles, words, kinds, share, random)
            # A name's contexts say little, and make "John" look like a woman.
            drawn_names = own[draw(interest[own] ** 1.7 * names[own], round(5000 * share))]
            found.append(_mistakable(profiles, drawn_names, kinds, 150, random))
    x, y, labels = (rows := np.vstack(found)).T
    mistaken = (labels == Label.UNRELATED) & (among(pair_keys(x, y), related) | (x == y))
    rows, labels = rows[~mistaken, :2], labels[~mistaken]
    allowed = np.eye(len(Label), dtype=bool)[labels]
    unnamed = (labels == Label.ANTONYM) & (random.random(len(labels)) > NAMED_OPPOSITES)
    allowed[np.ix_(unnamed, [Label.SIBLING, Label.UNRELATED])] = True
    return rows, allowed


def pair_keys(x: Ints, y: Ints) -> Ints:
    """One number for a pair and for its reversal."""
    return np.minimum(x, y).astype(np.int64) << 32 | np.maximum(x, y)


def among(keys: Ints, ascending: Ints) -> Bools:
    return np.append(ascending, -1)[ascending.searchsorted(keys)] == keys


def _related(profiles: Profiles, wordnet: WordNetRelations) -> tuple[Ints, _Related]:
    """The words that WordNet has, and the pairs of them that it relates."""
    rows = np.flatnonzero(profiles.column("count") >= MIN_COUNT)
    members: dict[Key, list[tuple[int, float]]] = defaultdict(list)
    for row, word in zip(rows.tolist(), profiles.spell(rows), strict=True):
        for key, share in wordnet.wordnet.senses(word).items():
            members[key].append((row, share))
    found, synset = [], wordnet.wordnet.synset
    for key, firsts in members.items():
        for other, (label, steps) in wordnet.relatives(key).items():
            # A relation that takes many steps is one that fewer people would think of.
            weight = (0.15 if label == Label.ANTONYM else 0.87) ** max(steps - 1, 0)
            concrete = synset(key).concrete and synset(other).concrete
            least = 0.02 if label == Label.SIBLING else 0
            found += [
                (x, y, label, a * b, weight * (a * b) ** SENSES, concrete)
                for y, b in members.get(other, ())
                for x, a in firsts
                if x != y and a * b > least
            ]
    *columns, shares, weights, concrete = np.array(found).reshape(-1, 6).T
    x, y, labels = (column.astype(int) for column in columns)
    words = np.unique([row for each in members.values() for row, _ in each]).astype(int)
    return words, _Related(x, y, labels, shares, weights, concrete > 0)


def _spread(x: Ints, y: Ints, chances: Floats, interest: Floats) -> Floats:
    """Lower the chances of words with very many pairs, or "person" would be half of them."""
    for side in (x, y) if len(x) else ():
        load = np.bincount(side, chances)[side] / interest[side]
        chances = chances / (load + np.median(chances) / np.median(interest[side])) ** 0.4
    return chances


def _unrelated(
    profiles: Profiles, words: Ints, entailing: Ints, sizes: list[int], random: np.random.Generator
) -> Iterator[Ints]:
    """Pairs that are mostly unrelated, and that look more and more as if they were not."""

    def neighbours(queries: Ints, others: Ints) -> Ints:
        first, second = (profiles.vectors("meaning", rows) for rows in (queries, others))
        return _near(first, second, _NEIGHBOURS, random)

    anyhow, switched, near, cousins = sizes
    yield random.choice(words, (anyhow, 2))
    yield np.c_[random.choice(entailing[:, 0], switched), random.choice(entailing[:, 1], switched)]
    x, others = random.choice(words, near), random.choice(words, 2500)
    yield np.c_[x, others[neighbours(x, others)]]
    x, pairs = random.choice(entailing[:, 0], cousins), random.choice(entailing, 3000)
    yield np.c_[x, pairs[neighbours(x, pairs[:, 0]), 1]]


def _compounds(
    profiles: Profiles, words: Ints, kinds: Ints, share: float, random: np.random.Generator
) -> Iterator[Ints]:
    """Compounds with their heads, and with the categories that they are most easily taken for.

    A compound also entails through its head, so its own evidence can be held to a higher standard.
    """
    heads = profiles.column("head")
    compounds = np.flatnonzero((heads >= 0) & (profiles.column("tag") == TAGS.index("NOUN")))
    listed = among(compounds, words)
    # One that WordNet does not list is no idiom, and so is a kind of its head.
    plain = random.permutation(compounds[~listed])[: round(3000 * share)]
    yield np.c_[plain, heads[plain], np.full(len(plain), Label.HYPERNYM)]
    if listed.any() and len(kinds):
        # Of all these, the pairs that WordNet relates are dropped later.
        x = random.choice(compounds[listed], round(10_000 * share))
        yield _mistakable(profiles, x, kinds, 250, random)
        above = np.full(len(heads), -1)
        above[kinds[:, 0]] = kinds[:, 1]
        yield _as_unrelated(np.c_[x, above[heads[x]]][above[heads[x]] >= 0])
        # WordNet does not put "gold medal" under "medal", so its silence alone makes no idiom.
        idioms = x[profiles.cosines(x, heads[x]) < _IDIOM].repeat(2)
        yield _as_unrelated(np.c_[idioms, heads[idioms]])


def _mistakable(
    profiles: Profiles, x: Ints, kinds: Ints, size: int, random: np.random.Generator
) -> Ints:
    """Each word as unrelated to one of so many categories whose members it is most like."""
    if not len(kinds):
        return kinds
    y = random.choice(kinds[:, 1], 1500)
    owners, members, weights = profiles.lists("hyponyms").of(y)
    centres = np.zeros((len(y), TOPIC + SYNTAX), np.float32)
    np.add.at(centres, owners, profiles.vectors("meaning", members) * weights[:, None])
    nearest = _near(profiles.vectors("meaning", x), unit(centres), size, random)
    return _as_unrelated(np.c_[x, y[nearest]])


def _near(queries: Floats, vectors: Floats, size: int, random: np.random.Generator) -> Ints:
    """For each query, any one of so many of the vectors that are nearest to it."""
    nearest = np.argpartition(-(queries @ vectors.T), size, axis=1)
    return nearest[np.arange(len(queries)), random.integers(size, size=len(queries))]


def _as_unrelated(pairs: Ints) -> Ints:
    return np.c_[pairs, np.full(len(pairs), Label.UNRELATED)]
