"""From a file to the fields of a `Dataset`, with an account of how it was read."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ccds_spark._util import files
from ccds_spark.datasets import columns, judgements
from ccds_spark.datasets.columns import Roles
from ccds_spark.datasets.layouts import Layout, recognise
from ccds_spark.datasets.options import ReadOptions, several
from ccds_spark.datasets.tables.opening import read_table
from ccds_spark.datasets.tables.table import Table, quote
from ccds_spark.datasets.tables.values import plain
from ccds_spark.syntax.phrases.shapes import SHAPES

Fields: TypeAlias = dict[str, Any]

MAX_RANKED_PAIRS = 5_000_000
ALMOST_NOTHING = 0.05
"""If a smaller share of a file can be used, it has been misunderstood."""

_SHAPE_CELLS = {
    **{shape: shape for shape in SHAPES},
    **{"n": "noun", "v": "verb", "r": "adverb", "adv": "adverb"},
    **dict.fromkeys(("a", "j", "adj"), "adjective"),
    "": None,
}


def read_fields(
    location: files.Location,
    encoding: str,
    options: ReadOptions,
    shape: str | None,
    default_shape: str | None,
) -> Fields:
    """`shape` overrides the file's own, and `default_shape` serves where it has none."""
    table = read_table(location, encoding, columns.headers(options))
    layout, table = recognise(table, told={"premise", "hypothesis"} <= options.columns.keys())
    if not table.rows:
        raise table.header_problem("there are no pairs under the header")
    roles = columns.assign(table, layout, options)
    said = judgements.meanings(layout.labels, options)
    remarks = [f"{layout.name}'s layout, {table.form}" if layout.name else table.form]
    remarks.append(_order(table, roles))

    for name, wanted in options.rows.items():
        before, table = len(table.rows), _filter(table, name, several(wanted))
        chosen = " or ".join(several(wanted))
        remarks.append(f"{len(table.rows):,} of {before:,} rows have {name}={chosen}")
    left_out = 0
    if "label" in roles:
        kept = judgements.labelled_rows(table.column(*roles["label"]), said)
        if len(kept) < ALMOST_NOTHING * len(table.rows):
            raise table.header_problem(
                f"almost nothing can be read: {len(kept):,} of {len(table.rows):,} rows have a "
                "label; give --columns label= to score them without, or --labels -=no"
            )
        if left_out := len(table.rows) - len(kept):
            table = table.take(kept)
            remarks.append(f"{left_out:,} with no label left out")

    fields, judged = judgements.read(table, roles, said, options)
    fields |= {
        "premises": _phrases(table, roles["premise"], layout, "premise"),
        "hypotheses": _phrases(table, roles["hypothesis"], layout, "hypothesis"),
        "shapes": _shapes(table, roles, shape or layout.shape, default_shape),
        "scores": {n: judgements.outside_scores(table, n, said) for n in several(options.scores)},
    }
    remarks += judged
    for role in sorted(roles.keys() & {"kind", "split"}):
        title, cells = table.column(*roles[role])
        fields[f"{role}s"] = _unified(cells)
        remarks.append(f"{role}s from {title}")

    if layout.ranked:
        fields = _every_pairing(table, fields)
        remarks.append(f"each premise with every hypothesis of the {len(table.rows):,} rows")
    elif "rater" in roles and "ratings" in fields and fields.get("raters") is None:
        fields = _pool(table, fields, table.column(*roles["rater"]).cells)
        remarks.append(f"the mean of each pair's rows, {len(table.rows):,} in all")
    if options.positive_above is not None:
        if "ratings" not in fields:
            raise table.header_problem("--positive-above needs ratings; give --columns rating=NAME")
        fields |= {"labels": fields["ratings"] > options.positive_above, "classes": None}
    if not fields.keys() & {"labels", "ratings", "relations"}:
        remarks.append("no labels or ratings")
    return fields | {
        "metric": options.metric or layout.metric or _relation_metric(roles, fields),
        "positive_above": options.positive_above,
        "read_as": "; ".join(remarks),
        "left_out": left_out,
    }


def _order(table: Table, roles: Roles) -> str:
    def place(side: str) -> str:
        numbers = " + ".join(str(index + 1) for index in roles[side])
        headings = " ".join(table.headings[index] for index in roles[side]).strip()
        where = f"column{'s' * (len(roles[side]) > 1)} {numbers}"
        return where if headings in ("", side) else f"{where} ({headings})"

    return f"premise from {place('premise')}, hypothesis from {place('hypothesis')}"


def _filter(table: Table, name: str, wanted: list[str]) -> Table:
    title, cells = table.column(table.named(name))
    chosen, cells = set(map(plain, wanted)), list(map(plain, cells))
    if absent := sorted(chosen - (present := set(cells))):
        listed = ", ".join(map(quote, sorted(present)[:10]))
        raise table.header_problem(f"no row has {title} {quote(absent[0])}; there are {listed}")
    return table.take([row for row, cell in enumerate(cells) if cell in chosen])


def _phrases(table: Table, indices: Sequence[int], layout: Layout, side: str) -> list[str]:
    title, cells = table.column(*indices)
    if "" in cells:
        raise table.problem(cells.index(""), f"the {side} is missing")
    worded = sum(any(map(str.isalpha, cell)) for cell in cells)
    if len(cells) > 2 and worded < ALMOST_NOTHING * len(cells):
        cause = f"almost nothing can be read: {title} has no words; give --columns {side}=NAME"
        raise table.header_problem(cause)
    for pattern, replacement in layout.edits.items():
        cells = [re.sub(pattern, replacement, cell) for cell in cells]
    return cells


def _unified(cells: list[str]) -> list[str]:
    """Names that differ only as `Test` and `test.` do all take their commonest spelling."""
    spellings: dict[str, str] = {}
    counts = Counter(cells).most_common()
    usual = {cell: spellings.setdefault(plain(cell), cell) for cell, _ in counts}
    return [usual[cell] for cell in cells]


def _shapes(
    table: Table, roles: Roles, shape: str | None, default: str | None
) -> Sequence[str | None] | None:
    if shape or "shape" not in roles:
        return [shape or default] * len(table.rows) if shape or default else None
    title, cells = table.column(*roles["shape"])
    for row, cell in enumerate(cells):
        if cell.lower() not in _SHAPE_CELLS:
            choices = f"choose from N, V, A, R, {', '.join(SHAPES)}, or give --columns shape="
            raise table.problem(row, f"unknown {title} {quote(cell)}; {choices}")
    return [_SHAPE_CELLS[cell.lower()] or default for cell in cells]


def _relation_metric(roles: Roles, fields: Fields) -> str | None:
    """Where relations are the only judgement, the task is to name them."""
    alone = len(roles.keys() & {"label", "rating", "relation"}) == 1
    return "relation_f1" if alone and "relations" in fields and "ratings" not in fields else None


def _take(fields: Fields, rows: Sequence[int]) -> Fields:
    def some(column: Any) -> Any:
        if isinstance(column, dict):
            return _take(column, rows)
        return column[list(rows)] if isinstance(column, np.ndarray) else [column[i] for i in rows]

    return {key: some(column) for key, column in fields.items() if column is not None}


def _every_pairing(table: Table, fields: Fields) -> Fields:
    """Pair each premise with every row's hypothesis. The file's own pairs are the positives."""
    true = set(zip(fields["premises"], fields["hypotheses"], strict=True))
    terms, size = list(dict.fromkeys(fields["premises"])), len(table.rows)
    if len(terms) * size > MAX_RANKED_PAIRS:
        raise table.header_problem(f"ranking this would take over {MAX_RANKED_PAIRS:,} pairs")
    found = _take(fields, list(range(size)) * len(terms))
    found["premises"] = [term for term in terms for _ in range(size)]
    pairs = zip(found["premises"], found["hypotheses"], strict=True)
    return found | {"labels": np.array([pair in true for pair in pairs]), "ranked": True}


def _pool(table: Table, fields: Fields, people: list[str]) -> Fields:
    """Merge the rows that several raters gave for one pair. Its rating is their mean."""
    # GS2011 has one pair in both its high and its low band, as two items.
    band = table.find(["hilo"])
    apart = [fields.get(key) for key in ("premises", "hypotheses", "shapes", "splits")]
    apart.append(None if band is None else table.column(band).cells)
    items: dict[tuple, int] = {}
    keys = zip(*filter(None, apart), strict=True)
    rows = np.array([items.setdefault(key, len(items)) for key in keys])
    names, raters = np.unique(people, return_inverse=True)
    totals, counts = np.zeros((2, len(items), len(names)))
    np.add.at(totals, (rows, raters), fields["ratings"])
    np.add.at(counts, (rows, raters), 1)
    pooled = _take(fields, np.unique(rows, return_index=True)[1].tolist())
    pooled["ratings"] = totals.sum(1) / counts.sum(1)
    pooled["raters"] = np.divide(totals, counts, out=np.full_like(totals, np.nan), where=counts > 0)
    # One rater's label is not the pair's.
    return {key: column for key, column in pooled.items() if key not in ("labels", "classes")}
