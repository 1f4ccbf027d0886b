"""The words that make one clause depend on another."""

from typing import NamedTuple

from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity
from ccds_spark.inference.signatures.tables import each, listed


class Subordinator(NamedTuple):
    name: str
    clause: Polarity = UP
    asserts_clause: bool = True
    asserts_main: bool = True


IF = Subordinator("if", DOWN, False, False)

QUALIFIER = Subordinator("as qualified", FLAT, False, False)  # Its condition is no clause.

SUBORDINATORS = {
    **each("if, whenever, wherever, provided, providing, assuming, supposing, in case", IF),
    **each("provided that, providing that, assuming that, supposing that, as long as", IF),
    **each("so long as, on condition that, on the condition that, in the event that", IF),
    **each("subject to, barring, otherwise, in that case, in case of, in the event", QUALIFIER),
    **each("if only, little did, would - be, respectively, in total, jointly", QUALIFIER),
    **each(
        "in the case of, at worst, at best, for all i know, as far as i, as far as we", QUALIFIER
    ),
    **{f"should {x}": QUALIFIER for x in listed("it, he, she, they, we, you, the, any")},
    "unless": Subordinator("unless", UP, False, False),
    **each("even if, whether", Subordinator("even if", DOWN, False)),
    **each("because, since", Subordinator("because")),
    **each("although, though, even though, whereas", Subordinator("although")),
    **each("while, whilst, when, as, with", Subordinator("while")),
    **each("after, once", Subordinator("after")),
    "before": Subordinator("before", FLAT),
    **each("until, till", Subordinator("until", FLAT, False, False)),
}
"""A condition that is not read as a clause of its own qualifies its whole sentence."""

TEMPORAL = listed("when, where, once, after, before")
"""These set a condition if they speak of the future, or of what always happens."""
