"""The tables of one dataset's results."""

from collections import defaultdict
from collections.abc import Iterator

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json
from ccds_spark.evaluation.predictions import UNSCORED
from ccds_spark.report import wording
from ccds_spark.report.sections import Section
from ccds_spark.report.wording import HEADINGS, estimate, heading, label, number, share_scored

_PRINTED_ROWS = 12  # A longer table of kinds is left to the page.
_REASONS = 2  # for each scorer, above the tables
_COLUMNS = 6  # scorers in a table of splits or kinds


def dataset_section(name: str, summary: Json) -> Section:
    scorers = summary["scorers"]
    main = [_ranking(summary), *_confusions(summary), *_breakdown(summary, "split")]
    others = [
        _own_decisions(summary),
        _decisions(scorers, "cross_validated", "Decisions, with a cross-validated threshold"),
        _decisions(scorers, "tuned", "Decisions, with the threshold tuned on these same pairs"),
        _reasons(scorers),
    ]
    for grid in _breakdown(summary, "kind"):
        (main if len(grid.rows) <= _PRINTED_ROWS else others).append(grid)
    grids = main + [grid for grid in others if grid.rows]
    notes = [f"Read as: {summary['read_as']}"] if summary["read_as"] else []
    return Section(name, _facts(summary), grids, [], [], [*notes, *_unscored(scorers)], len(main))


def _facts(summary: Json) -> str:
    facts = f"{summary['pairs']:,} {summary['kind']} pairs"
    if "classes" in summary:
        facts += "".join(f", {count:,} {name}" for name, count in summary["classes"].items())
    elif "positives" in summary:
        facts += f", {summary['positives']:,} positive"
    if "positive_above" in summary:
        facts += f" (rated above {summary['positive_above']:g})"
    if splits := summary["scorers"][0].get("by_split"):
        facts += f", from {len(splits)} splits together"
    if summary.get("rater_agreement") is not None:
        facts += f"; the raters agree at {summary['rater_agreement']:.3f}"
    return facts


def _unscored(scorers: list[Json]) -> Iterator[str]:
    """Each scorer's own reasons. Scorers that have the same ones share a line."""
    alike: dict[str, list[Json]] = defaultdict(list)
    for scorer in scorers:
        reasons = scorer["coverage"]["reasons"][:_REASONS]
        texts = (f"{wording.shorten(r['reason'], 90)} ({r['pairs']:,})" for r in reasons)
        alike["; ".join(texts)].append(scorer)
    for reasons, group in alike.items():
        # A model stands for all its measures, unless they differ.
        apart = {each["model"] for each in scorers if each not in group}
        names = (label(s) if s["model"] in apart else s["model"] for s in group)
        if reasons:
            yield f"Not scored by {', '.join(dict.fromkeys(names))}: {reasons}"


def _ranking(summary: Json) -> Grid:
    scorers = summary["scorers"]
    if "metric" not in summary:
        rows = [_row(scorer, [share_scored(scorer)]) for scorer in scorers]
        return Grid("Coverage", ["Model", "Measure", "Scored"], rows)
    main, *others = scorers[0]["metrics"]
    others = [name for name in others if name != "relation_f1"]  # It has a table of its own.
    tests = [(scorer, wording.reference_of(summary, scorer)) for scorer in scorers]
    names = [wording.reference_name(scorer, other) if other else "" for scorer, other in tests]
    distinct = set(filter(None, names))
    several = len(distinct) > 1
    rows = []
    for scorer, reference in zip(scorers, names, strict=True):
        cells = [share_scored(scorer), estimate(scorer["metrics"][main]), *wording.gain(scorer)]
        cells += [reference] * several + [number(scorer["scored_only"][main])]
        rows.append(_row(scorer, cells + [estimate(scorer["metrics"][name]) for name in others]))
    gain = f"Gain on {min(distinct)}" if len(distinct) == 1 else "Gain"
    headings = ["Model", "Measure", "Scored", heading(summary), gain, "p", *["Against"] * several]
    brief = len(headings)
    headings += ["On scored pairs", *(heading(summary, name) for name in others)]
    return Grid("Over all pairs", headings, rows, brief=brief)


def _confusions(summary: Json) -> Iterator[Grid]:
    lead = wording.leading(summary)
    if "classes" in summary and "decisions" in lead:
        caption = f"Confusion matrix of {label(lead)}, by its {lead['decisions']['by']}"
        if lead["decisions"]["by"] != "label":
            caption += "; its no is taken for the commoner of contradiction and neutral"
        yield _matrix(caption, lead["decisions"]["confusion"])
    if "relations" in lead:
        grid = _matrix(f"F1 by relation of {label(lead)}", lead["relations"]["confusion"])
        f1 = lead["relations"]["f1"]
        rows = [Row([*row.cells, number(f1.get(row.cells[0]))]) for row in grid.rows]
        mean = wording.covered(wording.figure_of(lead, "relation_f1"))
        caption = f"{grid.caption}; weighted mean {mean}"
        yield Grid(caption, [*grid.headings, "F1"], rows, names=1)


def _matrix(caption: str, counts: Json) -> Grid:
    others = sorted({answer for row in counts.values() for answer in row} - {*counts, UNSCORED})
    named = [name for name in counts if len(counts) <= 3 or any(name in r for r in counts.values())]
    answers = [*named, *others, UNSCORED]
    rows = [Row([true, *(f"{row.get(a, 0):,}" for a in answers)]) for true, row in counts.items()]
    return Grid(caption, ["True \\ answer", *answers], rows, names=1)


def _breakdown(summary: Json, what: str) -> Iterator[Grid]:
    """A row for each split or kind. The leading scorer comes first, and the baselines last."""
    key, lead = f"by_{what}", wording.leading(summary)
    if key not in lead:
        return
    scorers = summary["scorers"]
    own = [s for s in scorers if s["model"] == lead["model"] or s["measure"] == "column"]
    own += [s for s in scorers if s not in own and s["baseline"]]
    own += [s for s in scorers if s not in own][: max(0, _COLUMNS - len(own))]
    rows = [
        Row([name, f"{part['total']:,}", *(wording.covered(s[key][name]) for s in own)])
        for name, part in lead[key].items()
    ]
    metric = heading(summary, summary["kind_metric" if what == "kind" else "metric"])
    metric = "Yes-or-no accuracy" if metric == "Accuracy" else metric
    headings = [what.capitalize(), "Pairs", *map(label, own)]
    yield Grid(f"{metric} by {what}, with the share scored", headings, rows, names=1, brief=5)


def _own_decisions(summary: Json) -> Grid:
    rows = [
        _row(s, [d["by"], share_scored(s), number(d["precision"]), number(d["recall"])])
        for s in summary["scorers"]
        if (d := s.get("decisions"))
    ]
    headings = ["Model", "Measure", "Decided by", "Scored", "Precision", "Recall"]
    return Grid("The decisions behind accuracy: precision and recall of yes", headings, rows, 3)


def _decisions(scorers: list[Json], key: str, caption: str) -> Grid:
    names = next((list(scorer[key]) for scorer in scorers if key in scorer), [])
    rows = [
        _row(s, [share_scored(s), *(_decision(name, s.get(key, {}).get(name)) for name in names)])
        for s in scorers
        if names
    ]
    return Grid(caption, ["Model", "Measure", "Scored", *(HEADINGS[n] for n in names)], rows)


def _decision(name: str, value: Json | float | None) -> str:
    if isinstance(value, dict):
        return estimate(value)
    return number(value, ".4g" if name == "threshold" else ".3f")


def _reasons(scorers: list[Json]) -> Grid:
    rows = [
        _row(scorer, [reason["reason"], f"{reason['pairs']:,}"])
        for scorer in scorers
        for reason in scorer["coverage"]["reasons"]
    ]
    headings = ["Model", "Measure", "Reason", "Pairs"]
    return Grid("Why pairs were not scored: the commonest reasons", headings, rows, names=3)


def _row(scorer: Json, cells: list[str]) -> Row:
    return Row([wording.model_name(scorer), scorer["measure"], *cells], scorer["baseline"])
