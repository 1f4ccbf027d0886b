"""Tables for papers, cut into parts that each fit a page of the `article` class."""

import re
from collections.abc import Iterator

from ccds_spark._util.display import Grid, Row, printable
from ccds_spark._util.plain import Json
from ccds_spark.report import overview
from ccds_spark.report.wording import covered, figure_of, gain, shorten

WIDTH = 345  # points: the text of an article at 10 pt, which is the narrowest of the usual classes
MAX_ROWS = 48
_GAP = 6  # points between columns
_NAME = 28  # characters
_PREAMBLE = (
    r"% Needs \usepackage{booktabs}. Figures cover all pairs, with an unscored pair counted",
    "% against the scorer. A percentage is the share scored, and brackets hold a 95% interval.",
)
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "…": r"\ldots{}",
}


def latex_tables(metrics: Json) -> dict[str, str]:
    """By file name. A table has intervals if it then still fits the width of a page."""
    found = {}
    for name, table in ("main", overview.main_table), ("summary", _summary):
        full = table(metrics, True)
        fits = len(list(_column_groups(_fitted(full)))) == 1
        found[name] = to_latex(full if fits else table(metrics, False))
    return found


def _summary(metrics: Json, intervals: bool) -> Grid:
    """A row for each dataset, and in a comparison for each variant."""
    found = list(overview.headlines(metrics))
    several = any(each.scorer["variant"] for each in found)
    rows = []
    for name, metric, scorer, other in found:
        reference = overview.reference_figure(scorer, other) if other else ""
        figures = covered(figure_of(scorer), intervals), reference, gain(scorer)[1]
        rows.append(Row([name, metric, *[scorer["variant"]] * several, *figures]))
    headings = ["Dataset", "Metric", *["Variant"] * several, found[0].scorer["model"]]
    return Grid("", [*headings, "Reference", "p"], rows, names=2 + several)


def to_latex(grid: Grid) -> str:
    """A `tabular` for each part of a grid. Every part repeats the columns that name the rows."""
    grid = _fitted(grid)
    parts = [
        _tabular(grid, [*range(grid.names), *columns], start)
        for columns in _column_groups(grid)
        for start in range(0, len(grid.rows), MAX_ROWS)
    ]
    return "\n".join([*_PREAMBLE, "\\par\\bigskip\n".join(parts)])


def _fitted(grid: Grid) -> Grid:
    """The grid with long names cut short. A heading may have two lines."""
    headings = ["\n".join(shorten(x, _NAME) for x in h.rsplit("\n", 1)) for h in grid.headings]
    limits = [_NAME if i < grid.names else 2 * _NAME for i in range(len(headings))]
    rows = [row._replace(cells=list(map(shorten, row.cells, limits))) for row in grid.rows]
    return grid._replace(headings=headings, rows=rows)


def _column_groups(grid: Grid) -> Iterator[list[int]]:
    widths = [
        _GAP + max(map(_width, [*heading.rsplit("\n", 1), *(row.cells[i] for row in grid.rows)]))
        for i, heading in enumerate(grid.headings)
    ]
    room = WIDTH + _GAP - sum(widths[: grid.names])
    group: list[int] = []
    for column in range(grid.names, len(widths)):
        if group and sum(widths[i] for i in [*group, column]) > room:
            yield group
            group = []
        group.append(column)
    yield group


def _width(text: str) -> float:
    """In points, of Computer Modern at 7 pt. It errs on the wide side."""
    widths = {" .,:;[]il": 2.7, "()fjrst-": 3.2, "%mw@<…MW": 8.1}
    return sum(
        next((w for marks, w in widths.items() if c in marks), 6.2 if c.isupper() else 4.2)
        for c in text
    )


def _tabular(grid: Grid, columns: list[int], start: int) -> str:
    def line(cells: list[str]) -> str:
        text = " & ".join(_escape(cells[i]) for i in columns) + r" \\"
        # After the last row's \\, LaTeX would take [ or * as an argument.
        return "{}" + text if text.lstrip().startswith(("[", "*")) else text

    split = [["", *heading.rsplit("\n", 1)][-2:] for heading in grid.headings]
    headings = [list(cells) for cells in zip(*split, strict=True) if any(cells)]
    alignment = "l" * grid.names + "r" * (len(columns) - grid.names)
    lines = [
        rf"{{\noindent\fontsize{{7}}{{9}}\selectfont\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}%",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        *map(line, headings),
        r"\midrule",
        *(line(row.cells) for row in grid.rows[start : start + MAX_ROWS]),
        r"\bottomrule",
        r"\end{tabular}}%",
    ]
    return "\n".join(lines) + "\n"


def _escape(cell: str) -> str:
    text = printable(cell).translate(str.maketrans(_ESCAPES))
    return re.sub(r"(?<![\w-])-(?=\d\.)", "$-$", text)
