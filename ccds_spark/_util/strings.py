"""Tests on Arrow's strings, as NumPy masks."""

import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools
from ccds_spark._util.arrow import to_numpy


def mask(condition: pa.BooleanArray) -> Bools:
    return to_numpy(condition.cast(pa.uint8())).astype(bool)


def matches(strings: pa.StringArray, pattern: str) -> Bools:
    """Where a pattern is found. It is in Arrow's dialect, RE2."""
    return mask(pc.match_substring_regex(strings, pattern))
