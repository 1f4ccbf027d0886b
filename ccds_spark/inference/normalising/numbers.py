"""Numerals and ordinals, in words or in digits."""

import re
from collections.abc import Sequence

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_UNITS.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}

_ORDINALS = {re.sub("y$", "ie", word) + "th": n for word, n in _VALUES.items()}
_ORDINALS |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9}
_ORDINALS |= {"twelfth": 12, "hundredth": 100}

_DIGITS = re.compile(r"[0-9]{1,3}(,[0-9]{3}){1,4}|[0-9]{1,15}(\.[0-9]+)?")


def cardinal(words: Sequence[str]) -> float | None:
    """The number that some words spell, if they spell one.

    >>> cardinal(["two", "hundred", "five"]), cardinal(["1,500"]), cardinal(["dog"])
    (205.0, 1500.0, None)
    """
    total = group = 0.0
    for word in words:
        if word in _MULTIPLIERS:
            group = (group or 1) * _MULTIPLIERS[word]
            if _MULTIPLIERS[word] >= 1000:
                total, group = total + group, 0
        elif word in _VALUES:
            group += _VALUES[word]
        elif _DIGITS.fullmatch(word) and not group:
            group = float(word.replace(",", ""))
        else:
            return None
    return total + group


def ordinal(word: str) -> int | None:
    """The place that a word names, if it names one.

    >>> ordinal("twentieth"), ordinal("3rd"), ordinal("north")
    (20, 3, None)
    """
    if word[0].isdigit() and (match := re.fullmatch(r"([0-9]{1,9})(st|nd|rd|th)", word)):
        return int(match[1])
    return _ORDINALS.get(word)
