"""A file's rows and columns. Nothing here knows what a cell means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ccds_spark.errors import CcdsError


def problem(location: str, line: int, cause: str) -> CcdsError:
    return CcdsError(f"{location}, line {line}: {cause}")


def quote(cell: str) -> str:
    """A cell as an error message shows it: on one line, and short."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")


def normalise(cell: str) -> str:
    """A heading without case, punctuation or anything in brackets.

    >>> normalise(" Word 1 "), normalise("Rating (1-7)")
    ('word1', 'rating')
    """
    return re.sub(r"\(.*?\)|[\W_]", "", cell[:100].lower())


class Column(NamedTuple):
    title: str  # its heading, or else "column 3"
    cells: list[str]


@dataclass(frozen=True)
class Table:
    location: str
    form: str  # such as "divided by tabs"
    headings: list[str]  # all empty if there is no header
    header_line: int
    rows: list[list[str]]  # each as long as `headings`
    lines: list[int]  # where each row starts in the file

    @cached_property
    def names(self) -> list[str]:
        return list(map(normalise, self.headings))

    def title(self, index: int) -> str:
        return self.headings[index] or f"column {index + 1}"

    def column(self, *indices: int) -> Column:
        """One column, or several with their cells joined by spaces."""
        sides = [[row[index].strip() for row in self.rows] for index in indices]
        for index, cells in zip(indices, sides, strict=True):
            if len(indices) > 1 and "" in cells:
                raise self.problem(cells.index(""), f"the {self.title(index)} is missing")
        cells = sides[0] if len(sides) == 1 else list(map(" ".join, zip(*sides, strict=True)))
        return Column(" + ".join(map(self.title, indices)), cells)

    def find(self, choices: Iterable[str]) -> int | None:
        """The column that has the first of some normalised names."""
        for name in choices:
            if self.names.count(name) > 1:
                cause = f"more than one column is named {name}; give its number to --columns"
                raise self.header_problem(cause)
            if name in self.names:
                return self.names.index(name)
        return None

    def named(self, given: str | int) -> int:
        """The column that a user means by a heading, or by a number from 1."""
        text = str(given)
        if text.isdecimal() and 1 <= int(text) <= len(self.headings):
            return int(text) - 1
        if self.headings.count(text) == 1:
            return self.headings.index(text)
        found = self.find(filter(None, [normalise(text)]))
        if found is None:
            known = ", ".join(each or str(i) for i, each in enumerate(self.headings[:30], 1))
            raise self.header_problem(f"there is no column {quote(text)}, only {known}")
        return found

    def take(self, rows: Sequence[int]) -> "Table":
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])

    def problem(self, row: int, cause: str) -> CcdsError:
        return problem(self.location, self.lines[row], cause)

    def header_problem(self, cause: str) -> CcdsError:
        return problem(self.location, self.header_line, cause)
