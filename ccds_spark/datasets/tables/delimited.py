"""Text whose cells are divided by tabs, semicolons, bars, commas or spaces."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import TypeAlias

from ccds_spark.datasets.tables import names, values
from ccds_spark.datasets.tables.table import Table, normalise, problem, quote
from ccds_spark.errors import CcdsError

# The rarer a character is inside a cell, the earlier it is tried.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE = 50  # lines that are searched for the header and the delimiter

Records: TypeAlias = list[tuple[int, list[str]]]
"""Each row that is not blank, with its line number."""


def parse(location: str, lines: list[str], headers: Sequence[Iterable[str]]) -> Table:
    """A line is the header if it has all the names of one of `headers`."""
    if table := with_header(location, lines, headers, _DELIMITERS):
        return table
    sample = _sample(lines)
    for delimiter in _DELIMITERS:
        divided = [(i, cells) for i, line in sample if (cells := _cells(line, delimiter))]
        wide = [(i, cells) for i, cells in divided if len(cells) > 1]
        if wide and 2 * len(wide) >= len(divided):
            return _without_header(location, lines, delimiter, wide)
    cause = "expected a premise and a hypothesis, divided by a comma, semicolon or tab"
    raise problem(location, sample[0][0] + 1, cause)


def with_header(
    location: str, lines: list[str], headers: Sequence[Iterable[str]], delimiters: Iterable[str]
) -> Table | None:
    """None if no line near the top is a header."""
    for (index, line), delimiter in product(_sample(lines), delimiters):
        if _is_header(cells := _cells(line, delimiter), delimiter, headers):
            form, records = _records(location, lines, delimiter, index)
            body = [each for each in records if each[1] != records[0][1]]  # It may repeat.
            return _fill(Table(location, form, cells, index + 1, [], []), body)
    return None


def _sample(lines: list[str]) -> list[tuple[int, str]]:
    return list(islice(((i, line) for i, line in enumerate(lines) if line.strip()), _SAMPLE))


def _is_header(cells: list[str], delimiter: str, headers: Sequence[Iterable[str]]) -> bool:
    found = set(map(normalise, cells))
    if not any(map(found.issuperset, headers)):
        return False
    if len(cells) == 1 and cells[0].strip(";|,") != cells[0]:  # beside a column with no heading
        return False
    # Column names are words too, and so may stand in a title or in a labelled pair.
    if delimiter == " " and any(mark in cell for cell in cells for mark in _DELIMITERS):
        return False
    if delimiter == " " and {"and", "vs", "to", "of", "pairs"} & found:
        return False
    return len(cells) != 3 or not values.is_value(cells[2])


def _without_header(location: str, lines: list[str], delimiter: str, sample: Records) -> Table:
    """`sample` has the first lines that the delimiter divides, each with its index."""
    for index, line in enumerate(lines[: sample[0][0]]):  # A title, unless it ends as a row does.
        words = line.replace(",", " ").replace(";", " ").split()
        if words and values.is_label(words[-1]):
            raise problem(location, index + 1, f"cannot divide {quote(line)} as the other rows are")
    if len(sample) > 1 and values.are_row_numbers(sample[0][1]):  # as pandas names columns
        sample = sample[1:]
    start = sample[0][0]
    # On a tie the narrower is taken, so that the wider rows are reported and not cut.
    widths = Counter(len(cells) for _, cells in sample)
    width = max(sorted(widths), key=widths.__getitem__)
    form, records = _records(location, lines, delimiter, start)
    return _fill(Table(location, form, [""] * width, start + 1, [], []), records)


def _cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, up to the last that is filled. Damage is reported by the full reading."""
    reader = csv.reader([_tidy(line, delimiter)], delimiter=delimiter, skipinitialspace=True)
    try:
        cells = [cell.strip() for cell in next(reader)]
    except csv.Error:
        return []
    if delimiter == "\t" and any("\t" in cell for cell in cells):  # a quote that never closes
        cells = [cell.strip() for cell in line.split("\t")]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _tidy(line: str, delimiter: str) -> str:
    return " ".join(line.split()) if delimiter == " " else line.rstrip(" ")


def _records(location: str, lines: list[str], delimiter: str, start: int) -> tuple[str, Records]:
    """The rows from the line with index `start`, and how they were divided."""
    form = f"divided by {_DELIMITERS[delimiter]}"
    try:
        records = _quoted_records(location, lines, delimiter, start)
        if delimiter != "\t" or not any("\t" in "".join(row) for _, row in records):
            return form, records
    except CcdsError:
        if delimiter != "\t":
            raise
    # Spreadsheets quote their TSV. MultiNLI does not, and its sentences may open a quote.
    numbered = islice(enumerate(lines, 1), start, None)
    records = [(number, line.split("\t")) for number, line in numbered if line.strip()]
    return f"{form}, with quotation marks as text", records


def _quoted_records(location: str, lines: list[str], delimiter: str, start: int) -> Records:
    source = (_tidy(line, delimiter) + "\n" for line in islice(lines, start, None))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    records, number = [], start + 1
    try:
        for row in reader:
            if "".join(row).strip():
                records.append((number, row))
            number = start + reader.line_num + 1  # A quoted cell may span lines.
    except csv.Error as error:
        cause = f"unbalanced quotes or an overlong cell ({error})"
        raise problem(location, number, cause) from None
    return records


def _fill(table: Table, records: Records) -> Table:
    """Fill a table, making every row as wide as its header."""
    width = len(table.headings)
    for number, row in records:
        if len(row) > width and table.names[-1] in names.ALL_SCORES:
            row = [*row[: width - 1], " ".join(row[width - 1 :])]
        elif len(row) > width and "".join(row[width:]).strip():
            cause = f"expected {width} cells, found {len(row)}; quote a cell that holds a delimiter"
            raise problem(table.location, number, cause)
        for name in table.names[len(row) :]:
            if name in names.ROLES["label"] + names.ROLES["rating"]:
                raise problem(table.location, number, f"the {name} is missing")
        table.rows.append(row if len(row) == width else (row + [""] * width)[:width])
        table.lines.append(number)
    return table
