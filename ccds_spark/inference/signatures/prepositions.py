"""Prepositions and particles."""

from ccds_spark.inference.signatures.polarity import DOWN, FLAT
from ccds_spark.inference.signatures.tables import each, listed

_EXCEPT = "except, except for, but, save, excluding, other than, apart from, with exception of"

PREPOSITIONS = {
    "without": DOWN,
    **each(f"{_EXCEPT}, instead of, rather than", FLAT),
}
"""Those whose nouns are not upward."""

FIXED_PREPOSITIONS = listed(f"{_EXCEPT}, according to, than, depending on, minus, per")
"""Their phrases cannot be dropped."""

EXCLUDING = listed("rather than, instead of, except")
"""A conjunct that follows one of these is left out."""

EXEMPLIFYING = listed("including, such as")
"""Their noun is one of the things that the noun before them names."""

ASSERTING_PREPOSITIONS = listed("after, by, despite, since")
"""Whoever left after eating, ate."""

RELATIONAL_NOUNS = listed("front, top, back, middle, side, edge, spite, behalf, place")
"""With no article, these are part of a preposition: *in front of*."""

REGIONS = listed("top, middle, center, centre, side, edge, end, corner, bottom, surface")
"""What is on the side of a hill is on the hill."""

_BESIDE = "beside, next to, by, alongside"
_NEAR = "near, close to, near to, nearby"

WIDER_PREPOSITIONS = {
    **each("in, inside, inside of, within", listed("in, inside, inside of, within, at, wearing")),
    "into": listed("in, to, inside"),
    **each("on, upon, atop, on top of", listed("on, upon, atop, on top of, at")),
    **each("onto, on to", listed("on, onto, to")),
    **each("under, beneath, underneath, below", listed("under, beneath, underneath, below")),
    **each("over, above", listed("over, above")),
    **each(_BESIDE, listed(f"{_BESIDE}, {_NEAR}")),
    **each(_NEAR, listed(f"{_NEAR}, by")),
    **each("behind, in front of, around", listed(_NEAR)),
    **each("holding, carrying", listed("with")),
    "wearing": listed("in, with"),
    "riding": listed("on"),
    **each("off, off of", listed("off, off of, from")),
    "out of": listed("from, out"),
    **each("outside, outside of, outdoors", listed("outside, outside of, outdoors")),
    **each("to, toward, towards", listed("toward, towards")),
    **each("through, throughout, among, amid", listed("in, among")),
    **each("along, across, down", listed("on, along")),
    **each("about, regarding, concerning", listed("about, regarding, concerning")),
}
"""What each implies."""

OPPOSITE_PREPOSITIONS = frozenset(
    frozenset((first, second))
    for firsts, seconds in (
        ("with, in", "without"),
        ("for", "against"),
        ("before", "after"),
        ("up", "down"),
        ("on, onto", "off, off of"),
        ("in, into, inside, indoors", "out, out of, outside, outside of, outdoors"),
        ("over, above, on top of", "under, below, beneath, underneath"),
        ("in front of", "behind"),
        ("to, toward, towards", "from, away from"),
        (f"{_BESIDE}, {_NEAR}", "far from"),
    )
    for first in listed(firsts)
    for second in listed(seconds)
)

CONVERSES = {
    **{word: word for word in listed(f"{_BESIDE}, near, close to, far from, opposite") - {"by"}},
    **each("above, on top of", "below"),
    **each("below, under, beneath, underneath", "above"),
    "behind": "in front of",
    "in front of": "behind",
}
"""If the cup is above the plate, the plate is below the cup."""

LOCATIVE = listed(f"""
    in, inside, inside of, within, on, atop, on top of, under, beneath, underneath, below, above,
    behind, in front of, outside, outside of, outdoors, indoors, among, between, at, with,
    {_BESIDE}, {_NEAR}
""")
"""Whoever does something in a place is in that place."""

SPATIAL = LOCATIVE.union(*OPPOSITE_PREPOSITIONS)

GOVERNED = listed("at, to, for, with, about, on, upon, of, in, against, from, into")
"""A predicate may choose one of these for what another takes as its object: *look at*, *see*."""
