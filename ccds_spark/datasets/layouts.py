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
            "concept": r".+-n",
            "class": r"[a-z_]+",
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


def recognise(table: Table, told: bool) -> tuple[Layout, Table]:
    """A table's layout, which is the empty one if it has no name; and the table, with headings.

    `told` is whether the user has said where the phrases are.
    """
    for layout in LAYOUTS:
        if layout.header and set(layout.header.split()) <= set(table.names):
            return layout, table
        if not layout.cells or any(table.headings) or (places := _places(table, layout)) is None:
            continue
        if list(places) != sorted(places) and not told:
            cause = f"these are {layout.name}'s columns in another order"
            raise table.header_problem(f"{cause}; give --columns premise=N hypothesis=N")
        return layout, replace(table, headings=[places.get(i, "") for i in range(len(table.names))])
    return Layout(), table


def _places(table: Table, layout: Layout) -> dict[int, str] | None:
    """The name of each column that fits one of the layout's. Added columns do not matter."""
    rows = table.rows[:_SAMPLE]
    places: dict[int, str] = {}
    for name, pattern in layout.cells.items():
        fits = re.compile(pattern, re.IGNORECASE).fullmatch
        for index in range(len(table.headings)):
            fitting = sum(bool(fits(row[index].strip()[:1000])) for row in rows)
            if index not in places and fitting >= _MATCHING * len(rows):
                places[index] = name
                break
        else:
            return None
    return places
