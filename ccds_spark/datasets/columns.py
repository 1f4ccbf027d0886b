"""Which column plays which role: as the user says, as the layout says, or else by name or place."""

from collections.abc import Callable
from typing import TypeAlias

from ccds_spark.datasets.layouts import LAYOUTS, Layout
from ccds_spark.datasets.options import ReadOptions, several
from ccds_spark.datasets.tables import names, values
from ccds_spark.datasets.tables.table import Table, normalise, quote

Roles: TypeAlias = dict[str, tuple[int, ...]]
"""The column of each role. A phrase may be spread over several."""

_SAY = "say which is which, as in --columns premise=1 hypothesis=2 label=3"
_SAMPLE = 50  # rows


def headers(options: ReadOptions) -> list[list[str]]:
    """The sets of names that make a line the header."""
    known = [*map(list, names.PHRASES), *(layout.header.split() for layout in LAYOUTS)]
    given = [normalise(str(name)) for name in options.columns.values()]
    return list(filter(None, [*known, [name for name in given if name and not name.isdecimal()]]))


def assign(table: Table, layout: Layout, options: ReadOptions) -> Roles:
    """Every role that some column has. A role that the user has emptied has no column."""
    roles: Roles = {
        role: tuple(map(table.named, joined.split())) for role, joined in layout.columns.items()
    }
    for role, name in options.columns.items():
        roles[role] = (table.named(name),) if name != "" else ()
    taken = {index for each in roles.values() for index in each}
    taken |= set(map(table.named, several(options.scores)))
    free = [index for index in range(len(table.headings)) if index not in taken]
    if any(table.headings):
        roles = _by_name(table, roles, free)
    elif "premise" not in roles and "hypothesis" not in roles:
        placed = _by_place(table, free, labelled=bool(options.labels or options.positive))
        roles = placed | roles
    elif not roles.keys() & {"label", "rating"}:
        roles |= _only_judgement(table, free)
    for side in "premise", "hypothesis":
        if not roles.get(side):
            raise table.header_problem(f"there is no {side} column; give --columns {side}=NAME")
    if roles["premise"] == roles["hypothesis"]:
        raise table.header_problem(f"one column is both the premise and the hypothesis; {_SAY}")
    return {role: each for role, each in roles.items() if each}


def _by_name(table: Table, given: Roles, free: list[int]) -> Roles:
    left = {table.names[index] for index in free}
    pair = next((pair for pair in names.PHRASES if left.issuperset(pair)), names.PHRASES[0])
    known = {"premise": pair[:1], "hypothesis": pair[1:], **names.ROLES}
    ours = names.OUR_READING in left
    if ours:  # In a sheet that `score` wrote, the score is a model's and not a person's.
        left.discard("score")
    roles = dict(given)
    for role in known.keys() - given.keys():
        if (index := table.find(name for name in known[role] if name in left)) is not None:
            roles[role] = (index,)
    raters = any(name in names.ALL_SCORES or names.ONE_RATER.fullmatch(name) for name in left)
    if ours or raters or roles.keys() & {"label", "rating"}:
        return roles
    others = [index for index in free if (index,) not in roles.values()]
    others = [index for index in others if not names.BOOKKEEPING.fullmatch(table.names[index])]
    return roles | _only_judgement(table, others)


def _only_judgement(table: Table, others: list[int]) -> Roles:
    """The judgement, when its name is not a known one. It must be the only column that is left."""
    cells = {index: table.column(index).cells for index in others}
    if len(table.rows) > 2:
        cells = {index: each for index, each in cells.items() if not values.are_row_numbers(each)}
    likely = [i for i, each in cells.items() if values.is_value(next(filter(None, each), ""))]
    if likely and len(cells) > 1:
        title, number = table.title(likely[0]), likely[0] + 1
        raise table.header_problem(
            f"cannot tell whether {title} is the judgement; give --columns label={number}, "
            f"rating={number}, or label= for none"
        )
    return {"label": (likely[0],)} if likely else {}


def _by_place(table: Table, free: list[int], labelled: bool) -> Roles:
    """Two phrases and then a judgement. A label or a row number may come first."""
    sample = {index: [row[index].strip() for row in table.rows[:_SAMPLE]] for index in free}
    order = [index for index in free if any(sample[index])]
    columns = [sample[index] for index in order]
    valued = [_mostly(values.is_value, cells) for cells in columns]
    roles: list[str] = []
    if len(columns) == 2:
        judged = len(table.rows) > 1 and (any(valued) or _mostly(values.label, columns[1]))
        roles = [] if judged else ["premise", "hypothesis"]
    elif len(columns) > 2 and (valued[2] or not valued[0]):
        roles = ["premise", "hypothesis", "label"]
    elif len(columns) > 3 and valued[3]:
        roles = ["", "premise", "hypothesis", "label"]
    elif len(columns) > 2 and all(c in ("0", "1") or values.is_label(c) for c in columns[0]):
        roles = ["label", "premise", "hypothesis"]
    elif len(columns) > 2 and values.are_row_numbers(columns[0]):
        roles = ["", "premise", "hypothesis"]
    top = [cells[0] for cells in columns]
    named = not set(map(normalise, top)).isdisjoint(name for pair in names.PHRASES for name in pair)
    if named and not any(values.is_value(cell) or values.label(cell) for cell in top):
        cause = (
            "this header does not name both phrases; give --columns premise=NAME hypothesis=NAME"
        )
        raise table.header_problem(cause)
    if not roles or any(valued[len(roles) :]):
        raise table.header_problem(f"cannot tell the phrases from the judgement; {_SAY}")
    found: Roles = {role: (index,) for role, index in zip(roles, order, strict=False) if role}
    if len(columns) > len(roles) and _mostly(values.label, columns[-1]):
        found["relation"] = (order[-1],)
    if "label" in found and not labelled:
        cells = sample[found["label"][0]]
        if cells[0] and not values.is_value(cells[0]) and not values.label(cells[0]):
            raise table.header_problem(
                f"{quote(cells[0])} is not a label or a rating; if this is the header, give "
                "--columns premise=NAME hypothesis=NAME label=NAME, and if not, --positive LABEL"
            )
        if len(cells) > 1 and set(cells) == {"N"}:
            given = "--columns premise=1 hypothesis=2, with label=3 or shape=3"
            cause = f"'N' on every row may mean no or noun; give {given}"
            raise table.header_problem(cause)
    return found


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)
