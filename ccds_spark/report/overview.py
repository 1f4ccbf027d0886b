"""The summary that opens a report: the leading scorer against the baseline, then every model."""

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json
from ccds_spark.report import figures
from ccds_spark.report.sections import (
    HEADINGS,
    UNDEFINED,
    Figure,
    Section,
    against_baseline,
    estimate,
    share_scored,
)

_NO_ESTIMATE = dict.fromkeys(("value", "low", "high"))


def leading(summary: Json) -> Json:
    """The default scorer's results, or the first scorer's if the default was not asked for."""
    return max(summary["scorers"], key=lambda each: each["default"])


def label(scorer: Json) -> str:
    return "{model} ({measure})".format(**scorer)


def main_estimate(scorer: Json) -> Json:
    """Spearman's ρ if the dataset is rated, and otherwise the AUC."""
    return next(iter(scorer["metrics"].values()))


def judged(metrics: Json) -> dict[str, Json]:
    return {name: s for name, s in metrics["datasets"].items() if s["kind"] != "unlabelled"}


def overview(metrics: Json) -> list[Section]:
    """One section, or none if no dataset has labels or ratings."""
    datasets = judged(metrics)
    if not datasets:
        return []
    leads = [leading(summary) for summary in datasets.values()]
    baselines = [_baseline(summary) for summary in datasets.values()]
    rows = [
        Row([name, _metric(s), estimate(main_estimate(lead)), estimate(baseline), *_test(lead)])
        for (name, s), lead, baseline in zip(datasets.items(), leads, baselines, strict=True)
    ]
    scorer = label(leads[0])
    who = "Default scorer" if leads[0]["default"] else scorer
    headings = ["Dataset", "Metric", who, "Frequency baseline", "Gain", "p", "Scored"]
    series = [
        figures.Series(scorer, [main_estimate(lead) for lead in leads]),
        figures.Series("frequency baseline", baselines, baseline=True),
    ]
    caption = f"{who} against the frequency baseline"
    axis = " or ".join(dict.fromkeys(map(_metric, datasets.values())))
    chart = figures.intervals(caption, f"{axis}, with 95% interval", list(datasets), series)
    grids = [Grid(caption, headings, rows), main_table(metrics)]
    return [Section("Summary", _finding(leads), grids, [], [Figure("summary", "", chart)])]


def main_table(metrics: Json) -> Grid:
    """A row for each model and measure, and a column for each dataset."""
    datasets = judged(metrics)
    columns = [{_key(each): each for each in s["scorers"]} for s in datasets.values()]
    every = {key: scorer for column in columns for key, scorer in column.items()}
    rows = [
        Row([*key, *(_cell(column.get(key)) for column in columns)], scorer["baseline"])
        for key, scorer in every.items()
    ]
    headings = ["Model", "Measure", *(f"{name} ({_metric(s)})" for name, s in datasets.items())]
    return Grid("Every model and measure", headings, rows)


def _finding(leads: list[Json]) -> str:
    gains = [lead.get("against_baseline", {}).get("difference", _NO_ESTIMATE) for lead in leads]
    known = [gain for gain in gains if gain["low"] is not None]
    ahead, behind = sum(g["low"] > 0 for g in known), sum(g["high"] < 0 for g in known)
    counts = {
        "is ahead of the frequency baseline": ahead,
        "is behind the frequency baseline": behind,
        "cannot be told from the frequency baseline": len(gains) - ahead - behind,
    }
    total = f"{len(gains)} dataset{'s' * (len(gains) > 1)}"
    clauses = [f"{outcome} on {count} of {total}" for outcome, count in counts.items() if count]
    who = "The default scorer" if leads[0]["default"] else "The scorer"
    return f"{who}, {label(leads[0])}, {', and '.join(clauses)}, going by 95% intervals."


def _test(scorer: Json) -> list[str]:
    return [*against_baseline(scorer), share_scored(scorer)]


def _cell(scorer: Json | None) -> str:
    return estimate(main_estimate(scorer)) if scorer else UNDEFINED


def _baseline(summary: Json) -> Json:
    return next((main_estimate(s) for s in summary["scorers"] if s["baseline"]), _NO_ESTIMATE)


def _metric(summary: Json) -> str:
    return HEADINGS[next(iter(summary["scorers"][0]["metrics"]))]


def _key(scorer: Json) -> tuple[str, str]:
    return scorer["model"], scorer["measure"]
