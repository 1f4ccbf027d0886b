"""JSON Lines: an object on each line."""

import json
import re

from ccds_spark.datasets.tables.table import Table, problem

MAX_KEYS = 1000


def parse(location: str, lines: list[str]) -> Table:
    records, numbers = [], []
    keys: dict[str, None] = {}
    # Numbers stay as written, like the cells of any other table.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = decoder.decode(line)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise problem(location, number, f"expected one JSON object a line ({cause})") from None
        if not isinstance(record, dict):
            raise problem(location, number, "expected one JSON object a line")
        keys.update(record)
        if len(keys) > MAX_KEYS:
            raise problem(location, number, f"the objects have over {MAX_KEYS} different keys")
        records.append(record)
        numbers.append(number)
    rows = [[_whole(_cell(record.get(key))) for key in keys] for record in records]
    return Table(location, "JSON Lines", list(map(_whole, keys)), numbers[0], rows, numbers)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str | None) for item in value):
        return " ".join(item or "NA" for item in value)
    return "" if value is None else json.dumps(value)


def _whole(text: str) -> str:
    """JSON can spell half of a character, as in a cut-off emoji. No output could hold that."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
