"""The results of a run: one HTML page, the files that go with it, and text for the terminal."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from ccds_spark._util.csv import to_csv
from ccds_spark._util.display import align, printable
from ccds_spark._util.plain import Json, dotted
from ccds_spark.report.dataset_tables import dataset_section
from ccds_spark.report.latex import latex_tables
from ccds_spark.report.overview import judged, overview
from ccds_spark.report.page_sections import illustrated_sections
from ccds_spark.report.sections import Section, recast_section
from ccds_spark.report.spreadsheets import result_tables

_TEXT_REASONS = 3


def report_files(metrics: Json, illustrations: Json) -> dict[str, bytes]:
    """Tables, figures and last the page, by their paths in the output folder."""
    shown = illustrated_sections(metrics, illustrations)
    tables = result_tables(metrics, illustrations)
    found = {f"tables/{name}.csv": to_csv(table) for name, table in tables.items()}
    if judged(metrics):
        found |= {f"tables/{n}.tex": text.encode() for n, text in latex_tables(metrics).items()}
    found |= {f"figures/{f.name}.svg": f.svg.encode() for each in shown for f in each.figures}
    return found | {"report.html": render_page("Entailment report", metrics, shown).encode()}


def render_page(title: str, run: Json, shown: Sequence[Section]) -> str:
    """A page that needs no other file. `run` has the snapshot, frame, version and settings."""
    environment = Environment(
        loader=PackageLoader("ccds_spark.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    parts = "corpus", "variants", "versions", "settings"
    about = {key: _spelt(run[key]) for key in parts if key in run}
    template = environment.get_template("report.html")
    return template.render(title=title, run=run, sections=shown, about=about)


def render_text(metrics: Json) -> str:
    """The main table of each dataset and recast. The summary is last, so it stays on screen."""
    datasets = [dataset_section(*each) for each in metrics["datasets"].items()]
    recasts = [recast_section(*each) for each in metrics["recast"].items()]
    return render_sections([*datasets, *recasts, *overview(metrics)])


def render_sections(shown: Sequence[Section]) -> str:
    blocks = []
    for section in shown:
        lines = [f"{section.title}: {section.facts}"]
        lines += [f"  {note}" for note in section.notes]
        for number, grid in enumerate(section.grids[: section.main]):
            lines += [f"  {grid.caption}:", *align(grid)] if number else align(grid)
        lines += [f"  not scored: {reason}" for reason in section.reasons[:_TEXT_REASONS]]
        blocks.append("\n".join(map(printable, lines)))
    return "\n\n".join(blocks)


def _spelt(facts: Json) -> dict[str, str]:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(map(str, value))
        return f"{value:,}" if type(value) is int else str(value)

    return {key: text(value) for key, value in dotted(facts).items()}
