"""The second paper's recast, under each reading of what it leaves open, and its future work."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark._util.plain import Json
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.evaluation.metrics import auc
from ccds_spark.evaluation.recast import RecastOptions
from ccds_spark.evaluation.recast_results import MEASURES, ORDERS, Recast
from ccds_spark.evaluation.scored import recast_dataset, score_dataset
from ccds_spark.experiments import printed
from ccds_spark.experiments.cells import beside, figure
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.measures.association import Weighting
from ccds_spark.report.sections import Grid, Row, Section, recast_section, results_of

MAIN = "conjunction"
SHIFTED = "PMI + ln 10"

_PAPERS = RecastOptions(weightings=("ppmi", "ratio"))
VARIANTS = {
    MAIN: _PAPERS,
    SHIFTED: RecastOptions(weightings=("ppmi",)),
    "other weightings": RecastOptions(weightings=("log-ratio", "lmi")),
    "NMF features": RecastOptions(weightings=("nmf",)),
    # With PPMI weights this is the main reading.
    "verbs mask by PPMI": RecastOptions(weightings=("ratio", "log-ratio"), verbs="ppmi-mask"),
    "verbs mask nothing": replace(_PAPERS, verbs="no-mask"),
    "weighted verbs": replace(_PAPERS, verbs="weighted"),
    "a and b scored": replace(_PAPERS, scored="a,b"),
    "whole matrix scored": replace(_PAPERS, scored="matrix"),
    "disjunction": replace(_PAPERS, connective="or"),
}

NO_SET = (
    "not run, as no --dataset is a labelled verb-object set. Give KS2016-VO.txt, or build a set "
    "with `ccds-spark make-dataset`."
)
_VARIANTS_KEY = (
    "AUC when aligned. Order is APinc's AUC of aligned against swapped. Rarer is SAPinc's AUC "
    "where the entailed side has the rarer words."
)


@dataclass(frozen=True)
class _Shifted:
    """A lexicon whose PPMI is clipped at a ratio of 1/10, and not at 1.

    The paper does not say how it estimates P(w, f). Dividing by the number of tokens, and not of
    pairs, makes each ratio about ten times larger, as a window has ten positions.
    """

    lexicon: Lexicon

    def __getattr__(self, name: str) -> Any:
        return getattr(self.lexicon, name)

    def weights(self, word: str, weighting: Weighting) -> Floats:
        return np.log(np.maximum(10 * self.lexicon.weights(word, "ratio"), 1))


def run(words: WordMeanings, variant: str, dataset: Dataset) -> Json | None:
    """One variant's summary, or None if the dataset is no verb-object set."""
    readings = score_dataset(words, dataset).readings
    if variant == SHIFTED:
        words = WordMeanings(_Shifted(words.lexicon), words.settings)
    found = recast_dataset(words, dataset, readings, VARIANTS[variant])
    if found is None:
        return None
    summary = found.summary()
    for result in results_of(summary, "skew"):
        column = MEASURES.index(result["measure"])
        aligned = found.scores[result["weighting"], "skew"][0, column]
        result["where_frequency_errs"] = _where_frequency_errs(found, aligned)
        for order in ORDERS if variant == MAIN else ():
            samples = printed.RECAST[result["weighting"], order]
            result[order]["paper"] = [sample[column] for sample in samples]
    return {"dataset": dataset.name, "variant": variant, **summary}


def sections(results: list[Json]) -> list[Section]:
    if not results:
        return [Section("Recast", NO_SET, [], [])]
    datasets: defaultdict[str, dict[str, Json]] = defaultdict(dict)
    for result in results:
        datasets[result["dataset"]][result["variant"]] = result
    found = []
    for name, variants in datasets.items():
        details = {variant: recast_section(variant, each) for variant, each in variants.items()}
        main = details.pop(MAIN)
        facts = f"{main.facts}; Cvetko-Vah et al. print two samples from KS2016"
        grids = [_beside(variants[MAIN]), *main.grids]
        found.append(Section(f"Recast of {name}", facts, grids, main.reasons))

        grids = [_overview(variants)]
        grids += [each.grids[0]._replace(caption=variant) for variant, each in details.items()]
        reasons = {reason for each in details.values() for reason in each.reasons}
        own = sorted(reasons - set(main.reasons))
        found.append(Section(f"Variants of the recast of {name}", _VARIANTS_KEY, grids, own))
    return found


def _where_frequency_errs(found: Recast, scores: Floats) -> float | None:
    """AUC on the entries that frequency gets wrong. Below 0.5, the score follows frequency."""
    positive = np.arange(len(scores)) % 2 == 0
    kept = np.where(positive, found.frequency < 0, found.frequency > 0) & ~np.isnan(scores)
    return float(auc(scores[kept], positive[kept])) if kept.any() else None


def _by_weighting(summary: Json) -> dict[str, dict[str, Json]]:
    found: defaultdict[str, dict[str, Json]] = defaultdict(dict)
    for result in results_of(summary, "skew"):
        found[result["weighting"]][result["measure"]] = result
    return found


def _beside(summary: Json) -> Grid:
    rows = [Row(["frequency", "", *[figure(summary["frequency"]["value"])] * len(MEASURES)], True)]
    for weighting, results in _by_weighting(summary).items():
        for order in ORDERS:
            figures = (results[measure][order] for measure in MEASURES)
            cells = (beside(figure(each["value"]), each["paper"]) for each in figures)
            rows.append(Row([weighting, order, *cells]))
    return Grid("AUC beside the paper's", ["Weighting", "Order", *MEASURES], rows)


def _overview(variants: dict[str, Json]) -> Grid:
    frequency = variants[MAIN]["frequency"]
    baseline = [f"{frequency['scored']:,}", *[figure(frequency["value"])] * len(MEASURES)]
    rows = [Row(["frequency", "", *baseline, "", ""], True)]
    for variant, summary in variants.items():
        for weighting, results in _by_weighting(summary).items():
            scored = results["apinc"]["aligned"]["scored"]
            aligned = (figure(results[measure]["aligned"]["value"]) for measure in MEASURES)
            order = figure(results["apinc"]["aligned_vs_swapped"]["value"])
            rarer = figure(results["sapinc"]["where_frequency_errs"])
            rows.append(Row([variant, weighting, f"{scored:,}", *aligned, order, rarer]))
    headings = ["Variant", "Weighting", "Scored", *MEASURES, "Order", "Rarer"]
    return Grid("Every variant", headings, rows)
