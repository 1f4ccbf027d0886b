"""Tables of text, and how a terminal shows them."""

from typing import NamedTuple


class Row(NamedTuple):
    cells: list[str]
    baseline: bool = False


class Grid(NamedTuple):
    caption: str
    headings: list[str]
    rows: list[Row]
    names: int = 2  # how many columns name the row
    brief: int | None = None  # how many columns the terminal shows


def align(grid: Grid) -> list[str]:
    """A grid's headings and rows, as indented lines."""
    rows = [row[: grid.brief] for row in (grid.headings, *(row.cells for row in grid.rows)) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def printable(line: str) -> str:
    r"""Users' text must not steer a terminal, or break an XML file.

    >>> printable("a\x1b[2Jb")
    'a?[2Jb'
    """
    return "".join(character if character.isprintable() else "?" for character in line)
