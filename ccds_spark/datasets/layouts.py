"""The published files whose columns do not speak for themselves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ccds_spark.datasets.tables.table import Table

_SAMPLE = 200  # rows
_MATCHING = 0.8  # The others may be damaged, which the full reading reports.


@dataclass(frozen=True)
class Layout:
    """A layout is known by its `header`, or else by the `cells` of a file with no header."""

    name: str = ""
    header: str = ""  # normalised names
    cells: Mapping[str, str] = field(default_factory=dict)  # a name and a pattern for each column
    columns: Mapping[str, str] = field(default_factory=dict)  # for each role, the names to join
    labels: Mapping[str, str] = field(default_factory=dict)  # what its own labels stand for
    edits: Mapping[str, str] = field(default_factory=dict)  # to a phrase: pattern and replacement
    shape: str | None = None
    metric: str | None = None
    ranked: bool = False  # Each row is a true pair, and each premise ranks every hypothesis.


# "Jean, shrank, the hat". Unlike a sentence or a list, it has no stop, and no "and" after a comma.
_TRIPLE = r"[^,]+(,(?! ?(and|or|but) )[^,]+){2}(?<![.!?])"
_TRIPLE_EDITS = {r"\s*,\s*": " "}
_TAGGED = r"\S+_[NV]"

LAYOUTS = (
    Layout(
        "GS2011",
        header="subject verb object landmark",
        columns={"premise": "subject verb object", "hypothesis": "subject landmark object"},
        shape="svo",
    ),
    Layout(
        "ML2008",
        header="noun verb landmark",
        columns={"premise": "noun verb", "hypothesis": "noun landmark"},
        shape="sv",
    ),
    Layout(
        "KS2013",
        header="adjsubj subj landmark verb adjobj obj annotatorid annotatorscore",
        columns={
            "premise": "adjsubj subj verb adjobj obj",
            "hypothesis": "adjsubj subj landmark adjobj obj",
            "rater": "annotatorid",
            "rating": "annotatorscore",
        },
        shape="svo",
    ),
    Layout(
        "HyperLex",
        header="word1 word2 pos type avgscore",
        columns={"relation": "type"},
        labels={"mero": "part-of"},
    ),
    Layout("HyperLex", header="word1 word2 pos label score fold", labels={"mero": "part-of"}),
    Layout(
        "BLESS",
        cells={
            "concept": r".+",
            "class": r".+",
            "relation": r"attri|coord|event|hyper|mero|random-[njv]",
            "relatum": r".+-[njv]",
        },
        columns={"premise": "concept", "hypothesis": "relatum", "label": "relation"},
        labels={"mero": "has-part"},
        metric="average_precision",
    ),
    Layout(
        "ANT",
        cells={
            "premise": _TRIPLE,
            "hypothesis": _TRIPLE,
            "relation": r"antonym|paraphrase|directional_(non-)?entailment",
        },
        columns={"label": "relation", "kind": "relation"},
        labels={
            "antonym": "contradiction",
            "paraphrase": "entailment",
            "directional_entailment": "entailment",
            "directional_non-entailment": "neutral",
        },
        edits=_TRIPLE_EDITS,
        metric="auc",
    ),
    Layout(
        "Levy/Holt",
        cells={"hypothesis": _TRIPLE, "premise": _TRIPLE, "label": r"true|false|yes|no|[tf01]"},
        edits=_TRIPLE_EDITS,
        metric="average_precision",
    ),
    Layout(
        "RELPRON",
        cells={
            "role": r"SBJ|OBJ",
            "term": r"\S+_N:",
            "head": _TAGGED,
            "that": r"that",
            "word": _TAGGED,
            "last": _TAGGED,
        },
        columns={"premise": "term", "hypothesis": "head that word last", "kind": "role"},
        edits={r"_N\b:?": "/NOUN", r"_V\b": "/VERB"},
        ranked=True,
    ),
)


def recognise(table: Table) -> tuple[Layout, Table]:
    """A table's layout, which is the empty one if it has no name; and the table, with headings."""
    for layout in LAYOUTS:
        if layout.header and set(layout.header.split()) <= set(table.names):
            return layout, table
        if layout.cells and not any(table.headings) and _fits(table, list(layout.cells.values())):
            return layout, replace(table, headings=list(layout.cells))
    return Layout(), table


def _fits(table: Table, patterns: list[str]) -> bool:
    if len(table.headings) != len(patterns):
        return False
    rows = table.rows[:_SAMPLE]
    fitting = sum(all(map(_matches, patterns, row)) for row in rows)
    return fitting >= _MATCHING * len(rows)


def _matches(pattern: str, cell: str) -> bool:
    return re.fullmatch(pattern, cell.strip()[:1000], re.IGNORECASE) is not None
