"""From tokens back to sentences that people can read."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.strings import matches

_TREEBANK_MARKS = {
    "``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")",
    "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_NO_SPACE_BEFORE = r"(?i)^([.,;:!?%)\]}”’»/-]|[.!?]+|n['’]t|'|['’](s|m|d|ll|re|ve))$"
_NO_SPACE_AFTER = r"^[(\[{“‘«$£€/-]$"


def join_tokens(forms: pa.DictionaryArray, offsets: Ints) -> pa.StringArray:
    """Each sentence, with spaces where English usually has them.

    >>> forms = pa.array('He said " I ca n\\'t -LRB- yet -RRB- " .'.split()).dictionary_encode()
    >>> print(join_tokens(forms, np.array([0, len(forms)]))[0])
    He said "I can't (yet)".
    """
    marks = pc.index_in(forms.dictionary, pa.array(_TREEBANK_MARKS.keys()))
    spellings = pc.coalesce(pa.array(_TREEBANK_MARKS.values()).take(marks), forms.dictionary)
    tokens = forms.indices.to_numpy()
    closes = matches(spellings, _NO_SPACE_BEFORE)[tokens]
    opens = matches(spellings, _NO_SPACE_AFTER)[tokens]
    # In each sentence, straight quotes open and close by turns.
    quotes = np.flatnonzero(matches(spellings, '^"$')[tokens])
    sentences = np.searchsorted(offsets, quotes, side="right")
    is_second = (np.arange(len(quotes)) - np.searchsorted(sentences, sentences)) % 2 == 1
    opens[quotes[~is_second]] = closes[quotes[is_second]] = True
    spaces = ~opens & ~np.roll(closes, -1)
    return join_spaced(pa.DictionaryArray.from_arrays(tokens, spellings), spaces, offsets)


def join_spaced(forms: pa.DictionaryArray, spaces: Bools, offsets: Ints) -> pa.StringArray:
    """Each sentence, given whether a space follows each token."""
    bare = forms.dictionary
    either = pa.concat_arrays([bare, pc.binary_join_element_wise(bare, "", " ")])
    pieces = either.take(forms.indices.to_numpy() + len(bare) * spaces)
    sentences = pa.ListArray.from_arrays(offsets.astype(np.int32), pieces)
    return pc.ascii_rtrim_whitespace(pc.binary_join(sentences, ""))
