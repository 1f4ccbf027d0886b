"""Labels and ratings, as people and spreadsheets write them."""

import math
import re
from collections.abc import Sequence

_TRUE = "t true y yes + entails entailment entailed positive wahr vrai verdadero vero ja oui"
_FALSE = """
    f false n no - notentailment nonentailment noentailment notentailed neutral contradiction
    negative falsch faux falso nein non
"""
_LABELS = {**dict.fromkeys(_TRUE.split(), True), **dict.fromkeys(_FALSE.split(), False)}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


def label(cell: str) -> bool | None:
    """The label that a cell spells in words, if it does.

    >>> label("TRUE"), label("not_entailment"), label("maybe")
    (True, False, None)
    """
    word = cell.lower()
    return _LABELS.get(word, _LABELS.get(re.sub(r"(?<=\w)[ _-](?=\w)", "", word)))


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
    return label(cell) is not None or number(cell) is not None
