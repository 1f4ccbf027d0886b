"""Tell a file's format from its name and first lines, and refuse other kinds of text."""

import io
import re
from collections import Counter
from typing import Any

from ccds_spark.corpus import prose, streams
from ccds_spark.corpus.archives import TAR, ZIP
from ccds_spark.corpus.blocks import file_name, wrong_encoding
from ccds_spark.corpus.formats import FORMATS, delimited
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.tagsets import ANY
from ccds_spark.errors import CcdsError

UNREAD = "unread"
"""The format of a file that is skipped whole, as one bad record."""

_HEAD_BYTES = 8192
_MAX_HEAD_BYTES = 1 << 25
_OPENINGS = {name: re.compile(kind.opening) for name, kind in FORMATS.items() if kind.opening}
# Blank lines, comments, declarations and lines of markup, which tell nothing yet.
_PREAMBLE = re.compile(r"(?:\s+|<!--(?s:.*?)(?:-->|\Z)|<!DOCTYPE[^[>]*\[[^]]*|<[^>]*>?|#.*)*+")
_TAR_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst")
_TAR_BYTES = re.compile(rb".{257}ustar[\0 ][0 ]", re.DOTALL)
_WRONG_KIND = "this kind of file cannot be read as a corpus; unpack it, or convert it to plain text"
_COLUMN_NAME = re.compile(r"[\w.-]*")
_FOREIGN_SUFFIXES = (
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".ods", ".ppt", ".pptx",
    ".7z", ".rar", ".lz4", ".arrow", ".npy", ".npz", ".pkl", ".pickle", ".sqlite",
    ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".tif", ".tiff", ".ico", ".heic",
    ".mp3", ".wav", ".flac", ".ogg", ".mp4", ".mov", ".py", ".pyc", ".ipynb", ".sh",
)  # fmt: skip
_FOREIGN_BYTES = re.compile(
    rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8[79]a|7z\xbc\xaf|Rar!\x1a|\x7fELF"
    rb"|PK\x03\x04"
)
_MARKUP_START = re.compile(r"""<(?!unk>)([?!]|[A-Za-z][\w:.-]*(/?>|\s+[\w:-]+=))""")
_JSON_ARRAY = re.compile(r'\[\s*(\{\s*"|"[^"]*"\s*,\s*")')
_TREE = re.compile(r"\(\s*\(?[A-Z-]+\s+\([A-Z]")
_TAG = re.compile(r"""</[A-Za-z][\w:]*>|<[A-Za-z][\w:]* [\w:-]+=["']|<p ?/?>""")
_TAGGED_WORD = re.compile(r"[/_][A-Za-z][A-Za-z0-9$]{1,4}(?!\S)")
_ONE_WORD = re.compile(r"[^\s。]{1,25}")  # A sentence of Chinese has no spaces either.


class _Refusal(CcdsError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause


class NotText(_Refusal):
    """A file's start shows that it cannot be read as it is."""

    def __str__(self) -> str:
        return f"{self.path}:1: {self.cause}"


class Stray(_Refusal):
    """A kind of file that lies beside a corpus without being part of it."""

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def is_foreign(path: str) -> bool:
    """Whether a file's name shows that it is no corpus."""
    return _plain_name(path).endswith(_FOREIGN_SUFFIXES)


def wrong_kind(path: str) -> Stray:
    return Stray(path, _WRONG_KIND)


def _plain_name(path: str) -> str:
    name = file_name(path).lower()
    return name.rpartition(".")[0] if name.endswith(streams.COMPRESSED) else name


def detect(stream: Any, path: str, settings: IngestSettings) -> str:
    """The name of the format of a file, given as it is stored."""
    name, chosen = _plain_name(path), settings.format
    if name.endswith(".zip"):
        return ZIP
    content = streams.decompress(stream, path)
    head = content.read(_HEAD_BYTES)
    if name.endswith(_TAR_SUFFIXES) or _TAR_BYTES.match(head):
        return TAR
    if is_foreign(path) and (chosen == "auto" or _FOREIGN_BYTES.match(head)):
        raise wrong_kind(path)
    if _FOREIGN_BYTES.match(head):
        raise NotText(path, _WRONG_KIND)
    named = next((key for key, kind in FORMATS.items() if name.endswith(kind.suffixes)), None)
    given = named if chosen == "auto" else chosen
    if given == "parquet" or (chosen == "auto" and head.startswith(b"PAR1\x15")):
        return "parquet"

    # A table that cannot be read is likely to describe the corpus, and not to be part of it.
    is_table = chosen == "auto" and given in ("csv", "tsv")
    text = _decoded(head, settings)
    undecoded = text.count(streams.NOT_TEXT) > max(1, len(text) // 4)  # not just a bad record
    if undecoded or text.startswith(2 * streams.NOT_TEXT):  # UTF-16's byte-order mark
        raise (Stray if is_table else NotText)(path, wrong_encoding(settings))
    if is_table:
        _, columns = delimited.header(text, settings.text_column)
        if delimited.position(columns, settings.text_column) is None:
            raise Stray(path, delimited.no_column(columns, settings.text_column))
    if _JSON_ARRAY.match(text) and chosen != "text":
        raise NotText(path, "a JSON array; write one object a line, as jq -c '.[]' does")
    if given:
        return given

    while not (found := _by_opening(text, settings)) and len(head) < _MAX_HEAD_BYTES:
        if len(_PREAMBLE.sub("", text, count=1)) > 500 or not (more := content.read(7 * len(head))):
            break
        head += more
        text = _decoded(head, settings)
    if not found and (looks_like := _not_prose(text[:_HEAD_BYTES])):
        raise NotText(
            path,
            f"looks like {looks_like}, not prose; set ingest.format to one of "
            f"{', '.join(FORMATS)} (text reads it as it is)",
        )
    return found or "text"


def _decoded(head: bytes, settings: IngestSettings) -> str:
    return streams.decode(io.BytesIO(head), settings.encoding).read().lstrip("\ufeff \t\n")


def _by_opening(head: str, settings: IngestSettings) -> str | None:
    for name, opening in _OPENINGS.items():
        if opening.match(head):
            return name
    if settings.text_column.casefold() in head[:_HEAD_BYTES].partition("\n")[0].casefold():
        delimiter, columns = delimited.header(head, settings.text_column)
        has_text = delimited.position(columns, settings.text_column) is not None
        # Prose has a space after a comma.
        is_header = all(map(_COLUMN_NAME.fullmatch, columns)) and ", " not in head.split("\n", 1)[0]
        if has_text and len(columns) > 1 and is_header:
            return "tsv" if delimiter == "\t" else "csv"
    return None


def _not_prose(head: str) -> str | None:
    if "<" in head:
        head = prose.INLINE_TAG.sub("", head).lstrip()
        words = head.count(" ") + head.count("\n") + 1
        opens_a_page = _MARKUP_START.match(head) and not prose.BLOCK_TAG.match(head)
        if opens_a_page or len(_TAG.findall(head)) > max(2, words / 50):
            return "markup"
    if _TREE.match(head):
        return "bracketed trees"
    sample = head[:1000]
    if len(_TAGGED_WORD.findall(sample)) > max(2, sample.count(" ") / 2):
        return "tagged words"
    lines = [text for line in head.split("\n", 60)[:60] if (text := line.strip())]
    if len(lines) >= 3:
        tabs, count = Counter(line.count("\t") for line in lines).most_common(1)[0]
        if tabs and count > 0.6 * len(lines):
            return "a table"
    if len(lines) >= 8 and sum(map(_is_token_line, lines)) > 0.7 * len(lines):
        return "a token a line"
    return None


def _is_token_line(line: str) -> bool:
    """One word, or a few fields with a tag among them."""
    fields = line.split(None, 12)
    tagged = len(fields) <= 12 and any(field.isupper() and field in ANY for field in fields[1:5])
    return tagged or bool(_ONE_WORD.fullmatch(line))
