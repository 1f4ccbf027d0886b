"""The experiments' results, as one HTML page and as text for the terminal."""

from ccds_spark._util.plain import Json
from ccds_spark.experiments import case_study, conjunctions, tables, word_pairs
from ccds_spark.experiments.cells import UNAVAILABLE
from ccds_spark.report import render
from ccds_spark.report.sections import Section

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
    return render.render_page("The papers' experiments", results, sections(results))


def render_text(results: Json) -> str:
    """The main table of each experiment."""
    heading = f"Snapshot {results['snapshot']}, frame {results['frame']}"
    return f"{heading}\n\n{render.render_sections(sections(results))}"
