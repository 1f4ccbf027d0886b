"""How an answer appears in a terminal, in a notebook and as JSON."""

import dataclasses
import textwrap
from collections.abc import Iterable
from typing import Any

from ccds_spark._util.display import Grid, Row, align, printable
from ccds_spark.search.index import Sentence
from ccds_spark.syntax.words import split

_WIDTH = 80
_HTML = """{% for grid in grids %}<p><b>{{ grid.caption }}</b></p><table>
<tr>{% for text in grid.headings %}<th style="text-align: left">{{ text }}</th>{% endfor %}</tr>
{% for row in grid.rows %}
<tr>{% for text in row.cells %}<td style="text-align: left">{{ text }}</td>{% endfor %}</tr>
{% endfor %}</table>{% endfor %}"""


class Shown:
    """The base of dataclasses that lay themselves out as grids."""

    def grids(self) -> list[Grid]:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Return the plain values that `--json` prints: `json.dumps(answer.to_dict())`."""
        return _plain(self)

    def __repr__(self) -> str:
        return as_text(self.grids())

    def _repr_html_(self) -> str:
        from jinja2 import Template  # Slow to import, and only notebooks need it.

        return Template(_HTML, autoescape=True).render(grids=self.grids())


def as_text(grids: list[Grid]) -> str:
    blocks = ([grid.caption, *align(grid)] for grid in grids)
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks)


def quoted(name: str, sentence: Sentence) -> list[Row]:
    """A sentence of the corpus in lines of a readable length, and then where it is from."""
    lines = [*textwrap.wrap(sentence.text, _WIDTH), f"  ({sentence.citation})"]
    return [Row(["" if i else name, line]) for i, line in enumerate(lines)]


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
