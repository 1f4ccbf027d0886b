"""A section of a report, which the page and the terminal both lay out; and the recast's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json
from ccds_spark.report.wording import estimate, number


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
    notes: Sequence[str] = ()
    main: int = 1  # how many grids the terminal prints, and the page shows open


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
    rows = [Row(["frequency", "", "", *map(number, frequency)], True)]
    for result in results:
        for order in ("aligned", "swapped"):
            samples = map(number, result[order]["samples"])
            rows.append(Row([result["weighting"], result["measure"], order, *samples]))
    headings = ["Weighting", "Measure", "Order", *(str(i + 1) for i in range(len(frequency)))]
    return Grid("AUC in each sample of entries", headings, rows, names=3)


def _listed(reasons: Counter[str]) -> list[str]:
    return [f"{reason} ({count:,})" for reason, count in reasons.most_common()]
