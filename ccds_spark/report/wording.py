"""How a report writes a scorer, a metric and a figure. Coverage goes wherever a figure does."""

from ccds_spark._util.plain import Json
from ccds_spark.scoring.interface import ScorerInfo

HEADINGS = {
    "spearman": "Spearman",
    "auc": "AUC",
    "average_precision": "Average precision",
    "mean_average_precision": "MAP",
    "relation_f1": "Relation F1",
    "informedness": "Informedness",
    "f1": "F1",
    "accuracy": "Accuracy",
    "threshold": "Threshold",
}
UNDEFINED = "-"


def heading(summary: Json, metric: str | None = None) -> str:
    """The name of one of a dataset's metrics, by default the main one."""
    metric = metric or summary["metric"]
    return "3-way accuracy" if metric == "accuracy" and "classes" in summary else HEADINGS[metric]


def identity(scorer: Json) -> str:
    """As `--reference` and the tests in `metrics.json` name a scorer."""
    return str(ScorerInfo(scorer["model"], scorer["measure"], variant=scorer["variant"]))


def model_name(scorer: Json) -> str:
    return scorer["model"] + (f" @ {scorer['variant']}" if scorer["variant"] else "")


def label(scorer: Json) -> str:
    return f"{model_name(scorer)} ({scorer['measure']})"


def leading(summary: Json) -> Json:
    """The default scorer's results, or the first scorer's if the default was not asked for."""
    return max(summary["scorers"], key=lambda each: each["default"])


def reference_of(summary: Json, scorer: Json) -> Json | None:
    """The results of the scorer that this one was tested against."""
    name = scorer.get("against_baseline", {}).get("reference")
    return next((each for each in summary["scorers"] if identity(each) == name), None)


def reference_name(scorer: Json, reference: Json) -> str:
    """A scorer's own self in another variant needs only the variant's name."""
    same = (scorer["model"], scorer["measure"]) == (reference["model"], reference["measure"])
    return reference["variant"] if same else model_name(reference)


def figure_of(scorer: Json, metric: str | None = None) -> Json:
    """An estimate, with the `scored` and `total` behind it. By default it is the main one."""
    metric = metric or next(iter(scorer["metrics"]))
    coverage = {key: scorer["coverage"][key] for key in ("scored", "total")}
    if metric == "relation_f1":
        coverage["scored"] = scorer.get("relations", {}).get("scored", 0)
    return scorer["metrics"][metric] | coverage


def share_scored(scorer: Json) -> str:
    counts = figure_of(scorer) if "metrics" in scorer else scorer["coverage"]
    return "{scored:,}/{total:,}".format(**counts)


def percent(counts: Json) -> str:
    """Only all is 100%, and only none is 0%.

    >>> [percent({"scored": scored, "total": 1000}) for scored in (0, 1, 115, 999, 1000)]
    ['0%', '<1%', '11%', '99%', '100%']
    """
    share = 100 * counts["scored"] // counts["total"]
    return "<1%" if counts["scored"] and not share else f"{share}%"


def covered(figure: Json, interval: bool = True) -> str:
    """A figure, and the share of pairs that were scored."""
    if figure["value"] is None:
        return UNDEFINED
    return f"{estimate(figure) if interval else number(figure['value'])} ({percent(figure)})"


def estimate(found: Json, form: str = ".3f") -> str:
    value, low, high = (number(found[key], form) for key in ("value", "low", "high"))
    return value if found["low"] is None else f"{value} [{low}, {high}]"


def number(value: float | None, form: str = ".3f") -> str:
    return UNDEFINED if value is None else format(value, form)


def gain(scorer: Json) -> list[str]:
    """The paired test: the difference, and its p-value."""
    test = scorer.get("against_baseline")
    if not test:
        return ["baseline" if scorer["baseline"] else UNDEFINED, ""]
    return [estimate(test["difference"], "+.3f"), number(test["p"])]


def shorten(text: str, limit: int) -> str:
    """Cut the middle, since names often differ only at the end.

    >>> shorten("levyholt-directional-dev", 13)
    'levyho…al-dev'
    """
    half = (limit - 1) // 2
    return text if len(text) <= limit else f"{text[: limit - 1 - half]}…{text[-half:]}"
