"""Results as tables for spreadsheets."""

from collections.abc import Callable, Iterable

import pyarrow as pa

from ccds_spark._util.plain import Json
from ccds_spark.report.wording import figure_of


def result_tables(metrics: Json, illustrations: Json) -> dict[str, pa.Table]:
    """The report's tables in long form, with a number to a cell. Empty ones are left out."""
    scorers = [
        ({"dataset": name, "model": each["model"], "measure": each["measure"]}, summary, each)
        for name, summary in metrics["datasets"].items()
        for each in summary["scorers"]
    ]

    def rows(of: Callable[[Json, Json], Iterable[Json]]) -> list[Json]:
        return [
            names | row | {"variant": scorer["variant"]}
            for names, summary, scorer in scorers
            for row in of(summary, scorer)
        ]

    tables = {
        "metrics": rows(lambda _, scorer: _figures(scorer)),
        "unscored": rows(lambda _, scorer: scorer["coverage"]["reasons"]),
        "breakdown": rows(_parts),
        "confusion": rows(lambda _, scorer: _confusions(scorer)),
        "recast": [
            {"dataset": name} | row
            for name, summary in metrics["recast"].items()
            for row in _recast(summary)
        ],
        "errors": [
            {"dataset": name} | mistake
            for name, shown in illustrations.items()
            for mistake in shown.get("mistakes", ())
        ],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items() if rows}


def _figures(scorer: Json) -> list[Json]:
    if "metrics" not in scorer:
        return []
    found = {name: figure_of(scorer, name) for name in scorer["metrics"]}
    for name, value in scorer["scored_only"].items():
        found[f"scored_only_{name}"] = {"value": value, "scored": found[name]["scored"]}
    if test := scorer.get("against_baseline"):
        shared = {"reference": test["reference"], "scored": found[test["metric"]]["scored"]}
        found[f"{test['metric']}_gain"] = test["difference"] | shared
        found["gain_p"] = {"value": test["p"]} | shared
    found |= {f"cross_validated_{k}": v for k, v in scorer.get("cross_validated", {}).items()}
    found |= {f"tuned_{key}": {"value": value} for key, value in scorer.get("tuned", {}).items()}
    if decisions := scorer.get("decisions"):
        found |= {key: {"value": decisions[key]} for key in ("precision", "recall")}
    for name, value in scorer.get("relations", {}).get("f1", {}).items():
        found[f"{name}_f1"] = {"value": value, "scored": scorer["relations"]["scored"]}
    usual = {key: scorer["coverage"][key] for key in ("scored", "total")} | {"reference": None}
    return [{"metric": name} | _interval({}) | usual | each for name, each in found.items()]


def _parts(summary: Json, scorer: Json) -> list[Json]:
    return [
        {"by": by, "part": name, "metric": summary[metric]} | figure
        for by, metric in (("split", "metric"), ("kind", "kind_metric"))
        for name, figure in scorer.get(f"by_{by}", {}).items()
    ]


def _confusions(scorer: Json) -> list[Json]:
    return [
        {"of": key, "gold": gold, "answer": answer, "pairs": count}
        for key in ("decisions", "relations")
        for gold, row in scorer.get(key, {}).get("confusion", {}).items()
        for answer, count in row.items()
    ]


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
