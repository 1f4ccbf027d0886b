"""The experiments' results, as one HTML page and as text for the terminal."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ccds_spark.evaluation.report import _align, _flatten, _printable
from ccds_spark.evaluation.sections import Json, Section
from ccds_spark.experiments import case_study, conjunctions, tables, word_pairs
from ccds_spark.experiments.cells import UNAVAILABLE

_KEY = (
    f"The papers' figures are in parentheses, and {UNAVAILABLE} where our copy is garbled. They "
    "come from another corpus and other pairs. The first paper prints 18 of its 35 rated pairs, "
    "which are too few to rank models."
)


def sections(results: Json) -> list[Section]:
    return [
        Section("Beside the papers", _KEY, [], []),
        *tables.sections(results["tables"]),
        *word_pairs.sections(results["word_pairs"]),
        *case_study.sections(results["case_studies"]),
        *conjunctions.sections(results["recast"]),
    ]


def render_page(results: Json) -> str:
    """A page that needs no other file, from the contents of `reproduction.json`."""
    environment = Environment(
        loader=PackageLoader("ccds_spark.evaluation", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        metrics=results, sections=sections(results), settings=_flatten(results["settings"])
    )


def render_text(results: Json) -> str:
    """The main table of each experiment."""
    blocks = [f"Snapshot {results['snapshot']}, frame {results['frame']}"]
    for section in sections(results):
        lines = [f"{section.title}: {section.facts}"]
        lines += _align(section.grids[0]) if section.grids else []
        lines += [f"  not scored: {reason}" for reason in section.reasons[:3]]
        blocks.append("\n".join(map(_printable, lines)))
    return "\n\n".join(blocks)
