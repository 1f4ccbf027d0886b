"""The summary that opens a report: the leading scorer against its reference, then every model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json
from ccds_spark.report import figures, wording
from ccds_spark.report.sections import Figure, Section
from ccds_spark.report.wording import UNDEFINED, covered, figure_of, heading, label, model_name


class Headline(NamedTuple):
    """The leading scorer's results on a dataset, in one variant."""

    dataset: str
    metric: str
    scorer: Json
    reference: Json | None


def judged(metrics: Json) -> dict[str, Json]:
    return {name: s for name, s in metrics["datasets"].items() if "metric" in s}


def headlines(metrics: Json) -> Iterator[Headline]:
    for name, summary in judged(metrics).items():
        lead = wording.leading(summary)
        for scorer in summary["scorers"]:
            if (scorer["model"], scorer["measure"]) == (lead["model"], lead["measure"]):
                yield Headline(
                    name, heading(summary), scorer, wording.reference_of(summary, scorer)
                )


def overview(metrics: Json) -> list[Section]:
    """One section, or none if no dataset has labels or ratings."""
    found = list(headlines(metrics))
    if not found:
        return []
    grids = [_summary_table(found), main_table(metrics)]
    return [Section("Summary", " ".join(_findings(found)), grids, [], list(_charts(found)))]


def _summary_table(found: list[Headline]) -> Grid:
    several = len({label(each.scorer) for each in found}) > 1
    rows = []
    for name, metric, scorer, reference in found:
        figure = figure_of(scorer)
        cells = [name, metric, *[model_name(scorer)] * several]
        cells += [wording.estimate(figure), wording.percent(figure)]
        if reference:
            cells += [reference_figure(scorer, reference)]
        rows.append(Row(cells + (wording.gain(scorer) if reference else [UNDEFINED] * 3)))
    who = "The leading scorer" if several else label(found[0].scorer)
    headings = ["Dataset", "Metric", *["Scorer"] * several, "All pairs", "Scored"]
    headings += ["Reference (scored)", "Gain", "p"]
    return Grid(f"{who} against its reference", headings, rows, names=2 + several)


def reference_figure(scorer: Json, reference: Json) -> str:
    name = wording.reference_name(scorer, reference)
    return f"{name}: {covered(figure_of(reference), interval=False)}"


def main_table(metrics: Json, intervals: bool = False) -> Grid:
    """A row for each model and measure, and a column for each dataset."""
    datasets = judged(metrics)
    columns = [{label(each): each for each in s["scorers"]} for s in datasets.values()]
    every = {key: scorer for column in columns for key, scorer in column.items()}
    rows = []
    for key, scorer in every.items():
        cells = [covered(figure_of(c[key]), intervals) if key in c else UNDEFINED for c in columns]
        rows.append(Row([model_name(scorer), scorer["measure"], *cells], scorer["baseline"]))
    headings = ["Model", "Measure", *(f"{name}\n{heading(s)}" for name, s in datasets.items())]
    return Grid("Every model and measure, with the share scored", headings, rows)


def _findings(found: list[Headline]) -> Iterator[str]:
    """A sentence for each variant of the leading scorer."""
    groups: dict[str, list[Headline]] = defaultdict(list)
    for each in found:
        groups[label(each.scorer)].append(each)
    for name, group in groups.items():
        outcomes = Counter(map(_outcome, group))
        total = f"{len(group)} dataset{'s' * (len(group) > 1)}"
        clauses = [f"{outcome} on {count}" for outcome, count in outcomes.most_common()]
        alone = group[0].scorer["default"] and len(groups) == 1
        who = f"The default scorer, {name}," if alone else name
        clauses[0] += f" of {total}"
        yield f"{who} {'; '.join(clauses)}."
    yield "That goes by 95% intervals, with every unscored pair counted against the scorer."


def _outcome(found: Headline) -> str:
    gain = found.scorer.get("against_baseline", {}).get("difference")
    if not found.reference or not gain or gain["low"] is None:
        return "is not tested"
    other = wording.reference_name(found.scorer, found.reference)
    if found.reference["baseline"]:
        other = "its baseline"
    if gain["low"] > 0:
        return f"is ahead of {other}"
    return f"is behind {other}" if gain["high"] < 0 else f"cannot be told from {other}"


def _charts(found: list[Headline]) -> Iterator[Figure]:
    """A chart for each metric, since figures of different metrics are not on one scale."""
    for number, (metric, _) in enumerate(Counter(each.metric for each in found).most_common()):
        own = [each for each in found if each.metric == metric]
        names = list(dict.fromkeys(each.dataset for each in own))
        leads: dict[str, Json] = defaultdict(dict)
        for each in own:
            leads[label(each.scorer)][each.dataset] = figure_of(each.scorer)
        others = {
            each.dataset: figure_of(each.reference)
            for each in own
            if each.reference and label(each.reference) not in leads
        }
        series = [figures.Series(who, list(map(by.get, names))) for who, by in leads.items()]
        series = series[: figures.MAX_CURVES]
        if others:
            series.append(figures.Series("reference", list(map(others.get, names)), True))
        svg = figures.intervals(metric, f"{metric}, with 95% interval", names, series)
        suffix = f"-{metric.lower().replace(' ', '-')}" if number else ""
        yield Figure(f"summary{suffix}", "", svg)
