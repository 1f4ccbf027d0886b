"""Negation, modals, and the adverbs and adjectives that do more than add a detail."""

from typing import NamedTuple

from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity
from ccds_spark.inference.signatures.tables import each, listed
from ccds_spark.syntax.phrases import closed

NEGATIONS = listed("not, n't, never, no, neither, nowhere")


class Mode(NamedTuple):
    """A modal or an adverb that keeps its clause from being asserted."""

    name: str
    scope: Polarity = UP
    follows_from_fact: bool = False  # What happens, can happen.
    under_negation: bool = False  # *Cannot* is *not can*, but *must not* is not *not must*.


QUESTION = Mode("a question", FLAT)
QUALIFIED = Mode("as qualified", FLAT)  # No part of the sentence need hold without the rest.

MODES = {
    **each("can, could", Mode("can", follows_from_fact=True, under_negation=True)),
    **each("may, might, maybe, perhaps, possibly, potentially", Mode("may", UP, True)),
    **each("probably, likely, presumably", Mode("probably", UP, True)),
    **each("should, ought", Mode("should")),
    "must": Mode("must"),
    "would": Mode("would", under_negation=True),
    **each("allegedly, reportedly, supposedly, purportedly", Mode("allegedly")),
    **each("apparently, seemingly, arguably, ostensibly, theoretically", Mode("apparently")),
    **each("officially, nominally", Mode("officially")),
    **each("hopefully, ideally", Mode("hopefully")),
    **each("rarely, seldom, hardly, scarcely", Mode("rarely", DOWN)),
    **each("almost, nearly, virtually, practically", Mode("almost", FLAT)),
    **each("formerly, previously", Mode("formerly")),
}

WEAKER_MODES = {"must": ("should", "may"), "probably": ("may",)}

PERIPHRASES = {"able": MODES["can"], **each("have, need", MODES["must"]), "ought": MODES["should"]}
"""Before *to*, these are modals."""

EMPHATIC = listed("""
    ever, even, yet, at all, really, actually, also, indeed, just, certainly, definitely, clearly,
    obviously, surely, of course, without doubt, please, currently, now, then, anymore
""")
"""Adverbials that add nothing which could be false."""

REPLICAS = listed("toy, replica, imitation")
"""A toy gun is a toy, and no gun."""

NON_COMMITTAL = frozenset(
    {word.partition("/")[0] for word in closed.NON_COMMITTAL}
    | listed("almost, nearly, hardly, barely, less, least, non, ex, would-be, so-called, half")
    | listed("minus, partly, partially, mostly, attempted, aspiring, potential, deputy")
    | listed("assistant, vice, retired, proposed, planned, proclaimed, styled, called")
    | listed("unsuccessfully, vainly, accused, likely, expected, estimated, predicted, presumed")
    | REPLICAS
    | NEGATIONS
)
"""Modifiers that cannot be dropped: a fake gun is no gun."""

HABITUAL = listed("always, usually, generally, normally, typically, mostly, invariably")
"""These range over the occasions that their verb's phrases name: *always cries at weddings*."""

OCCASIONAL = listed("sometimes, occasionally")
"""These leave room for the opposite: whoever sometimes does not eat may sometimes eat."""

SINGLING_OUT = listed("""
    last, only, next, same, favorite, favourite, main, more, fewer, less, average, median, typical
""")
"""Like superlatives and ordinals, these make their noun flat: the last dog, the last animal."""
