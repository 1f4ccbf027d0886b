"""Tell a file's format from its name and first lines, and refuse other kinds of text."""

import io
import re
from collections import Counter
from typing import IO

from ccds_spark.corpus import streams
from ccds_spark.corpus.blocks import file_name, wrong_encoding
from ccds_spark.corpus.formats import FORMATS
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.tagsets import ANY
from ccds_spark.errors import CcdsError

ZIP = "zip"
"""The format of a zip. Each file inside has a format of its own."""

_HEAD_BYTES = 8192
_OPENINGS = {name: re.compile(kind.opening) for name, kind in FORMATS.items() if kind.opening}
_TABLE_SUFFIXES = (".csv", ".tsv")
_FOREIGN_SUFFIXES = (
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".ods", ".ppt", ".pptx",
    ".tar", ".tgz", ".7z", ".rar", ".lz4", ".arrow", ".npy", ".npz", ".pkl", ".pickle", ".sqlite",
    ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".tif", ".tiff", ".ico", ".heic",
    ".mp3", ".wav", ".flac", ".ogg", ".mp4", ".mov", ".py", ".pyc", ".ipynb", ".sh",
)  # fmt: skip
_FOREIGN_BYTES = re.compile(
    rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8[79]a|7z\xbc\xaf|Rar!\x1a|\x7fELF"
    rb"|PK\x03\x04|.{257}ustar[\0 ][0 ]",
    re.DOTALL,
)
_MARKUP_START = re.compile(r"""<(?!unk>)([?!]|[A-Za-z][\w:.-]*(/?>|\s+[\w:-]+=))""")
_JSON_ARRAY = re.compile(r'\[\s*(\{\s*"|"[^"]*"\s*,\s*")')
_TREE = re.compile(r"\(\s*\(?[A-Z-]+\s+\([A-Z]")
_TAG = re.compile(r"""</[A-Za-z][\w:]*>|<[A-Za-z][\w:]* [\w:-]+=["']|<(?:br|p) ?/?>""")
_TAGGED_WORD = re.compile(r"[/_][A-Za-z][A-Za-z0-9$]{1,4}(?!\S)")
_ONE_WORD = re.compile(r"[^\s。]{1,25}")  # A sentence of Chinese has no spaces either.


def is_foreign(path: str, settings: IngestSettings) -> bool:
    """Whether a file's name shows that it is no corpus. CSV and TSV need a chosen format."""
    name = _plain_name(path)
    is_table = settings.format == "auto" and name.endswith(_TABLE_SUFFIXES)
    return is_table or name.endswith(_FOREIGN_SUFFIXES)


def wrong_kind(path: str) -> CcdsError:
    return CcdsError(
        f"{path}: this kind of file cannot be read as a corpus; unpack it or convert it to "
        "plain text or JSON Lines, or leave it out with a glob such as 'folder/*.txt'"
    )


def _plain_name(path: str) -> str:
    name = file_name(path).lower()
    return name.rpartition(".")[0] if name.endswith(streams.COMPRESSED) else name


def detect(stream: IO[bytes], path: str, settings: IngestSettings) -> str:
    """The name of the format of a file, given as it is stored."""
    name = _plain_name(path)
    if name.endswith(".zip"):
        return ZIP
    head = streams.decompress(stream, path).read(_HEAD_BYTES)
    chosen = settings.format
    if _FOREIGN_BYTES.match(head) or (chosen == "auto" and is_foreign(path, settings)):
        raise wrong_kind(path)
    named = [key for key, kind in FORMATS.items() if name.endswith(kind.suffixes)]
    given = named[:1] if chosen == "auto" else [chosen]
    if given == ["parquet"] or (chosen == "auto" and head.startswith(b"PAR1\x15")):
        return "parquet"
    text = streams.decode(io.BytesIO(head), settings.encoding).read().lstrip("\ufeff \t\n")
    undecoded = text.count(streams.NOT_TEXT) > max(1, len(text) // 4)  # not just a bad record
    if undecoded or text.startswith(2 * streams.NOT_TEXT):  # UTF-16's byte-order mark
        raise CcdsError(f"{path}:1: {wrong_encoding(settings)}")
    if _JSON_ARRAY.match(text) and chosen != "text":
        raise CcdsError(f"{path}:1: a JSON array; write one object a line, as jq -c '.[]' does")
    return given[0] if given else _by_content(text, path)


def _by_content(head: str, path: str) -> str:
    for name, opening in _OPENINGS.items():
        if opening.match(head):
            return name
    if looks_like := _not_prose(head):
        raise CcdsError(
            f"{path}:1: looks like {looks_like}, not prose; set ingest.format to one of "
            f"{', '.join(FORMATS)} (text reads it as it is)"
        )
    return "text"


def _not_prose(head: str) -> str | None:
    words = head.count(" ") + head.count("\n") + 1
    if _MARKUP_START.match(head) or len(_TAG.findall(head)) > max(2, words / 50):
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
