"""Split texts at white space without copying them, which Arrow's own function would do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Ints

# Unicode's white space, apart from the space and the newline; and the zero-width space.
_OTHER_SPACES = "\t\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
_OTHER_SPACES += "".join(map(chr, range(0x2000, 0x200C)))


class Chunks(NamedTuple):
    """A chunk has the white space that follows it. Each array of starts ends with the end."""

    data: bytes
    starts: Ints  # each chunk's first byte
    lines: Ints  # each line's first chunk
    texts: Ints  # each text's first chunk

    def runs(self, firsts: Ints | slice) -> pa.StringArray:
        """The text from each of some chunks up to the next of them."""
        offsets = self.starts[firsts].astype(np.int32)
        return pa.StringArray.from_buffers(
            len(offsets) - 1, *map(pa.py_buffer, (offsets, self.data))
        )


def split_chunks(texts: Sequence[str]) -> Chunks:
    r"""The first chunk has only white space. A lone surrogate becomes a question mark.

    >>> chunks = split_chunks(["a  b", "c\td"])
    >>> chunks.runs(slice(None)).to_pylist(), chunks.texts.tolist()
    (['\n', 'a  ', 'b\n', 'c ', 'd\n'], [1, 3, 5])
    """
    encoded = [_with_plain_spaces(text).encode(errors="replace") for text in texts]
    data = b"\n".join([b"", *encoded, b""])
    codes = np.frombuffer(data, np.uint8)
    is_newline = codes == ord("\n")
    is_space = is_newline | (codes == ord(" "))
    is_start = np.ones(len(data) + 1, bool)
    is_start[1:-1] = is_space[:-1] & ~is_space[1:]
    starts = np.flatnonzero(is_start)
    lines = starts.searchsorted(np.flatnonzero(is_newline), side="right")
    first_bytes = np.cumsum([1, *(len(text) + 1 for text in encoded)])
    return Chunks(data, starts, lines, starts.searchsorted(first_bytes))


def _with_plain_spaces(text: str) -> str:
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    return text
