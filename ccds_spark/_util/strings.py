"""Tests on Arrow's strings, as NumPy masks."""

import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools


def mask(condition: pa.BooleanArray) -> Bools:
    return condition.to_numpy(zero_copy_only=False)


def matches(strings: pa.StringArray, pattern: str) -> Bools:
    """Where a pattern is found. It is in Arrow's dialect, RE2."""
    return mask(pc.match_substring_regex(strings, pattern))
