"""CSV that is safe to open in a spreadsheet."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA = r"^([\t\r\n]|[\s\p{Z}]*[-=+@＝＋－＠])"


def to_csv(table: pa.Table, header: bool = True) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it.

    >>> to_csv(pa.table({"text": ["=1+1"], "number": [-1]}), header=False)
    b'"\\'=1+1",-1\\n'
    """
    columns = [_defused(each) if pa.types.is_string(each.type) else each for each in table.columns]
    sink = pa.BufferOutputStream()
    options = csv.WriteOptions(include_header=header)
    csv.write_csv(pa.table(columns, table.column_names), sink, options)
    return sink.getvalue().to_pybytes()


def _defused(column: pa.ChunkedArray) -> pa.Array:
    """The search is slow, so it is made once for each distinct text."""
    coded = column.combine_chunks().dictionary_encode()
    texts = pc.replace_substring_regex(coded.dictionary, _FORMULA, r"'\1", max_replacements=1)
    return texts.take(coded.indices)
