"""Determiners, pronouns, and the nouns that act like them."""

from math import inf
from typing import Literal, NamedTuple, TypeAlias

from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity
from ccds_spark.inference.signatures.tables import each, listed

Force: TypeAlias = Literal[
    "definite", "indefinite", "existential", "number", "universal", "generic", "other"
]

INTERSECTIVE = ("definite", "indefinite", "existential", "number")
"""With these forces, *Q dogs that bark run* says what *Q dogs bark and run* does."""


class Quantifier(NamedTuple):
    """In *every dog barks*, the restrictor is *dog* and the scope is *barks*."""

    name: str
    force: Force
    restrictor: Polarity = UP
    scope: Polarity = UP
    least: float = 1  # how many things it says there are
    most: float = inf
    is_part: bool = False  # *Some of the dogs* are not *the dogs*.


BARE = Quantifier("", "indefinite")
A = Quantifier("a", "indefinite")
A_PORTION = Quantifier("", "indefinite")  # As in *a group of dogs*, which is never generic.
THE = Quantifier("the", "definite")
SOME = Quantifier("some", "existential")
ANY = Quantifier("any", "existential")  # Also what *no* denies. It is blind to number.
EVERY = Quantifier("every", "universal", DOWN)
GENERIC = Quantifier("", "generic", DOWN)
RULE = Quantifier("", "other", FLAT, least=0)  # As in *late payments will incur a fee*.
KIND = Quantifier("", "indefinite", FLAT)  # As in *cheap wine is bad*.
MANY = Quantifier("many", "other", least=3)
A_FEW = Quantifier("a few", "existential", least=3)
MOST = Quantifier("most", "other", FLAT)

DETERMINERS = {
    **each("a, an, a single, another, one", A),
    **each("the, this, that, these, those", THE),
    **each("some, at least some, at least one, one or more", SOME),
    **each("any, either, no, none, neither", ANY),
    **each("every, each, all, every single, each and every", EVERY),
    **each(
        "several, at least several, a number, multiple, various",
        Quantifier("several", "existential", least=3),
    ),
    **each("a few, at least a few", A_FEW),
    **each("many, much, numerous, a lot, lots, plenty, a great deal", MANY),
    **each("most, the majority, a majority, more than half", MOST),
    **each("half, at least half", Quantifier("half", "other", FLAT)),
    **each(
        "few, hardly any, scarcely any, almost no, almost none",
        Quantifier("few", "other", DOWN, DOWN, least=0),
    ),
    **each("less than half, at most half", Quantifier("under half", "other", FLAT, DOWN, 0)),
    "little": Quantifier("little", "other", FLAT, FLAT, 0),
    "both": Quantifier("both", "universal", FLAT, least=2),
    "only": Quantifier("only", "other", FLAT, FLAT),
    **{x: Quantifier(x, "other", FLAT, FLAT) for x in listed("only some, only a few, only half")},
    "the only": Quantifier("the only", "definite", FLAT),
}

NEGATIVE_DETERMINERS = listed("no, none, neither")

WEAKER = {
    "both": listed("the, most, half"),
    "every": listed("most, half"),
    "most": listed("half"),
    **each("only, the only", listed("the")),
}
"""What a quantifier implies, beyond what follows from its numbers."""


class Bound(NamedTuple):
    """Words before a number n. They allow from n + `below` to n + `above` things."""

    polarity: Polarity
    below: float
    above: float


BOUNDS = {
    "at least": Bound(UP, 0, inf),
    **each("no less than, no fewer than, not less than, not fewer than", Bound(UP, 0, inf)),
    **each("more than, over", Bound(UP, 1, inf)),
    **each("at most, up to, no more than, not more than", Bound(DOWN, -inf, 0)),
    **each("less than, fewer than, under", Bound(DOWN, -inf, -1)),
    **each("exactly, precisely, only, just", Bound(FLAT, 0, 0)),
}

APPROXIMATORS = listed("almost, nearly, about, around, roughly, approximately, virtually")

INDEFINITE_PRONOUNS = {
    f"{prefix}{ending}": (determiner, noun)
    for prefix, determiner in (("some", "a"), ("any", "any"), ("every", "every"), ("no", "no"))
    for ending, noun in (("one", "person"), ("body", "person"), ("thing", "something"))
}
"""Each stands for a determiner and a noun."""

PERSONAL_PRONOUNS = {
    **each("i, me, my, myself", "i"),
    **each("you, your, yourself", "you"),
    **each("he, him, his", "he"),
    **each("she, her", "she"),
    **each("it, its", "it"),
    **each("we, us, our", "we"),
    **each("they, them, their", "they"),
}

RELATIVE_PRONOUNS = listed("who, whom, which, that")

MEASURES = listed("""
    group, crowd, bunch, couple, pair, cluster, herd, flock, pack, handful,
    amount, quantity, piece, slice, bit, chunk, strip, sheet, pile, stack, row, series, variety,
    kind, sort, type, total, dozen, hundred, thousand, million
""")
"""Nouns that only portion out another: a group of dogs is dogs."""

CONTAINERS = listed("""
    bag, barrel, basket, bottle, bowl, box, bucket, can, carton, crate, cup, glass, jar, jug, mug,
    packet, plate, pot, sack, tray
""")
"""A glass of milk is a glass, and it is milk."""

COLLECTIVES = listed("crowd, group, couple, team, family, audience, crew, herd, flock")
"""These are singular, and name several things."""

NAMED_PLACES = listed("city, town, village, state, county, province, island, kingdom, republic")
"""The city of Boston is Boston."""

FRACTIONS = listed("""
    percent, third, quarter, fifth, tenth, fraction, minority, percentage, proportion
""")
"""A tenth of the patients who smoke may be no tenth of the patients."""

AGGREGATES = listed("""
    number, rate, price, cost, value, level, share, proportion, percentage, average, age, size,
    sale, frequency, risk, chance, probability
""")
"""What follows *of* after one of these is flat: the price of wine, the price of red wine."""
