"""Text whose cells are divided by tabs, semicolons, bars, commas or spaces."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ccds_spark.datasets.tables import names, values
from ccds_spark.datasets.tables.table import Table, problem, quote

# The rarer a character is inside a cell, the earlier it is tried.
_DELIMITERS = "\t;|, "
_SAMPLE = 50  # lines that are searched for the header and the delimiter
_ADD_HEADER = "add a header that names the columns premise, hypothesis, and label or rating"


def parse(location: str, lines: list[str]) -> Table:
    sample = list(islice(((i, line) for i, line in enumerate(lines) if line.strip()), _SAMPLE))
    for index, line in sample:
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            header = [names.normalise(cell) for cell in cells]
            if names.phrase_columns(header) and not _is_data(cells, header, delimiter):
                return _with_header(location, lines, delimiter, index, header)
    for delimiter in _DELIMITERS:
        divided = [(i, _cells(line, delimiter)) for i, line in sample]
        divided = [(i, cells) for i, cells in divided if any(cells)]
        wide = [(i, cells) for i, cells in divided if len(cells) > 1]
        if wide and 2 * len(wide) >= len(divided):
            return _without_header(location, lines, delimiter, wide)
    raise problem(
        location,
        sample[0][0] + 1,
        "expected a premise and a hypothesis, divided by a comma, semicolon or tab",
    )


def _is_data(cells: list[str], header: list[str], delimiter: str) -> bool:
    """Whether a line that holds column names is really a labelled pair or a title."""
    if delimiter == " " and any(mark in cell for cell in cells for mark in _DELIMITERS):
        return True
    if delimiter == " " and {"and", "vs", "to", "of", "pairs"} & set(header):
        return True
    return len(cells) == 3 and values.is_value(cells[2])


def _cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, up to the last that is filled. Damage is reported by the full reading."""
    try:
        cells = next(
            csv.reader([_tidy(line, delimiter)], delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error:
        return []
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def _tidy(line: str, delimiter: str) -> str:
    return " ".join(line.split()) if delimiter == " " else line.rstrip(" ")


def _records(
    location: str, lines: list[str], delimiter: str, start: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number. A quoted cell may span lines."""
    source = (_tidy(line, delimiter) + "\n" for line in islice(lines, start, None))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield number, row
            number = start + reader.line_num + 1
    except csv.Error as error:
        cause = str(error).replace("\t", "tab")
        raise problem(
            location, number, f"unbalanced quotes or an overlong cell ({cause})"
        ) from None


def _with_header(
    location: str, lines: list[str], delimiter: str, index: int, header: list[str]
) -> Table:
    records = _records(location, lines, delimiter, index)
    _, heading = next(records)
    body = (record for record in records if record[1] != heading)  # Joined files repeat it.
    table = _fit(Table(location, header, index + 1, [], []), body)
    if delimiter == ",":
        _check_decimal_commas(table)
    return table


def _check_decimal_commas(table: Table) -> None:
    """Refuse an unquoted 4,5 that was split into the rating and the column after it."""
    rating = table.find(names.RATINGS)
    if not rating or rating == table.names[-1]:
        return
    at = table.names.index(rating)
    after, cells = table.names[at + 1], [(row[at], row[at + 1]) for row in table.rows]
    if after in names.ALL_SCORES or names.ONE_RATER.fullmatch(after):
        return
    if any(not whole.strip().lstrip("+-").isdecimal() for whole, _ in cells):
        return  # Some rating has a fraction, so the file does not use bare decimal commas.
    spilt = [row for row, (_, rest) in enumerate(cells) if rest.isdecimal()]
    numeric = all(values.is_value(rest.strip()) for _, rest in cells)
    if spilt and (after in names.NOTES or not numeric):
        number = quote(",".join(cells[spilt[0]]))
        cause = f"{number} may be one {rating} or two cells; write it with a decimal point"
        raise table.problem(spilt[0], cause)


def _without_header(
    location: str, lines: list[str], delimiter: str, sample: list[tuple[int, list[str]]]
) -> Table:
    """`sample` has the first lines that the delimiter divides, each with its index."""
    if len(sample) > 1 and values.are_row_numbers(sample[0][1]):  # as pandas names columns
        blanked = [""] * (sample[0][0] + 1)
        return _without_header(location, blanked + lines[len(blanked) :], delimiter, sample[1:])
    start, first = sample[0]
    for index, line in enumerate(lines[:start]):  # A title, unless it ends as a labelled row does.
        words = line.replace(",", " ").replace(";", " ").split()
        if words and values.label(words[-1]) is not None:
            raise problem(location, index + 1, f"cannot divide {quote(line)} as the other rows are")
    lone = names.lone_phrase_column([names.normalise(cell) for cell in first])
    if lone and not any(map(values.is_value, first)):
        cause = f"there is a {lone[0]} column, but no {lone[1]} column"
        raise problem(location, start + 1, cause)

    # On a tie the narrower is taken, so that the wider rows are reported and not cut.
    widths = Counter(len(cells) for _, cells in sample)
    width = max(sorted(widths), key=widths.__getitem__)
    columns = list(zip(*(cells for _, cells in sample if len(cells) == width), strict=True))
    header = _name_columns(columns)
    if not header:
        cause = f"cannot tell which columns hold the two phrases and the judgement; {_ADD_HEADER}"
        raise problem(location, start + 1, cause)
    cell = dict(zip(header, first, strict=False)).get("judgement")
    if cell and not values.is_value(cell):
        cause = f"{quote(cell)} is not a label or a rating; {_ADD_HEADER}"
        raise problem(location, start + 1, cause)
    table = Table(location, header, start + 1, [], [])
    table = _fit(table, _records(location, lines, delimiter, start))
    if cell and len(table.rows) > 1 and set(table.column("judgement")) == {"N"}:
        cause = "'N' on every row may mean no or noun; add a header that names it label or POS"
        raise problem(location, start + 1, cause)
    return table


def _name_columns(columns: list[tuple[str, ...]]) -> list[str] | None:
    """Two phrases, with a judgement after or before them. None if that is ambiguous."""
    if len(columns) > 2 and not any(columns[0]):
        rest = _name_columns(columns[1:])
        return rest and ["", *rest]
    valued = [2 * sum(map(values.is_value, column)) > len(column) for column in columns]
    if len(columns) == 2 and len(columns[0]) > 1 and any(valued):
        return None
    if len(columns) == 2 or not valued[0] or valued[2]:
        header = ["premise", "hypothesis", "judgement"]
    elif len(columns) > 3 and valued[3]:
        header = ["id", "premise", "hypothesis", "judgement"]
    elif all(cell in ("0", "1") or values.label(cell) is not None for cell in columns[0]):
        header = ["judgement", "premise", "hypothesis"]
    elif values.are_row_numbers(columns[0]):
        header = ["id", "premise", "hypothesis"]
    else:
        return None
    return None if any(valued[len(header) :]) else (header + [""] * len(columns))[: len(columns)]


def _fit(table: Table, records: Iterator[tuple[int, list[str]]]) -> Table:
    """Fill a table, making every row as wide as its header."""
    width = len(table.names)
    for number, row in records:
        table.rows.append(row if len(row) == width else _resize(table, number, row))
        table.lines.append(number)
    return table


def _resize(table: Table, number: int, row: list[str]) -> list[str]:
    width = len(table.names)
    if len(row) < width:
        for name in table.names[len(row) :]:
            if name in names.LABELS + names.RATINGS:
                raise problem(table.location, number, f"the {name} is missing")
        return row + [""] * (width - len(row))
    if table.names[-1] in names.ALL_SCORES:
        return [*row[: width - 1], " ".join(row[width - 1 :])]
    if "".join(row[width:]).strip():
        cause = f"expected {width} cells, found {len(row)}; quote a cell that holds the delimiter"
        raise problem(table.location, number, cause)
    return row[:width]
