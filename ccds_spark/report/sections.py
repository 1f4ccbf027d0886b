"""The tables of a report, as text. The page and the terminal lay out the same ones."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json

HEADINGS = {
    "spearman": "Spearman",
    "auc": "AUC",
    "average_precision": "Average precision",
    "informedness": "Informedness",
    "f1": "F1",
    "accuracy": "Accuracy",
    "threshold": "Threshold",
}
UNDEFINED = "-"


class Figure(NamedTuple):
    name: str  # of its file
    caption: str
    svg: str


class Section(NamedTuple):
    title: str
    facts: str
    grids: list[Grid]  # the main one first
    reasons: list[str]  # why pairs were not scored, the commonest first
    figures: Sequence[Figure] = ()


def sections(metrics: Json) -> list[Section]:
    return [
        *(dataset_section(name, summary) for name, summary in metrics["datasets"].items()),
        *(recast_section(name, summary) for name, summary in metrics["recast"].items()),
    ]


def dataset_section(name: str, summary: Json) -> Section:
    scorers = summary["scorers"]
    facts = f"{summary['pairs']:,} {summary['kind']} pairs"
    if "positives" in summary:
        facts += f", {summary['positives']:,} positive"
    if "positive_above" in summary:
        facts += f" (rated above {summary['positive_above']})"
    if summary.get("rater_agreement") is not None:
        facts += f"; the raters agree at {summary['rater_agreement']:.3f}"
    grids = [
        _ranking(scorers),
        _decisions(scorers, "cross_validated", "Decisions, with a cross-validated threshold"),
        _decisions(scorers, "tuned", "Decisions, with the threshold tuned on these same pairs"),
        _coverage(scorers),
    ]
    # Scorers share most reasons, so take each reason's largest count and not the sum.
    reasons: Counter[str] = Counter()
    for scorer in scorers:
        reasons |= Counter({r["reason"]: r["pairs"] for r in scorer["coverage"]["reasons"]})
    shown = grids[:1] + [grid for grid in grids[1:] if grid.rows]
    return Section(name, facts, shown, _listed(reasons))


def _ranking(scorers: list[Json]) -> Grid:
    names = list(scorers[0].get("metrics", ())) if scorers else []
    headings = ["Model", "Measure", "Scored"]
    if names:
        main, *others = (HEADINGS[name] for name in names)
        headings += [main, "Gain on baseline", "p", *others]
    rows = []
    for scorer in scorers:
        cells = [share_scored(scorer)]
        if names:
            main, *others = (estimate(scorer["metrics"][name]) for name in names)
            cells += [main, *against_baseline(scorer), *others]
        rows.append(_row(scorer, cells))
    return Grid("Ranking" if names else "Coverage", headings, rows, brief=6)


def share_scored(scorer: Json) -> str:
    return "{scored:,}/{total:,}".format(**scorer["coverage"])


def against_baseline(scorer: Json) -> list[str]:
    test = scorer.get("against_baseline")
    if not test:
        return ["baseline" if scorer["baseline"] else UNDEFINED, ""]
    return [estimate(test["difference"], "+.3f"), _number(test["p"])]


def _decisions(scorers: list[Json], key: str, caption: str) -> Grid:
    names = next((list(scorer[key]) for scorer in scorers if key in scorer), [])
    rows = [
        _row(scorer, [_decision(name, scorer.get(key, {}).get(name)) for name in names])
        for scorer in scorers
        if names
    ]
    return Grid(caption, ["Model", "Measure", *(HEADINGS[name] for name in names)], rows)


def _decision(name: str, value: Json | float | None) -> str:
    if isinstance(value, dict):
        return estimate(value)
    return _number(value, ".4g" if name == "threshold" else ".3f")


def _coverage(scorers: list[Json]) -> Grid:
    rows = [
        _row(scorer, [reason["reason"], f"{reason['pairs']:,}"])
        for scorer in scorers
        for reason in scorer["coverage"]["reasons"]
    ]
    headings = ["Model", "Measure", "Reason", "Pairs"]
    return Grid("Why pairs were not scored: the commonest reasons", headings, rows, names=3)


def recast_section(name: str, summary: Json) -> Section:
    sources, entries = summary["sources"], summary["entries"]
    facts = f"{entries:,} entries, from {sources['used']:,} of {sources['total']:,} positive pairs"
    skew, control = results_of(summary, "skew"), results_of(summary, "control")
    grids = [
        _orders("AUC with the conjuncts aligned, and swapped", skew, summary),
        _orders("The same for the commutative control", control, summary),
        _samples(skew, summary),
    ]
    left_out = Counter(source["reason"] for source in sources["left_out"])
    return Section(f"{name}, recast", facts, grids, _listed(left_out))


def results_of(summary: Json, operation: str) -> list[Json]:
    """A recast's results for one operation: "skew", or the commutative "control"."""
    return [result for result in summary["results"] if result["operation"] == operation]


def _orders(caption: str, results: list[Json], summary: Json) -> Grid:
    def scored(figure: Json) -> str:
        return f"{figure['scored']:,}/{summary['entries']:,}"

    frequency = summary["frequency"]
    rows = [Row(["frequency", "", scored(frequency), *[estimate(frequency)] * 2, ""], True)]
    for result in results:
        figures = (estimate(result[key]) for key in ("aligned", "swapped", "aligned_vs_swapped"))
        rows.append(
            Row([result["weighting"], result["measure"], scored(result["aligned"]), *figures])
        )
    headings = ["Weighting", "Measure", "Scored", "Aligned", "Swapped", "Aligned against swapped"]
    return Grid(caption, headings, rows, brief=5)


def _samples(results: list[Json], summary: Json) -> Grid:
    frequency = summary["frequency"]["samples"]
    rows = [Row(["frequency", "", "", *map(_number, frequency)], True)]
    for result in results:
        for order in ("aligned", "swapped"):
            samples = map(_number, result[order]["samples"])
            rows.append(Row([result["weighting"], result["measure"], order, *samples]))
    headings = ["Weighting", "Measure", "Order", *(str(i + 1) for i in range(len(frequency)))]
    return Grid("AUC in each sample of entries", headings, rows, names=3)


def _listed(reasons: Counter[str]) -> list[str]:
    return [f"{reason} ({count:,})" for reason, count in reasons.most_common()]


def _row(scorer: Json, cells: list[str]) -> Row:
    return Row([scorer["model"], scorer["measure"], *cells], scorer["baseline"])


def estimate(found: Json, form: str = ".3f") -> str:
    value, low, high = (_number(found[key], form) for key in ("value", "low", "high"))
    return value if found["low"] is None else f"{value} [{low}, {high}]"


def _number(value: float | None, form: str = ".3f") -> str:
    return UNDEFINED if value is None else format(value, form)
