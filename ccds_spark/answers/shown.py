"""How an answer appears in a terminal, in a notebook and as JSON."""

import dataclasses
from collections.abc import Iterable
from html import escape
from typing import Any

from ccds_spark._util.display import Grid, Row, align, printable
from ccds_spark.syntax.words import split


class Shown:
    """The base of dataclasses that lay themselves out as grids."""

    def grids(self) -> list[Grid]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Plain values, for `json.dumps`."""
        return _plain(self)

    def __repr__(self) -> str:
        blocks = ([grid.caption, *align(grid)] for grid in self.grids())
        return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks)

    def _repr_html_(self) -> str:
        return "".join(map(_html, self.grids()))


def listing(caption: str, facts: dict[str, str]) -> Grid:
    """A fact to a row. Those with nothing to say are left out."""
    return Grid(caption, [], [Row([name, text]) for name, text in facts.items() if text])


def lemmas(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(split(word)[0] for word in words))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = vars(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _html(grid: Grid) -> str:
    def row(tag: str, cells: list[str]) -> str:
        cell = f'<{tag} style="text-align: left">{{}}</{tag}>'
        return f"<tr>{''.join(cell.format(escape(text)) for text in cells)}</tr>" if cells else ""

    rows = row("th", grid.headings) + "".join(row("td", each.cells) for each in grid.rows)
    return f"<p><b>{escape(grid.caption)}</b></p><table>{rows}</table>"
