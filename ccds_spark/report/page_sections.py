"""The report's sections, with the figures and worst errors that only the page shows."""

import re
from collections.abc import Iterable

from ccds_spark._util.display import Grid, Row
from ccds_spark._util.plain import Json
from ccds_spark.report import figures
from ccds_spark.report.dataset_tables import dataset_section
from ccds_spark.report.overview import overview
from ccds_spark.report.sections import Figure, Section, recast_section, results_of
from ccds_spark.report.wording import covered, figure_of, label, leading, model_name
from ccds_spark.syntax.words import split

_MISTAKES = {
    "missed": "scored too low",
    "accepted": "scored too high",
    "confused": "neutral and contradiction confused",
    "misnamed": "the wrong relation",
}
_RECAST = (
    "Two entailments are joined into one between conjunctions. Swapping the premise's conjuncts "
    "shows whether the skew-lattice model notices their order."
)


def illustrated_sections(metrics: Json, illustrations: Json) -> list[Section]:
    found = overview(metrics)
    stems = file_stems([*metrics["datasets"], *metrics["recast"]])
    for name, summary in metrics["datasets"].items():
        section = dataset_section(name, summary)
        if shown := illustrations.get(name):
            drawn = [*_curves(name, stems[name], summary, shown), *_matrices(stems[name], shown)]
            grids = list(section.grids)
            grids[section.main : section.main] = _mistakes(summary, shown["mistakes"])
            section = section._replace(grids=grids, figures=drawn)
        found.append(section)
    for name, stem in stems.items():
        if summary := metrics["recast"].get(name):
            section = recast_section(name, summary)
            facts = f"{section.facts}. {_RECAST}"
            found.append(section._replace(facts=facts, figures=_orders(stem, summary)))
    return found


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each dataset, a distinct name that is safe on any file system.

    >>> list(file_stems(["a/vo.txt", "A vo txt", "../", "Données"]).values())
    ['a-vo-txt', 'a-vo-txt_2', 'dataset', 'données']
    """
    stems: dict[str, str] = {}
    for number, name in enumerate(dict.fromkeys(names), 1):
        stem = re.sub(r"[\W_]+", "-", name.casefold())
        stem = stem.encode()[:60].decode(errors="ignore").strip("-") or "dataset"
        stems[name] = f"{stem}_{number}" if stem in stems.values() else stem
    return stems


def _curves(name: str, stem: str, summary: Json, shown: Json) -> list[Figure]:
    """The leading scorer, the best measure of each of the best other models, and the baseline."""
    lead = leading(summary)
    drawable = [pair for pair in zip(summary["scorers"], shown["curves"], strict=True) if pair[1]]
    drawable.sort(key=lambda pair: (pair[0] is not lead, -_auc(pair[0])))
    best: dict[str, figures.Series] = {}
    for scorer, points in drawable:
        text = f"{label(scorer)}: {covered(figure_of(scorer, 'auc'), interval=False)}"
        best.setdefault(model_name(scorer), figures.Series(text, points, scorer["baseline"]))
    curves = [each for each in best.values() if not each.baseline][: figures.MAX_CURVES]
    curves += [each for each in best.values() if each.baseline][:1]
    svg = figures.roc_curves(f"ROC curves on {name}", curves)
    caption = "ROC curves over all pairs, with AUC and the share scored: the leading scorer, "
    caption += "the best other models, and the best baseline."
    return [Figure(f"{stem}.roc", caption, svg)] if curves else []


def _auc(scorer: Json) -> float:
    return scorer["metrics"]["auc"]["value"]


def _matrices(stem: str, shown: Json) -> list[Figure]:
    if not (found := shown["matrices"]):
        return []
    labels = [split(context)[0] for context in found["contexts"]]
    captions = {
        "premise": "The density matrix of a premise's word, from a high-scoring pair. An "
        "entry off the diagonal counts two contexts seen together.",
        "hypothesis": "The same for its counterpart in the hypothesis. Both cover only the two "
        "words' strongest contexts, and have trace 1.",
    }
    return [
        Figure(f"{stem}.{side}-density", caption, figures.heat_map(word, labels, matrix))
        for (side, caption), (word, matrix) in zip(
            captions.items(), found["words"].items(), strict=True
        )
    ]


def _mistakes(summary: Json, mistakes: list[Json]) -> list[Grid]:
    grids = []
    for kind, wording in _MISTAKES.items():
        own = [m | {"score": f"{m['score']:.3f}"} for m in mistakes if m["error"] == kind]
        columns = "premise", "hypothesis", "gold", "answer", "score", "proof"
        keys = [key for key in columns if any(each[key] for each in own)]
        caption = f"The most confident mistakes of {label(leading(summary))}: {wording}"
        rows = [Row([each[key] for key in keys]) for each in own]
        grids.append(Grid(caption, [key.capitalize() for key in keys], rows, names=len(keys)))
    return [grid for grid in grids if grid.rows]


def _orders(stem: str, summary: Json) -> list[Figure]:
    results = results_of(summary, "skew")
    drawn, total = [], {"total": summary["entries"]}
    for weighting in dict.fromkeys(result["weighting"] for result in results):
        own = [result for result in results if result["weighting"] == weighting]
        series = [
            figures.Series(f"conjuncts {order}", [result[order] | total for result in own])
            for order in ("aligned", "swapped")
        ]
        frequency = [summary["frequency"] | total] * len(own)
        series.append(figures.Series("frequency baseline", frequency, baseline=True))
        caption = f"The recast, with {weighting} weights."
        measures = [result["measure"] for result in own]
        svg = figures.intervals(caption, "AUC, with 95% interval", measures, series)
        drawn.append(Figure(f"{stem}.recast-{weighting}", caption, svg))
    return drawn
