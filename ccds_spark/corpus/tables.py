"""What CoNLL and vertical files share: a token a line, with tabs between its columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.strings import mask, matches
from ccds_spark.corpus import tagsets
from ccds_spark.corpus.blocks import BadRecords, Block, wrong_encoding
from ccds_spark.corpus.streams import NOT_TEXT
from ccds_spark.corpus.tagged import MAX_ANNOTATED_TOKENS, Syntax, Tagged
from ccds_spark.syntax.dependencies import PARTICIPLE_CHAIN

Columns: TypeAlias = Mapping[str, pa.StringArray]  # by the names in `settings.COLUMNS`

MAX_SENTENCE_CHARACTERS = 1 << 23
_ABSENT, _NOT_A_NUMBER = -1, -2


def with_documents(blocks: Iterable[Block], ids: Callable[[str], list[str]]) -> Iterator[Block]:
    """Tell each block the id of the document that an earlier one opened."""
    document = None
    for block in blocks:
        yield block._replace(document=document or block.document)
        document = [document, *ids(block.text)][-1]


class Lines:
    """The lines of some blocks."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        split = pc.split_pattern(pa.array([block.text for block in blocks], pa.string()), "\n")
        self.blocks = blocks
        self.text = pc.ascii_trim_whitespace(split.flatten())
        self.starts = split.offsets.to_numpy()[:-1]  # of the blocks
        self.block = pc.list_parent_indices(split).to_numpy()  # of each line
        self.blank = mask(pc.equal(self.text, ""))

    def matching(self, prefix: str, pattern: str) -> Bools:
        """The lines that match a pattern. The prefix rules out most of them quickly."""
        found = mask(pc.starts_with(self.text, prefix))
        found[found] = matches(self.text.filter(found), pattern)
        return found

    def place(self, line: int) -> tuple[str, int]:
        index = self.block[line]
        return self.blocks[index].path, self.blocks[index].line + line - int(self.starts[index])

    def documents(self, headings: Bools, ids: Callable[[str], list[str]]) -> dict[int, str]:
        """The id of each document, by the line where it starts."""
        found = {int(self.starts[i]): block.document for i, block in enumerate(self.blocks)}
        lines = np.flatnonzero(headings).tolist()
        for line, text in zip(lines, self.text.filter(headings).to_pylist(), strict=True):
            if named := ids(text):
                found[line] = named[0]
        return dict(sorted(found.items()))


class Table:
    """The token lines among some lines, and the sentences that are malformed."""

    def __init__(self, lines: Lines, is_token: Bools) -> None:
        self.lines = lines
        self.rows = np.flatnonzero(is_token)  # each token's line
        cells = pc.split_pattern(lines.text.filter(is_token), "\t")
        self.widths = np.diff(cells.offsets)
        self._first = cells.offsets.to_numpy()[:-1]
        self._cells = cells.flatten()
        self._checks: list[tuple[Bools, Callable[[int], str]]] = []

    def column(self, index: int | None) -> pa.StringArray:
        """Empty where a line is too short, or everywhere if there is no index."""
        if index is None:
            return pa.repeat("", len(self.rows))
        cells = self._cells.take(pa.array(self._first + index, mask=self.widths <= index))
        return pc.ascii_trim_whitespace(cells.fill_null(""))

    def refuse(self, tokens: Bools, cause: Callable[[int], str]) -> None:
        """Mark some tokens as malformed. Of two causes in a line, the first given is reported."""
        self._checks.append((tokens, cause))

    def tagged(
        self,
        columns: Columns,
        breaks: Bools,
        documents: Mapping[int, str],
        advice: str,
        bad: BadRecords,
    ) -> Tagged:
        """The well-formed sentences. A new one starts at each line in `breaks`.

        `advice` ends the message about an unknown tag.
        """
        breaks = breaks.copy()
        breaks[list(documents)] = True
        starts = np.flatnonzero(np.diff(np.cumsum(breaks)[self.rows], prepend=-1))
        lengths = np.diff(starts, append=len(self.rows))
        sentence = np.repeat(np.arange(len(starts)), lengths)
        heads = _numbers(columns["head"])
        self._check_tokens(columns, advice, bad)
        self._check_trees(columns, heads, starts[sentence], lengths[sentence])
        valid = self._report(sentence, bad)

        kept = valid[sentence]
        offsets = np.concatenate([[0], np.cumsum(lengths[valid])])
        owner = np.searchsorted(list(documents), self.rows[starts[valid]], "right") - 1
        used, owner = np.unique(owner, return_inverse=True)
        first_lines = np.array(list(documents))[used].tolist()
        types, tokens = _types({name: columns[name].filter(kept) for name in columns})
        parsed = heads[starts[valid]] >= 0
        syntax = None
        if parsed.any():
            positions = np.repeat(offsets[:-1], lengths[valid]) + heads[kept] - 1
            positions[heads[kept] <= 0] = -1
            syntax = Syntax(parsed, positions, _labels(columns, kept))
        sources = [self.lines.place(line)[0] for line in first_lines]
        ids = [documents[line] for line in first_lines]
        return Tagged(types, tagsets.ANY, tokens, offsets, owner, sources, ids, syntax)

    def _check_tokens(self, columns: Columns, advice: str, bad: BadRecords) -> None:
        if any(NOT_TEXT in block.text for block in self.lines.blocks):
            undecoded = mask(pc.match_substring(self.lines.text, NOT_TEXT))
            self._checks.insert(0, (undecoded[self.rows], lambda _: wrong_encoding(bad.settings)))
            undecoded[self.rows] = False
            for line in np.flatnonzero(undecoded).tolist():
                bad.report_encoding(*self.lines.place(line), len(self.lines.text[line].as_py()))
        tags = columns["tag"]
        self.refuse(
            ~mask(pc.is_in(tags, pa.array(tagsets.ANY.keys()))),
            lambda i: f"{_cell(tags, i)} is not a UD, Penn, TreeTagger or CLAWS5 tag{advice}",
        )
        self.refuse(mask(pc.equal(columns["word"], "")), lambda _: "the word is empty")

    def _check_trees(self, columns: Columns, heads: Ints, start: Ints, length: Ints) -> None:
        """`start` and `length` are those of each token's sentence."""
        due = np.arange(len(heads)) - start + 1
        given = _numbers(columns["position"])
        self.refuse(
            (given != _ABSENT) & (given != due),
            lambda i: f"token {due[i]} of the sentence is numbered {_cell(columns['position'], i)}",
        )
        self.refuse(
            (heads == _NOT_A_NUMBER) | (heads > length) | ((heads < 0) != (heads[start] < 0)),
            lambda i: f"the head {_cell(columns['head'], i)} is not a token of the sentence",
        )
        self.refuse(
            due > MAX_ANNOTATED_TOKENS,
            lambda _: f"the sentence is longer than the limit of {MAX_ANNOTATED_TOKENS:,} tokens",
        )

    def _report(self, sentence: Ints, bad: BadRecords) -> Bools:
        """Report the first fault of each sentence, and return which have none."""
        faulty = np.flatnonzero(np.any([tokens for tokens, _ in self._checks], axis=0))
        malformed, first = np.unique(sentence[faulty], return_index=True)
        if len(faulty):
            sizes = np.bincount(sentence, pc.utf8_length(self.lines.text).to_numpy()[self.rows])
        for token in faulty[first].tolist():
            cause = next(cause for tokens, cause in self._checks if tokens[token])
            path, line = self.lines.place(int(self.rows[token]))
            bad.report(path, line, cause(token), int(sizes[sentence[token]]))
        self._checks.clear()  # They refer back to the table, which would then outlive its batch.
        return ~np.isin(np.arange(sentence.max(initial=-1) + 1), malformed)


def _cell(column: pa.StringArray, row: int) -> str:
    return repr(column[row].as_py()[:40])


def _numbers(column: pa.StringArray) -> Ints:
    def number(text: str) -> int:
        if text.isdecimal() and len(text) < 10:
            return int(text)
        return _ABSENT if text in ("", "_") else _NOT_A_NUMBER

    encoded = column.dictionary_encode()
    return np.array([number(text) for text in encoded.dictionary.to_pylist()], int)[encoded.indices]


def _types(columns: Columns) -> tuple[pa.RecordBatch, Ints]:
    """The distinct tokens, and each token's row among them."""
    fields = [columns[name] for name in ("word", "lemma", "tag")]
    tokens = pc.binary_join_element_wise(*fields, "\t").dictionary_encode().indices.to_numpy()
    example = np.zeros(tokens.max(initial=-1) + 1, np.int64)
    example[tokens] = np.arange(len(tokens))
    return pa.record_batch(fields, ["form", "lemma", "tag"]).take(example), tokens


def _labels(columns: Columns, kept: Bools) -> pa.DictionaryArray:
    labels = columns["relation"]
    participles = pc.is_in(columns["tag"], pa.array(tagsets.PAST_PARTICIPLES))
    labels = pc.if_else(pc.and_(participles, pc.equal(labels, "VC")), PARTICIPLE_CHAIN, labels)
    return labels.filter(kept).dictionary_encode()
