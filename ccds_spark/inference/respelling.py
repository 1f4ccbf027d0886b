"""Write out what the parser would lose: signs, missing apostrophes, and long ways to say *if*."""

import re

from ccds_spark.inference.signatures.subordinators import IF, SUBORDINATORS

_SIGNS = {
    "-": "minus", "\N{MINUS SIGN}": "minus", "<": "less than", ">": "more than",
    "<=": "at most", "≤": "at most", ">=": "at least", "≥": "at least",
}  # fmt: skip
_SIGN = re.compile(r"(?<![^\s(])(?:[-\N{MINUS SIGN}]|[<>]=? ?|[≤≥] ?)(?=[$£€]?\d)")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third"}  # These have other uses and parses.
_ORDINAL = re.compile(r"(?:1st|2nd|3rd)\b(?<![\w-]{4})")
_TENS = re.compile(r"(?i)\b((?:twen|thir|for|fif|six|seven|eigh|nine)ty)-(?=\w)")
_PERCENT = re.compile(r"(?<=\d) ?%| per cent\b")
_NEGATED = re.compile(
    r"(?i)\b(do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need|ai)nt\b"
)
_LONG_IFS = [phrase for phrase, word in SUBORDINATORS.items() if word is IF and " " in phrase]
_IF = re.compile(rf"(?i)(?<![^\s(])(?:{'|'.join(_LONG_IFS)})(?= (?!of ))")
_IF_KEYS = re.compile(" (?:that|long|case) ")  # Far quicker to look for.


def respell(text: str) -> str:
    """A text that means the same.

    >>> respell("It isnt -5, or > twenty-five, in 1990-95")
    "It isn't minus 5, or > twenty five, in 1990-95"
    """
    text = _SIGN.sub(lambda sign: f"{_SIGNS[sign[0].strip()]} ", text)
    text = _ORDINAL.sub(lambda digits: _ORDINALS[digits[0]], text)
    if _IF_KEYS.search(text):
        text = _IF.sub("if", text)
    if "%" in text or "per cent" in text:
        text = _PERCENT.sub(" percent", text)
    text = text.replace(" one another", " each other").replace(" not just a", " not only a")
    if "ty-" in (lower := text.lower()):
        text = _TENS.sub(r"\1 ", text)
    return _NEGATED.sub(r"\1n't", text) if "nt" in lower else text
