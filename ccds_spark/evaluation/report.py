"""The results of a run, as one HTML page and as text for the terminal."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ccds_spark.evaluation.sections import Grid, Json, sections

_TEXT_REASONS = 3


def render_report(metrics: Json) -> str:
    """A page that needs no other file, from the contents of `metrics.json`."""
    environment = Environment(
        loader=PackageLoader("ccds_spark.evaluation", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        metrics=metrics, sections=sections(metrics), settings=_flatten(metrics["settings"])
    )


def render_text(metrics: Json) -> str:
    """The main table of each dataset and recast."""
    blocks = []
    for section in sections(metrics):
        lines = [f"{section.title}: {section.facts}", *_align(section.grids[0])]
        lines += [f"  not scored: {reason}" for reason in section.reasons[:_TEXT_REASONS]]
        blocks.append("\n".join(map(_printable, lines)))
    return "\n\n".join(blocks)


def _align(grid: Grid) -> list[str]:
    rows = [row[: grid.brief] for row in (grid.headings, *(row.cells for row in grid.rows))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _printable(line: str) -> str:
    """Names and reasons hold users' text, which must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)


def _flatten(settings: Json, prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = (
                ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            )
    return flat
