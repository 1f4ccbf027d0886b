"""From running text to tokens and sentences.

The text is split at white space into *chunks*, such as `(don't),`. Each distinct chunk is
tokenised once, and a sentence can end only where a chunk does.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.arrow import from_numpy, from_strings, to_numpy
from ccds_spark._util.strings import matches
from ccds_spark.syntax.english.chunks import Chunks, split_chunks
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.sentences import MAX_SENTENCE_TOKENS

# Abbreviations keep their full stop. Those that are also words ("no", "sat") are not listed.
_ABBREVIATION = (
    "mr|mrs|ms|messrs|dr|prof|rev|hon|st|mt|ft|gen|col|lt|sgt|capt|maj|adm|gov|sen|rep|pres|jr|sr"
    "|inc|ltd|co|corp|bros|dept|univ|ave|blvd|rd|etc|vs|cf|viz|al|approx|ca|esp|incl|est|pp|vol"
    "|vols|eds|op|jan|feb|aug|sept|oct|nov|dec|calif|fla|ph\\.d|[a-hj-z]|[a-z](?:\\.[a-z]){1,5}"
)
# As in the English Web Treebank, a hyphen is a token unless it follows a bound prefix.
_PREFIX = (
    "anti|bi|co|counter|de|e|ex|extra|hyper|inter|intra|macro|micro|mid|mini|mis|multi|neo|non"
    "|pan|post|pre|pro|proto|pseudo|quasi|re|semi|sub|t|trans|tri|ultra|un|vice|x"
)
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963]"  # with the combining marks that `\w` leaves out
_CLITIC = r"(?:n't|'(?:s|m|d|ll|re|ve))\b"
_TOKEN = re.compile(
    rf"""
      [\n,;:()"] | \.(?![.!?])                          # common cases come first, for speed
    | (?=[a-z]{{1,6}}+\.)(?:{_ABBREVIATION})\.(?![\w.])
    | (?:https?://|www\.)[^\s"<>]*[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w-]*(?:\.[\w-]+)+          # an e-mail address
    | \d+(?:[.,:/]\d+)+{_LETTER}*
    | can(?=not\b) | [a-z]{{1,6}}(?=n't\b) | {_CLITIC}
    | (?:(?:{_PREFIX})-(?=[a-z]))?{_LETTER}+
      (?:(?!{_CLITIC})['&]{_LETTER}+ | \.(?:com|org|net|edu|gov)\b | (?:\.[a-z]\b)+)*
    | [.!?]+ | -+ | \*+ | =+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)

# The patterns below are in Arrow's dialect, RE2. Most chunks are a word between marks, and are
# split without Python.
_MARKS = '(",.;:)-'
_SIMPLE = r"""^[("]*[A-Za-z0-9]+(-[A-Za-z0-9]+)*('s)?[,;:)"]*\.?[)"]*$"""
_NOT_SO_SIMPLE = rf"(?i)\b(({_ABBREVIATION})\.|({_PREFIX})-|cannot)"

# These apply to a chunk with spaces between its tokens.
_STOP = r"""[.!?][ "')\]]*$"""
_DOUBTFUL_STOP = r"""[\pL.]\.[ "')\]]*$"""  # an abbreviation or an ellipsis
_QUOTED_STOP = r"""[!?][ "')\]]+$|\. +[)\]]$"""
_BEFORE_NUMBER = r"(?i)^(\( )?(nos?|figs?|art|ch|sec|eq|ed|mar|apr|jun|jul|sep) \.$"
_OPENER = (
    r"""^["'( ]*(The|A|An|This|That|These|Those|There|It|Its|He|His|She|Her|They|Their|We|You|I"""
    r"|In|On|At|As|By|For|From|With|After|Before|During|Since|When|While|If|Although|Because"
    r"|But|And|However|Then|Some|Many|Most|All|Other|What|How|Why)( |$)"
)


class Tokens(NamedTuple):
    forms: pa.DictionaryArray  # one string for each token
    offsets: Ints  # as in `Sentences`
    documents: Ints


def tokenise(texts: Sequence[str]) -> Tokens:
    """Split texts into tokens and sentences.

    >>> tokens = tokenise(["Dr. Lee can't come. Why?"])
    >>> tokens.forms.to_pylist(), tokens.offsets.tolist()
    (['Dr.', 'Lee', 'ca', "n't", 'come', '.', 'Why', '?'], [0, 6, 8])
    """
    return _tokenise(split_chunks(texts))[0]


def tokenise_with_texts(texts: Sequence[str]) -> tuple[Tokens, pa.StringArray]:
    r"""The tokens, and each sentence as it was written, with a plain space for any other kind.

    >>> tokenise_with_texts(["Dr. Lee\tcan’t come.  Why?"])[1].to_pylist()
    ['Dr. Lee can’t come.', 'Why?']
    """
    chunks = split_chunks(texts)
    tokens, chunk_starts = _tokenise(chunks)
    bounds = np.searchsorted(chunk_starts, tokens.offsets.astype(np.int32), side="right") - 1
    return tokens, pc.ascii_rtrim_whitespace(chunks.runs(bounds))


def _tokenise(text: Chunks) -> tuple[Tokens, Ints]:
    """The tokens, and the position of each chunk's first."""
    chunks = text.runs(slice(None)).dictionary_encode()
    spaced = _space_tokens(pc.ascii_rtrim_whitespace(chunks.dictionary))
    has_text = pc.binary_length(spaced).cast(pa.bool_())
    # Splitting an empty string gives one empty token; a null gives none.
    pieces = pc.ascii_split_whitespace(pc.if_else(has_text, spaced, pa.nulls(1, pa.string())[0]))
    forms = pieces.values.dictionary_encode()
    tokens = pa.ListArray.from_arrays(pieces.offsets, forms.indices).take(chunks.indices)

    chunk_starts = to_numpy(tokens.offsets)
    stops = _sentence_ends(spaced, to_numpy(chunks.indices)) + 1
    ends = np.sort(chunk_starts[np.concatenate([text.lines, stops])])
    offsets = _cut_long_sentences(ends[np.diff(ends, prepend=-1) > 0])
    documents = np.searchsorted(chunk_starts[text.texts], offsets[:-1], side="right") - 1
    forms = pa.DictionaryArray.from_arrays(tokens.values, forms.dictionary)
    return Tokens(forms, offsets, documents), chunk_starts


def _space_tokens(chunks: pa.StringArray) -> pa.StringArray:
    """Each chunk with spaces between its tokens."""
    is_hard = ~matches(chunks, _SIMPLE) | matches(chunks, _NOT_SO_SIMPLE)
    # Python is quickest on one long string, with a chunk on each line.
    hard = " ".join(_TOKEN.findall(normalise(_join_lines(chunks, is_hard))))
    simple = _join_lines(chunks, ~is_hard).replace("'s", " 's")
    for mark in _MARKS:
        simple = simple.replace(mark, f" {mark} ")
    lines = pc.split_pattern(from_strings([simple + hard]), "\n").values
    order = np.where(is_hard, np.sum(~is_hard) + np.cumsum(is_hard), np.cumsum(~is_hard)) - 1
    return pc.ascii_trim_whitespace(lines.take(from_numpy(order)))


def _join_lines(chunks: pa.StringArray, chosen: Bools) -> str:
    lines = chunks.filter(from_numpy(chosen))
    whole = pa.ListArray.from_arrays(from_numpy(np.array([0, len(lines)], np.int32)), lines)
    return pc.binary_join(whole, from_strings(["\n"]))[0].as_py() + "\n" if len(lines) else ""


def _cut_long_sentences(offsets: Ints) -> Ints:
    long = np.flatnonzero(np.diff(offsets) > MAX_SENTENCE_TOKENS)
    cuts = [np.arange(offsets[i], offsets[i + 1], MAX_SENTENCE_TOKENS) for i in long]
    return np.union1d(offsets, np.concatenate(cuts)) if cuts else offsets


def _sentence_ends(spaced: pa.StringArray, chunks: Ints) -> Ints:
    """The positions of the chunks that end a sentence."""
    stops = np.flatnonzero(matches(spaced, _STOP).take(chunks[:-1]))
    this = spaced.take(from_numpy(chunks[stops])).dictionary_encode()
    following = spaced.take(from_numpy(chunks[stops + 1])).dictionary_encode()

    def test(words: pa.DictionaryArray, pattern: str) -> Bools:
        return matches(words.dictionary, pattern)[to_numpy(words.indices)]

    goes_on = (
        (test(this, _DOUBTFUL_STOP) & ~test(following, _OPENER))
        | (test(this, _QUOTED_STOP) & test(following, r"^\p{Ll}"))
        | (test(this, _BEFORE_NUMBER) & test(following, r"^\d"))
    )
    return stops[~goes_on]
