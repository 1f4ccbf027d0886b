"""Labels and ratings, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Sequence

CLASSES = ("entailment", "contradiction", "neutral")
RELATIONS = ("synonym", "hypernym", "hyponym", "antonym", "sibling", "part-of", "unrelated")
"""As `Model.relate` names them. The second word is the hypernym, and the first is the part."""

POSITIVE = ("yes", "entailment", "hypernym")

_SPELLINGS = {
    "yes": "t true y + entails entailed positive wahr vrai verdadero vero ja oui",
    "no": "f false n - notentailment nonentailment noentailment notentailed negative falsch faux "
    "falso nein non",
    **dict.fromkeys(CLASSES, ""),
    "synonym": "syn",
    "hypernym": "hyper hypernymy isa hyp1 hyp2 hyp3 hyp4",
    "hyponym": "rhyper rhyp1 rhyp2 rhyp3 rhyp4",
    "antonym": "ant",
    "sibling": "coord cohyp cohyponym sibl",
    "part-of": "partof",
    "unrelated": "random randomn randomv randomj norel",
    # Relations that `Model.relate` lacks. Datasets disagree on which word of `mero` is the part.
    "has-part": "haspart hasa",
    "mero": "meronym",
    "attribute": "attri attrib hasproperty",
    "event": "",
    "other": "",
}
_LABELS = {word: name for name, words in _SPELLINGS.items() for word in (name, *words.split())}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


def plain(cell: str) -> str:
    """A name without case, width or a final stop."""
    return unicodedata.normalize("NFKC", cell).lower().rstrip(".")


def label(cell: str) -> str | None:
    """The label that a cell spells in words, if it does: yes, no, a class or a relation.

    >>> label("TRUE"), label("not_entailment"), label("hyp-2"), label("maybe")
    ('yes', 'no', 'hypernym', None)
    """
    word = plain(cell)
    return _LABELS.get(word) or _LABELS.get(re.sub(r"(?<=\w)[ _-](?=\w)", "", word))


def is_label(cell: str) -> bool:
    """Whether a cell spells yes, no or a class. A relation's name is too often a plain word."""
    return label(cell) in ("yes", "no", *CLASSES)


def number(cell: str) -> float | None:
    """The finite number in a cell, if it holds one. A comma is a decimal point.

    >>> number("4,313"), number("nan")
    (4.313, None)
    """
    text = cell.replace("−", "-")
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return value if math.isfinite(value) else None


def are_row_numbers(cells: Sequence[str]) -> bool:
    return any(all(cell == str(i) for i, cell in enumerate(cells, first)) for first in (0, 1))


def is_value(cell: str) -> bool:
    return is_label(cell) or number(cell) is not None
