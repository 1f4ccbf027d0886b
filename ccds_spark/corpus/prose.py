"""Prepare running text for an annotator, to which a newline ends a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ccds_spark.corpus.settings import LineBreaks

_WIDTHS = range(25, 161)  # the margins at which people wrap text
_SAMPLE_LINES = 500
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]]*(?!\S)""")
_FINISHED = re.compile(r"""[.!?:]["'”’)\]]*$""")
# Best first: a blank line, a line that ends a sentence, any line, a sentence, a word.
_BREAKS = [
    re.compile(f".*{pattern}", re.DOTALL)
    for pattern in (r"\n[ \t]*\n", r"[.!?][ \t]*\n", r"\n", r"[a-z]{4}[.!?] (?=[A-Z])", r"\s")
]
_REACH = 1 << 14  # how far back to look for a good break


def last_break(text: str) -> int:
    """The place near the end of a text where a cut does least harm."""
    for pattern in _BREAKS:
        if found := pattern.match(text, max(0, len(text) - _REACH)):
            return found.end()
    return len(text)


def parts(text: str, size: int) -> Iterator[str]:
    """A text in parts of at most `size` characters."""
    start = 0
    while len(text) - start > size:
        end = start + last_break(text[start : start + size])
        yield text[start:end]
        start = end
    yield text[start:]


def unwrap(text: str, line_breaks: LineBreaks) -> str:
    r"""Put each hard-wrapped paragraph on one line.

    >>> unwrap("It was the best of times, it was\nthe worst of times.\n\nThe end", "auto")
    'It was the best of times, it was the worst of times.\n\nThe end'
    """
    if line_breaks == "keep":
        return text
    breaks = text.count("\n")
    if line_breaks == "auto" and (not breaks or len(text) > _WIDTHS.stop * (breaks + 1)):
        return text
    lines = [line.strip() for line in text.split("\n")]
    width = 0 if line_breaks == "join" else _wrapped_width(lines)
    if width is None:
        return text
    joined = (
        line + (" " if line and following and _is_full(line, following, width) else "\n")
        for line, following in pairwise(lines)
    )
    return "".join(joined) + lines[-1]


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the margin broke the line. Headings and the ends of paragraphs are shorter."""
    return len(line) + 1 + len(following.partition(" ")[0]) >= 0.7 * width


def _wrapped_width(lines: list[str]) -> int | None:
    """The margin of hard-wrapped lines: they are punctuated, but break in mid-sentence."""
    sample = range(0, len(lines) - 1, 1 + len(lines) // _SAMPLE_LINES)
    breaks = [(lines[i], lines[i + 1]) for i in sample if lines[i] and lines[i + 1]]
    if not breaks:
        return None
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if width not in _WIDTHS:
        return None
    running_on = sum(
        _is_full(line, following, width)
        and not following[0].isupper()
        and not _FINISHED.search(line)
        for line, following in breaks
    )
    punctuated = sum(bool(_SENTENCE_END.search(following)) for _, following in breaks)
    return width if running_on >= 0.3 * len(breaks) and punctuated >= 0.1 * len(breaks) else None
