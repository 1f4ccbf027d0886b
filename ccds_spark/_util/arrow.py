"""Arrays into and out of Arrow. Its own conversions import pandas, which takes 0.3 s."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Ints


def to_numpy(numbers: pa.Array) -> Ints:
    """A view of numbers that have no nulls."""
    return cast(Ints, np.from_dlpack(numbers))


def from_numpy(numbers: np.ndarray) -> pa.Array:
    """Numbers or truth values as an Arrow array."""
    data = np.packbits(numbers, bitorder="little") if numbers.dtype == bool else numbers.ravel()
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(data)])


def from_strings(strings: Sequence[str]) -> pa.StringArray:
    """Strings as an Arrow array. A lone surrogate, which JSON allows, becomes a question mark."""
    encoded = [string.encode(errors="replace") for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    return pa.LargeStringArray.from_buffers(len(encoded), *buffers).cast(pa.string())
