"""A table's labels, ratings and raters."""

import numpy as np

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.datasets.tables import names, values
from ccds_spark.datasets.tables.table import Table, quote

_NO_SCORE = {"", "-", "na", "n/a", "nan"}  # from a rater who skipped a pair


def read(table: Table, taken: set[str]) -> tuple[Bools | None, Floats | None, Floats | None]:
    """The labels, the ratings and each rater's scores, from the columns that are not `taken`."""
    raters = _raters(table)
    # In a CSV that `score` wrote, the score column is a model's output and not a human rating.
    ours = names.OUR_READING in table.names
    rating = table.find(tuple(name for name in names.RATINGS if not (ours and name == "score")))
    named = [name for name in (table.find(names.LABELS), rating) if name]
    if not named and raters is None and not ours:
        named = _unnamed(table, taken)
    labels, ratings = None, None
    for name in reversed(named):  # If both columns hold labels, the label column wins.
        cells = table.column(name)
        if any(cells):
            found = _parse(table, name, cells)
            labels, ratings = (found, ratings) if found.dtype == bool else (labels, found)
    if ratings is None and raters is not None:
        if (unrated := np.isnan(raters).all(axis=1)).any():
            raise table.problem(int(unrated.argmax()), "no rater scored this pair")
        ratings = np.nanmean(raters, axis=1)
    return labels, ratings, raters if raters is not None and raters.shape[1] > 1 else None


def _unnamed(table: Table, taken: set[str]) -> list[str]:
    """The judgement column when its name is not a known one. It must be the only candidate."""
    others = [name for name in table.names if name not in taken]
    others = [name for name in others if not names.BOOKKEEPING.fullmatch(name)]
    others = [
        name
        for name in others
        if len(table.rows) < 3 or not values.are_row_numbers(table.column(name))
    ]
    firsts = {name: next(filter(None, table.column(name)), "") for name in others}
    likely = [name for name in others if values.is_value(firsts[name])]
    if likely and len(others) > 1:
        cause = (
            f"cannot tell whether {likely[0]} is the judgement; name that column label or rating"
        )
        raise table.header_problem(cause)
    return likely


def _parse(table: Table, name: str, cells: list[str]) -> np.ndarray:
    """A column as labels if it has only two values, and otherwise as ratings."""
    distinct = list(dict.fromkeys(cells))
    words = {cell: value for cell in distinct if (value := values.label(cell)) is not None}
    numbers = {cell: number for cell in distinct if (number := values.number(cell)) is not None}
    for cell in distinct:
        if cell not in words and cell not in numbers:
            cause = f"{quote(cell)} is not a label (T/F, yes/no, 1/0, True/False) or a rating"
            raise table.problem(cells.index(cell), cause if cell else f"the {name} is missing")

    if "-" in words and "+" not in words:
        cause = "'-' stands for a missing judgement here; give one, or remove the row"
        raise table.problem(cells.index("-"), cause)

    seen = set(numbers.values())
    if seen <= {0, 1} or seen == {-1, 1}:
        words |= {cell: number == 1 for cell, number in numbers.items()}
        return np.array([words[cell] for cell in cells], bool)
    if words:
        mostly_words = 2 * sum(cell in words for cell in cells) >= len(cells)
        odd = next(
            c for c in distinct if (numbers.get(c, 0) not in (0, 1) if mostly_words else c in words)
        )
        raise table.problem(cells.index(odd), f"{quote(odd)} mixes labels with ratings")
    if name in names.LABELS and seen <= {-1, 0, 1, 2}:
        odd = next(cell for cell in distinct if numbers[cell] not in (0, 1))
        cause = f"label {quote(odd)} is not 1 or 0; if these are ratings, name the column rating"
        raise table.problem(cells.index(odd), cause)
    commas = [cell for cell in distinct if "," in cell]
    if commas and any("." in cell for cell in distinct):
        cause = f"{quote(commas[0])} has a comma, but other ratings have a decimal point"
        raise table.problem(cells.index(commas[0]), cause)
    return np.array([numbers[cell] for cell in cells])


def _raters(table: Table) -> Floats | None:
    """Each rater's scores, from a column each or from one column of lists."""
    if columns := [name for name in table.names if names.ONE_RATER.fullmatch(name)]:
        rows = [list(row) for row in zip(*map(table.column, columns), strict=True)]
    elif name := table.find(names.ALL_SCORES):
        rows = [cell.split() for cell in table.column(name)]
    else:
        return None
    scores = np.full((len(rows), max(map(len, rows))), np.nan)
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if cell.lower() not in _NO_SCORE:
                score = values.label(cell) if (number := values.number(cell)) is None else number
                if score is None:
                    raise table.problem(i, f"a rater's score, {quote(cell)}, is not a number")
                scores[i, j] = score
    return None if np.isnan(scores).all() else scores
