"""A table's labels, ratings and raters."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark.datasets.columns import Roles
from ccds_spark.datasets.options import ReadOptions, several
from ccds_spark.datasets.tables import names, values
from ccds_spark.datasets.tables.table import Column, Table, quote
from ccds_spark.errors import CcdsError

_JUDGEMENTS = ("label", "rating", "relation")
_NO_SCORE = {"", "-", "na", "n/a", "nan", "#n/a"}
_SAY_LABELS = "give --positive LABEL, or say what each means, as in --labels 0=entailment 1=neutral"


def meanings(layout_labels: Mapping[str, str], options: ReadOptions) -> dict[str, str]:
    """What the layout and the user say that labels stand for, by the label in lower case."""
    found = dict(layout_labels)
    for cell, meaning in options.labels.items():
        if not (known := "-" if meaning == "-" else values.label(meaning)):
            choices = ", ".join(["yes", "no", *values.CLASSES, *values.RELATIONS])
            raise CcdsError(f"--labels cannot take {meaning!r}; choose from {choices}, or -")
        found[str(cell).lower()] = known
    return found


def labelled_rows(column: Column, said: Mapping[str, str]) -> list[int]:
    """The rows to keep. `-` is no label, as in SNLI, unless it is the opposite of `+`."""
    missing = {cell for cell, meaning in said.items() if meaning == "-"}
    if "+" not in column.cells and "-" not in said:
        missing.add("-")
    return [row for row, cell in enumerate(column.cells) if cell.lower() not in missing]


def read(
    table: Table, roles: Roles, said: Mapping[str, str], options: ReadOptions
) -> tuple[dict[str, Any], list[str]]:
    """The fields of a `Dataset` that hold judgements, and remarks on how they were read."""
    label, rating, relation = (_filled(table, roles, role) for role in _JUDGEMENTS)
    # A column of numbers holds labels or ratings, whatever its name, unless the user has said.
    said_labels = options.labels or options.positive or "label" in options.columns
    said_ratings = "rating" in options.columns
    if label and not rating and not said_labels and _holds_ratings(table, label):
        label, rating = None, label
    elif rating and not said_ratings and not _holds_ratings(table, rating, named=True):
        label, rating = label or rating, None

    found = _rated(table, rating, roles, options)
    remarks = []
    if found:
        source = rating.title if rating else "the raters' mean"
        low, high = found["ratings"].min(), found["ratings"].max()
        remarks.append(f"ratings from {source}, {low:g} to {high:g}")

    relations = relation and _relations(relation, said)
    if relation and not label and (relations or options.positive):
        label = relation
    if not label:
        if options.positive or options.labels:
            raise table.header_problem("there is no column of labels; give --columns label=NAME")
        return found, remarks
    found |= _labels(table, label, said, options, rated=bool(found), any_name=label is relation)
    if "labels" in found:
        positive = Counter(compress(label.cells, found["labels"]))
        listed = ", ".join(cell for cell, _ in positive.most_common(5)) or "none"
        remarks.append(f"labels from {label.title} (positive: {listed})")
    if relation and relations:
        found["relations"] = relations
        remarks.append(f"relations from {relation.title}")
    elif "relations" in found:
        remarks.append(f"relations from {label.title}")
    return found, remarks


def _filled(table: Table, roles: Roles, role: str) -> Column | None:
    """A column that is all blank, as in a sheet that waits for its labels, is no column."""
    column = table.column(*roles[role]) if role in roles else None
    return column if column and any(column.cells) else None


def _rated(
    table: Table, rating: Column | None, roles: Roles, options: ReadOptions
) -> dict[str, Any]:
    """`ratings` and `raters`, or nothing."""
    raters = _raters(table, options)
    if rating:
        ratings = _ratings(table, rating, roles)
    elif raters is None:
        return {}
    elif (unrated := np.isnan(raters).all(axis=1)).any():
        raise table.problem(int(unrated.argmax()), "no rater scored this pair")
    else:
        ratings = np.nanmean(raters, axis=1)
    several_raters = raters is not None and raters.shape[1] > 1
    return {"ratings": ratings, "raters": raters if several_raters else None}


def outside_scores(table: Table, name: str, said: Mapping[str, str]) -> list[float | str | None]:
    """A column of another system's scores, or of its labels. A blank cell is no answer."""
    found: list[float | str | None] = []
    for row, cell in enumerate(table.column(table.named(name)).cells):
        number, label = values.number(cell), said.get(cell.lower()) or values.label(cell)
        if cell.lower() in _NO_SCORE:
            found.append(None)
        elif label in values.CLASSES or label in ("yes", "no"):
            found.append(label)
        elif number is not None:
            found.append(number)
        else:
            raise table.problem(row, f"{quote(cell)}, under {name}, is not a score or a label")
    return found


def _holds_ratings(table: Table, column: Column, named: bool = False) -> bool:
    """Whether most cells are numbers, and not all of them 0 or 1. `named`: if it is so headed."""
    counts = Counter(filter(None, column.cells))
    numbers = {cell: number for cell in counts if (number := values.number(cell)) is not None}
    seen = set(numbers.values())
    mostly_words = 2 * sum(counts[cell] for cell in numbers) <= counts.total()
    if mostly_words or seen <= {0, 1} or seen == {-1, 1}:
        return False
    if not named and seen <= {-1, 0, 1, 2, 3}:
        odd = next(cell for cell, number in numbers.items() if number not in (0, 1))
        cause = f"label {quote(odd)} is not 1 or 0; {_SAY_LABELS}; or give --columns rating=NAME"
        raise table.problem(column.cells.index(odd), cause)
    return True


def _labels(
    table: Table,
    column: Column,
    said: Mapping[str, str],
    options: ReadOptions,
    rated: bool,
    any_name: bool,
) -> dict[str, Any]:
    """`labels`, and `classes` or `relations` if the column tells more than yes from no."""
    positive = {cell.lower() for cell in several(options.positive)}
    distinct = {cell.lower(): cell for cell in dict.fromkeys(column.cells)}
    if absent := sorted(positive - distinct.keys()):
        listed = ", ".join(map(quote, list(distinct.values())[:10]))
        raise table.header_problem(f"no {column.title} is {quote(absent[0])}; there are {listed}")
    meaning = {cell: said.get(cell) or values.label(cell) for cell in distinct}
    numbers = {cell: values.number(cell) for cell in distinct if not meaning[cell]}
    signs: dict[float | None, str] = {1: "yes", 0 if 0 in numbers.values() else -1: "no"}
    for cell, number in numbers.items():
        # Once the user has explained some numbers, the others cannot be taken for granted.
        meaning[cell] = None if options.labels else signs.get(number)
        if not cell:
            raise table.problem(column.cells.index(""), f"the {column.title} is missing")
        if not meaning[cell] and not positive and not any_name:
            cause = f"{quote(distinct[cell])} is not a label (T/F, yes/no, 1/0) or a rating"
            raise table.problem(column.cells.index(distinct[cell]), f"{cause}; {_SAY_LABELS}")

    cells = [cell.lower() for cell in column.cells]
    named = [meaning[cell] or cell for cell in cells]
    kinds = set(named)
    found: dict[str, Any] = {}
    positive = positive or {cell for cell in distinct if meaning[cell] in values.POSITIVE}
    usual = all((cell in positive) == (meaning[cell] == "entailment") for cell in distinct)
    if kinds & set(values.RELATIONS):
        found["relations"] = named
    elif "contradiction" in kinds and kinds <= set(values.CLASSES) and usual:
        found["classes"] = named
    # Relations divide pairs in two only if some are hypernyms, and nothing better is at hand.
    if "relations" not in found or options.positive or (positive and not rated):
        found["labels"] = np.array([cell in positive for cell in cells], bool)
    if found.keys() == {"labels"} and len(kinds) > 2 and options.positive:
        found["kinds"] = named
    return found


def _relations(column: Column, said: Mapping[str, str]) -> list[str] | None:
    """Each pair's relation, if any is a known one. Others keep their own names."""
    known = {c: said.get(c.lower()) or values.label(c) or c.lower() for c in set(column.cells)}
    if set(values.RELATIONS).isdisjoint(known.values()):
        return None
    return [known[cell] for cell in column.cells]


def _ratings(table: Table, column: Column, roles: Roles) -> Floats:
    numbers = {cell: values.number(cell) for cell in dict.fromkeys(column.cells)}
    pointed = any("." in cell for cell in numbers)
    for cell, number in numbers.items():
        if number is None:
            cause = f"{quote(cell)} is not a rating" if cell else f"the {column.title} is missing"
            raise table.problem(column.cells.index(cell), cause)
        if pointed and "," in cell:
            cause = f"{quote(cell)} has a comma, but other ratings have a decimal point"
            raise table.problem(column.cells.index(cell), cause)
    if "commas" in table.form and "rating" in roles and all(map(_is_whole, numbers)):
        _check_decimal_commas(table, column, roles["rating"][0] + 1)
    return np.array([numbers[cell] for cell in column.cells])


def _is_whole(cell: str) -> bool:
    return cell.lstrip("+-").isdecimal()


def _check_decimal_commas(table: Table, rating: Column, after: int) -> None:
    """Refuse an unquoted 4,5 that was split into the rating and the column `after` it."""
    name = table.names[after] if after < len(table.names) else None
    if name is None or name in names.ALL_SCORES or names.ONE_RATER.fullmatch(name):
        return
    cells = [row[after] for row in table.rows]
    spilt = [row for row, cell in enumerate(cells) if cell.isdecimal()]
    if spilt and (name in names.NOTES or not all(values.is_value(c.strip()) for c in cells)):
        number = quote(f"{rating.cells[spilt[0]]},{cells[spilt[0]]}")
        cause = f"{number} may be one rating or two cells; write it with a decimal point"
        raise table.problem(spilt[0], cause)


def _raters(table: Table, options: ReadOptions) -> Floats | None:
    """Each rater's scores, from a column each or from one column of lists."""
    given = [*several(options.scores), *filter(None, options.columns.values())]
    free = sorted(set(range(len(table.names))) - set(map(table.named, given)))
    if own := [index for index in free if names.ONE_RATER.fullmatch(table.names[index])]:
        rows = [[row[index].strip() for index in own] for row in table.rows]
    elif (index := table.find(names.ALL_SCORES)) in free:
        rows = [row[index].split() for row in table.rows]
    else:
        return None
    scores = np.full((len(rows), max(map(len, rows))), np.nan)
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if cell.lower() in _NO_SCORE:
                continue
            if not values.is_value(cell):
                raise table.problem(i, f"a rater's score, {quote(cell)}, is not a number")
            number = values.number(cell)
            scores[i, j] = values.label(cell) in values.POSITIVE if number is None else number
    return None if np.isnan(scores).all() else scores
