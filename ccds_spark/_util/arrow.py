"""Arrays into and out of Arrow. Its own conversions import pandas, which takes 0.3 s."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def to_numpy(column: pa.ChunkedArray | pa.Array) -> Any:
    """Numbers that have no nulls. The result is a view, unless there are several chunks."""
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    arrays = [np.from_dlpack(chunk) for chunk in chunks if len(chunk)]
    if len(arrays) == 1:
        return arrays[0]
    if arrays:
        return np.concatenate(arrays)
    kind = column.type  # NumPy has Arrow's names for whole numbers.
    return np.empty(0, f"float{kind.bit_width}" if pa.types.is_floating(kind) else str(kind))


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
