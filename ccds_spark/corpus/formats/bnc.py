"""The XML edition of the British National Corpus: a document a file.

Nearly all of a file is `<w>` and `<c>` elements that touch and are spelled one way. Each is
well-formed by itself, so Arrow reads the distinct ones, and a placeholder stands for each run of
them. An XML parser reads the little that is left, which includes words spelled any other way.
"""

import uuid
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import IO
from xml.parsers import expat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints, spans
from ccds_spark.corpus.blocks import BadRecords, Block, cut
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.streams import NOT_TEXT
from ccds_spark.corpus.tagged import MAX_ANNOTATED_TOKENS, Tagged
from ccds_spark.corpus.tagsets import CLAWS5

OPENING = r"(?s)(<[?!].*)?<bncDoc\b"
MAX_DEPTH = 100

_SEAM = "><"
_PLAIN_TOKEN = (
    r'^(w c5="[A-Z0-9-]+" hw="[^"<>&\n\t]+" pos="[A-Z]+">[^<>&\s][^<>&\n]*</w'
    r'|c c5="[A-Z]+">[^<>&\s][^<>&\n]*</c)$'
)
_PLACEHOLDER = f"run-{uuid.uuid4().hex[:8]}"  # a processing instruction that no file has
_TYPE = pa.schema({"form": pa.string(), "lemma": pa.string(), "tag": pa.string()})


def blocks(stream: IO[bytes], path: str, settings: IngestSettings) -> Iterator[Block]:
    return cut(stream, path, settings, lambda _: 0)


def tagged(blocks: Sequence[Block], settings: IngestSettings, bad: BadRecords) -> Tagged:
    blocks = [_without_undecoded(block, bad) for block in blocks]
    split = pc.split_pattern(pa.array([block.text for block in blocks], pa.string()), _SEAM)
    pieces = split.flatten().dictionary_encode()
    types, type_of_piece = _plain_tokens(pieces.dictionary)
    codes = type_of_piece[pieces.indices]
    outlines, run_starts, run_lengths = _outlines(pieces, codes >= 0, split.offsets.to_numpy())

    documents = []
    for block, outline in zip(blocks, outlines, strict=True):
        if (document := _Document(block, run_lengths)).parse(outline, bad):
            documents.append(document)

    # The parser's own words go after Arrow's, as runs of one.
    others = [word for document in documents for word in document.words]
    runs = np.array([run for document in documents for run in document.runs], np.int64)
    runs[runs < 0] = len(run_starts) + np.arange(len(others))
    starts = np.concatenate([run_starts, len(codes) + np.arange(len(others))])[runs]
    lengths = np.concatenate([run_lengths, np.ones(len(others))])[runs]
    codes = np.concatenate([codes, len(types) + np.arange(len(others))])
    columns = zip(types.columns, pa.RecordBatch.from_pylist(others, _TYPE).columns, strict=True)
    types = pa.record_batch(list(map(pa.concat_arrays, columns)), schema=_TYPE)
    sizes = [size for document in documents for size in document.sentences]
    return Tagged(
        types,
        CLAWS5,
        tokens=codes[spans(starts.astype(np.int64), lengths.astype(np.int64))],
        offsets=np.cumsum([0, *sizes]),
        documents=np.repeat(np.arange(len(documents)), [len(d.sentences) for d in documents]),
        sources=[document.path for document in documents],
        ids=[document.id for document in documents],
    )


def _without_undecoded(block: Block, bad: BadRecords) -> Block:
    """A file less the sentences that did not decode. Outside a sentence only the byte goes."""
    text, kept, done, line = block.text, [], 0, 1
    while (at := text.find(NOT_TEXT, done)) >= 0:
        start = max(text.rfind(tag, done, at) for tag in ("<s ", "<s>"))
        end = text.find("</s>", start) + len("</s>")
        if start < 0 or end <= at:
            start, end = at, at + 1
        bad.report_encoding(block.path, line + text.count("\n", done, at), end - start)
        kept += [text[done:start], "\n" * text.count("\n", start, end)]
        line += text.count("\n", done, end)
        done = end
    return block._replace(text="".join([*kept, text[done:]])) if kept else block


def _plain_tokens(pieces: pa.StringArray) -> tuple[pa.RecordBatch, Ints]:
    """The pieces that are plain tokens, and each piece's row among them or -1."""
    found = np.flatnonzero(pc.match_substring_regex(pieces, _PLAIN_TOKEN))
    halves = pc.split_pattern(pieces.take(found), ">")
    forms = pc.utf8_slice_codeunits(pc.list_element(halves, 1), 0, -len("</w"))
    values = pc.split_pattern(pc.list_element(halves, 0), '"')
    is_word = np.diff(values.offsets) > 3
    lemmas = values.flatten().take(values.offsets.to_numpy()[:-1] + np.where(is_word, 3, 2))
    types = pa.record_batch([forms, lemmas, pc.list_element(values, 1)], schema=_TYPE)
    known = np.flatnonzero(pc.is_in(types["tag"], pa.array(CLAWS5.keys())))
    rows = np.full(len(pieces), -1, np.int32)
    rows[found[known]] = np.arange(len(known))
    return types.take(known), rows


def _outlines(
    pieces: pa.DictionaryArray, plain: Bools, files: Ints
) -> tuple[list[str], Ints, list[int]]:
    """Each file with placeholders, on the same lines; and the start and length of each run."""
    plain[files[:-1]] = plain[files[1:] - 1] = False  # A file's ends are not between seams.
    starts, ends = np.flatnonzero(np.diff(plain, prepend=False)).reshape(-1, 2).T
    numbers = pa.array(np.arange(len(starts))).cast(pa.string())
    placeholders = pc.binary_join_element_wise(f"?{_PLACEHOLDER} ", numbers, "?", "")
    codes = pieces.indices.to_numpy().copy()
    codes[starts] = len(pieces.dictionary) + np.arange(len(starts))
    shown = ~plain
    shown[starts] = True
    kept = np.flatnonzero(shown)
    texts = pa.concat_arrays([pieces.dictionary, placeholders]).take(codes[kept]).to_pylist()
    outlines = [_SEAM.join(texts[a:b]) for a, b in pairwise(np.searchsorted(kept, files))]
    return outlines, starts, (ends - starts).tolist()


class _Document:
    """The sentences of one file, as an XML parser finds them in its outline."""

    def __init__(self, block: Block, run_lengths: list[int]) -> None:
        self.path, self.id, self._size = block.path, block.document, len(block.text)
        self.sentences: list[int] = []  # their lengths
        self.runs: list[int] = []  # in order; -1 stands for the next of `words`
        self.words: list[dict[str, str]] = []
        self._run_lengths = run_lengths
        self._length = 0  # of the open sentence
        self._depth = 0
        self._attributes: dict[str, str] = {}  # of the open word
        self._characters: list[str] = []
        self._parser = expat.ParserCreate()

    def parse(self, outline: str, bad: BadRecords) -> bool:
        """Whether the file is well-formed. Expat fetches nothing, and entities are refused."""
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.ProcessingInstructionHandler = self._run
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._entity
        try:
            parser.Parse(outline, True)
        except expat.ExpatError as error:
            cause = f"malformed or truncated XML: {expat.ErrorString(error.code)}"
        except ValueError as error:
            cause = str(error)
        else:
            return True
        finally:
            del self._parser  # It refers back to this object, and holds a copy of the text.
        bad.report(self.path, parser.CurrentLineNumber, cause, self._size)
        return False

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth == 1:
            if name != "bncDoc":
                raise ValueError(f"expected <bncDoc>, found <{name[:40]}>")
            self.id = attributes.get("xml:id", self.id)
        elif self._depth > MAX_DEPTH:
            raise ValueError(f"elements are nested deeper than the limit of {MAX_DEPTH}")
        elif name == "s":
            self._end_sentence()
        elif name in ("w", "c"):
            self._attributes, self._characters = attributes, []
            self._parser.CharacterDataHandler = self._characters.append

    def _end(self, name: str) -> None:
        self._depth -= 1
        if name == "s" or not self._depth:
            self._end_sentence()
        elif name in ("w", "c"):
            self._parser.CharacterDataHandler = None
            self._word(self._attributes.get("c5", "PUN" if name == "c" else ""))

    def _word(self, tag: str) -> None:
        if tag not in CLAWS5:
            raise ValueError(f"c5={tag[:40]!r} is not a CLAWS5 tag")
        if form := "".join(self._characters).strip():
            self.words.append({"form": form, "lemma": self._attributes.get("hw", ""), "tag": tag})
            self.runs.append(-1)
            self._length += 1

    def _run(self, target: str, number: str) -> None:
        if target == _PLACEHOLDER:
            if not self._depth:
                raise ValueError("malformed XML: a word outside <bncDoc>")
            self.runs.append(run := int(number))
            self._length += self._run_lengths[run]

    def _end_sentence(self) -> None:
        if self._length > MAX_ANNOTATED_TOKENS:
            raise ValueError(
                f"a sentence is longer than the limit of {MAX_ANNOTATED_TOKENS:,} tokens"
            )
        if self._length:
            self.sentences.append(self._length)
            self._length = 0

    def _entity(self, name: str, *_: object) -> None:
        raise ValueError(f"the entity {name[:40]!r} is not one of XML's own, and is not expanded")
