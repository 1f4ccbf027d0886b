"""WikiExtractor's output: `<doc id=... title=...>`, a title line, paragraphs, `</doc>`."""

import re
from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import unescape

from ccds_spark.corpus.blocks import BadRecords, Block, cut, wrong_encoding
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.streams import NOT_TEXT

OPENING = r"<doc\s"

_START = re.compile(r"\n(?=[ \t]*<doc[ >])")
_ATTRIBUTE = re.compile(r"""\b(id|title)=(["'])(.*?)\2(?=\s+\w+=|\s*>)""")
# WikiExtractor leaves these in the text, and links too if asked.
_LEFTOVER = re.compile(
    r"</?(?:a|br|ref|nowiki|templatestyles|section|onlyinclude|includeonly|noinclude|poem)"
    r'(?: \w+="[^"<\n]*")* ?/?>'
)


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return cut(stream, path, settings, lambda text: text.rfind("\n<doc ") + 1)


def texts(block: Block, settings: IngestSettings, bad: BadRecords) -> Iterator[Block]:
    following = block.line
    for record in _START.split(block.text):
        line, following = following, following + record.count("\n") + 1
        header, _, rest = record.strip().partition("\n")
        body, closed, after = rest.partition("</doc>")
        if not header:
            continue
        if fault := _fault(header, closed, after):
            cause = wrong_encoding(settings) if NOT_TEXT in record else fault
            bad.report(block.path, line, cause, len(record))
            continue
        if NOT_TEXT in header:
            bad.report_encoding(block.path, line, 0)
            header = header.replace(NOT_TEXT, "\ufffd")
        found = {name: value for name, _, value in _ATTRIBUTE.findall(header[:2000])}
        title, _, paragraphs = body.lstrip().partition("\n")
        if _unescape(title.strip().replace(NOT_TEXT, "\ufffd")) == _unescape(
            found.get("title", "")
        ):
            body = paragraphs
        name = found.get("id") or f"{block.document}:{line}"
        if NOT_TEXT in body:
            start = line + record.count("\n", 0, record.rindex(body))
            body = bad.without_undecoded(Block(block.path, start, body, name)).text
        yield Block(block.path, line, _LEFTOVER.sub(_gap, _unescape(body)), name)


def _fault(header: str, closed: str, after: str) -> str | None:
    if not header.startswith("<doc"):
        return "text outside <doc> and </doc>"
    if not closed:
        return "this <doc> has no </doc>"
    return "text follows the </doc> of this <doc>" if after else None


def _gap(tag: re.Match[str]) -> str:
    return "\n" if tag[0].startswith("<br") else ""


def _unescape(text: str) -> str:
    return unescape(text, {"&quot;": '"'})
