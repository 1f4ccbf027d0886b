"""Prepare running text for an annotator, to which a newline ends a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ccds_spark.corpus.settings import LineBreaks

_WIDTHS = range(25, 161)  # the margins at which people wrap text
_SAMPLE_LINES = 500
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]]*(?!\S)""")
_INNER_END = re.compile(r"""[.!?]["'”’)\]]* """)
_FINISHED = re.compile(r"""[.!?:]["'”’)\]]*$""")
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?>"""
INLINE_TAG = re.compile(
    rf"</?(?:a|b|big|br|cite|code|del|em|font|i|ins|mark|small|span|strike|strong|su[bp]|tt|u)"
    rf"{_ATTRIBUTES}",
    re.IGNORECASE,
)
"""The HTML that reviews and posts have inside their sentences."""
BLOCK_TAG = re.compile(
    rf"</?(?:blockquote|div|h[1-6]|hr|img|li|[ou]l|p|pre){_ATTRIBUTES}", re.IGNORECASE
)
# Best first: a blank line, a line that ends a sentence, any line, a sentence, a word.
_BREAKS = [
    re.compile(f".*{pattern}", re.DOTALL)
    for pattern in (r"\n[ \t]*\n", r"[.!?][ \t]*\n", r"\n", r"[a-z]{4}[.!?] (?=[A-Z])", r"\s")
]
_ENOUGH_BREAKS = 4  # Fewer lines than this can be of one length by chance.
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


def without_html(text: str) -> str:
    r"""Text without the tags of web formatting, which would be counted as words.

    Those in capitals stay, as `<A>` and `<P>` are as likely to be notation.

    >>> without_html("<b>Great</b> film.<br />If a < b")
    'Great film.\n\nIf a < b'
    """

    def gap(tag: re.Match[str]) -> str:
        if not tag[0].lstrip("</")[0].islower():
            return tag[0]
        return "\n\n" if tag.re is BLOCK_TAG or tag[0].startswith("<br") else ""

    return INLINE_TAG.sub(gap, BLOCK_TAG.sub(gap, text)) if "<" in text else text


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


def _is_full(line: str, following: str, width: int, share: float = 0.7) -> bool:
    """Whether the margin broke the line. Headings and the ends of paragraphs are shorter."""
    return len(line) + 1 + len(following.partition(" ")[0]) >= share * width


def _wrapped_width(lines: list[str]) -> int | None:
    """The margin of hard-wrapped lines: they are punctuated, but break in mid-sentence."""
    sample = range(0, len(lines) - 1, 1 + len(lines) // _SAMPLE_LINES)
    breaks = [(lines[i], lines[i + 1]) for i in sample if lines[i] and lines[i + 1]]
    if not breaks:
        return None
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if width not in _WIDTHS:
        return None
    open_ = [pair for pair in breaks if not (_FINISHED.search(pair[0]) or pair[1][0].isupper())]
    running_on = [pair for pair in open_ if _is_full(*pair, width)]
    punctuated = sum(bool(_SENTENCE_END.search(following)) for _, following in breaks)
    if len(running_on) < 0.3 * len(breaks) or punctuated < 0.1 * len(breaks):
        return None

    # A margin does not know where sentences end, so few end at it. Most messages end with one.
    at_margin = sum(bool(_FINISHED.search(pair[0])) and _is_full(*pair, width) for pair in breaks)
    inside = sum(
        bool(_INNER_END.search(line)) for line in {line for pair in breaks for line in pair}
    )
    if at_margin > inside + 0.2 * len(running_on):
        return None
    # A line breaks in mid-sentence only because the next word did not fit.
    if len(running_on) >= _ENOUGH_BREAKS:
        forced = sum(_is_full(*pair, width, 0.85) for pair in open_)
        return width if forced >= 0.8 * len(open_) else None
    longest = max(len(line) for pair in breaks for line in pair)
    exact = all(_is_full(*pair, longest + 1, 1) for pair in open_)
    return width if exact and not breaks[0][0][0].islower() else None
