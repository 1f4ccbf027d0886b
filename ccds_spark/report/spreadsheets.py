"""Results as tables for spreadsheets, and as LaTeX for papers."""

import re

import pyarrow as pa

from ccds_spark._util.display import Grid, printable
from ccds_spark._util.plain import Json
from ccds_spark.report.page_sections import ERRORS

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def to_latex(grid: Grid) -> str:
    """A tabular, for the booktabs package."""

    def line(cells: list[str]) -> str:
        escaped = (printable(cell).translate(str.maketrans(_LATEX)) for cell in cells)
        return " & ".join(re.sub(r"(?<![\w-])-(?=\d\.)", "$-$", cell) for cell in escaped) + r" \\"

    columns = "l" * grid.names + "r" * (len(grid.headings) - grid.names)
    lines = [
        r"% Needs \usepackage{booktabs}. Brackets hold 95% bootstrap intervals.",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        line(grid.headings),
        r"\midrule",
        *(line(row.cells) for row in grid.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def result_tables(metrics: Json, illustrations: Json) -> dict[str, pa.Table]:
    """The report's tables in long form, with a number to a cell. Empty ones are left out."""
    scorers = [
        ({"dataset": name, "model": each["model"], "measure": each["measure"]}, each)
        for name, summary in metrics["datasets"].items()
        for each in summary["scorers"]
    ]
    tables = {
        "metrics": [names | row for names, scorer in scorers for row in _figures(scorer)],
        "unscored": [n | row for n, scorer in scorers for row in scorer["coverage"]["reasons"]],
        "recast": [
            {"dataset": name} | row
            for name, summary in metrics["recast"].items()
            for row in _recast(summary)
        ],
        "errors": [
            {"dataset": name, "error": kind, "premise": p, "hypothesis": h, "score": score}
            for name, shown in illustrations.items()
            for kind in ERRORS
            for p, h, score in shown.get(kind, ())
        ],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items() if rows}


def _figures(scorer: Json) -> list[Json]:
    found = dict(scorer.get("metrics", {}))
    if test := scorer.get("against_baseline"):
        found |= {f"{test['metric']}_gain": test["difference"], "gain_p": {"value": test["p"]}}
    found |= {f"cross_validated_{k}": v for k, v in scorer.get("cross_validated", {}).items()}
    found |= {f"tuned_{key}": {"value": value} for key, value in scorer.get("tuned", {}).items()}
    coverage = {key: scorer["coverage"][key] for key in ("scored", "total")}
    return [{"metric": name} | _interval(each) | coverage for name, each in found.items()]


def _recast(summary: Json) -> list[Json]:
    def row(result: Json, comparison: str, figure: Json) -> Json:
        names = {key: result.get(key) for key in ("weighting", "operation", "measure")}
        coverage = {"scored": figure["scored"], "total": summary["entries"]}
        return names | {"auc_of": comparison} | _interval(figure) | coverage

    return [row({}, "frequency", summary["frequency"])] + [
        row(result, comparison, result[comparison])
        for result in summary["results"]
        for comparison in ("aligned", "swapped", "aligned_vs_swapped")
    ]


def _interval(estimate: Json) -> Json:
    return {key: estimate.get(key) for key in ("value", "low", "high")}
