"""A derivation as a DisCoPy pregroup diagram."""

from typing import Any

from ccds_spark.composition.derivations import Derivation
from ccds_spark.composition.reductions import reduction
from ccds_spark.errors import CcdsError


def diagram(derivation: Derivation) -> Any:
    """A `Word` for each word as it was written, and then the cups."""
    try:
        from discopy.grammar.pregroup import Cup, Id, Ob, Ty, Word
    except ImportError:
        raise CcdsError("diagrams need DisCoPy: pip install 'ccds-spark[diagrams]'") from None

    forms, (types, cups) = reduction(derivation)
    words = (
        Word(form, Ty(*(Ob(*wire) for wire in type_.wires)))
        for form, type_ in zip(forms, types, strict=True)
    )
    found = Id().tensor(*words)
    open_wires = list(range(len(found.cod)))
    for left, _ in cups:
        at, wires = open_wires.index(left), found.cod
        found >>= wires[:at] @ Cup(wires[at], wires[at + 1]) @ wires[at + 2 :]
        del open_wires[at : at + 2]
    return found
