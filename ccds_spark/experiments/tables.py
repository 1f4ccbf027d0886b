"""The first paper's Tables 1 to 3: its models against people's judgements.

Table 1 is for phrases of two words, and Table 3 for transitive sentences. Table 2 shows six of
Table 1's pairs.
"""

import numpy as np

from ccds_spark._util.plain import Json, number
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Reason
from ccds_spark.evaluation.scored import Scored, score_dataset
from ccds_spark.evaluation.summary import DECISION_METRICS, summarise
from ccds_spark.experiments import printed
from ccds_spark.experiments.cells import beside, figure
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.report.dataset_tables import dataset_section
from ccds_spark.report.sections import Grid, Row, Section
from ccds_spark.report.wording import share_scored
from ccds_spark.scoring.scores import read_pairs
from ccds_spark.scoring.selection import BASELINE, Choice, select
from ccds_spark.syntax.phrases.shapes import shape_of

_METRICS = ("spearman", *DECISION_METRICS)

# The paper's Table 3 has only the other density construction.
_CORRELATION = [
    f"density-correlation{form}" for form in ("-copy-subject", "-copy-object", "", "-copy-product")
]
SCORERS: dict[int, list[Choice]] = {
    1: [BASELINE, *printed.TABLES[1]],
    3: [BASELINE, *printed.TABLES[3], *_CORRELATION],
}


def split(lexicon: Lexicon, dataset: Dataset) -> list[tuple[int, Dataset]]:
    """Each table that a dataset has pairs for, with those pairs."""
    readings = (pair.reading for pair in read_pairs(lexicon, dataset.texts()))
    shapes = [
        given if isinstance(pair, Reason) else shape_of(pair[0]) or shape_of(pair[1])
        for pair, (_, _, given) in zip(readings, dataset.texts(), strict=True)
    ]
    # A pair of unknown shape goes to the table with most pairs, and counts as unscored there.
    known = [shape == "svo" for shape in shapes if shape]
    usual = 2 * sum(known) > len(known)
    transitive = np.array([shape == "svo" if shape else usual for shape in shapes])
    parts = (1, np.flatnonzero(~transitive)), (3, np.flatnonzero(transitive))
    return [(table, dataset.take(rows.tolist())) for table, rows in parts if len(rows)]


def run(words: WordMeanings, table: int, dataset: Dataset) -> Json:
    scored = score_dataset(words, dataset, select(SCORERS[table]))
    summary = summarise(dataset, scored, words.settings)
    result = {"table": table, "dataset": dataset.name, **summary}
    if dataset.ratings is None:  # The paper has no figures for labelled pairs.
        return result
    for scorer, row in zip(map(str, scored.scores), summary["scorers"], strict=True):
        row["paper"] = dict(zip(_METRICS, printed.TABLES[table].get(scorer, ()), strict=False))
    result["paper"] = {
        "pairs": printed.TABLE_PAIRS[table],
        "rater_agreement": printed.RATER_AGREEMENT[table],
    }
    if table == 1 and printed.TABLE_2.keys() <= set(dataset.premises):
        result["table_2"] = _table_2(dataset, scored, summary)
    return result


def sections(results: list[Json]) -> list[Section]:
    found = []
    for result in results:
        title = f"Table {result['table']}, on {result['dataset']}"
        section = dataset_section(title, result)
        if "paper" in result:
            facts = f"{section.facts}; Sadrzadeh et al. have {result['paper']['pairs']}"
            section = section._replace(facts=facts, grids=[_beside(result), *section.grids])
        found.append(section)
        if "table_2" in result:
            facts = "six of Table 1's pairs; T is at or above the tuned threshold"
            found.append(Section("Table 2", facts, [_pairs(result["table_2"])], []))
    return found


def _table_2(dataset: Dataset, scored: Scored, summary: Json) -> Json:
    assert dataset.ratings is not None
    rows = [dataset.premises.index(premise) for premise in printed.TABLE_2]
    summaries = dict(zip(scored.scores, summary["scorers"], strict=True))

    def column(name: Choice) -> Json:
        info = select([name])[0].info
        threshold = summaries[info].get("tuned", {}).get("threshold")
        scores = list(map(number, scored.scores[info].values[rows]))
        decisions = [None if None in (s, threshold) else s >= threshold for s in scores]
        names = {"model": info.model, "measure": info.measure}
        return names | {"threshold": threshold, "scores": scores, "entails": decisions}

    columns = [column(BASELINE)]
    for i, (scorer, threshold) in enumerate(printed.THRESHOLDS.items()):
        paper = {
            "threshold": threshold,
            "scores": [scores[i] for scores, _ in printed.TABLE_2.values()],
            "entails": [decisions[i] == "T" for _, decisions in printed.TABLE_2.values()],
        }
        columns.append(column(scorer) | {"paper": paper})
    return {
        "pairs": [[dataset.premises[row], dataset.hypotheses[row]] for row in rows],
        "ratings": dataset.ratings[rows].tolist(),
        "scorers": columns,
    }


def _beside(result: Json) -> Grid:
    rows = []
    for scorer in result["scorers"]:
        ours = {"spearman": scorer["metrics"]["spearman"]["value"], **scorer.get("tuned", {})}
        paper, held_out = scorer["paper"], scorer.get("cross_validated", {})
        cells = [scorer["model"], share_scored(scorer)]
        cells += [beside(figure(ours.get(m)), [paper[m]] if paper else []) for m in _METRICS]
        cells += [figure(held_out[m]["value"] if held_out else None) for m in DECISION_METRICS]
        rows.append(Row(cells, scorer["baseline"]))
    bound = beside(figure(result.get("rater_agreement")), [result["paper"]["rater_agreement"]])
    rows.append(Row(["rater agreement", "", bound, *[""] * 6]))
    headings = ["Model", "Scored", "ρ", "Inf", "F1", "Acc", "CV Inf", "CV F1", "CV Acc"]
    caption = "Beside the paper: with the threshold tuned on these pairs, and cross-validated (CV)"
    return Grid(caption, headings, rows, names=1, brief=7)


def _pairs(table: Json) -> Grid:
    def verdict(column: Json, row: int) -> str:
        decision = {True: " T", False: " F", None: ""}[column["entails"][row]]
        ours = figure(column["scores"][row], ".3f") + decision
        return f"{ours} ({verdict(column['paper'], row)})" if "paper" in column else ours

    def threshold(column: Json) -> str:
        paper = [column["paper"]["threshold"]] if "paper" in column else []
        return beside(figure(column["threshold"], ".3f"), paper)

    columns = table["scorers"]
    rows = [
        Row([premise, str(rating), *(verdict(column, row) for column in columns), hypothesis])
        for row, ((premise, hypothesis), rating) in enumerate(
            zip(table["pairs"], table["ratings"], strict=True)
        )
    ]
    rows.append(Row(["threshold", "", *map(threshold, columns), ""]))
    headings = ["Premise", "Rating", *(column["model"] for column in columns), "Hypothesis"]
    return Grid("Scores and decisions", headings, rows, names=1, brief=len(headings) - 1)
