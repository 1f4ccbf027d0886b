"""The second paper's case study: is *drank wine and filled glass* nearer than its other order
to *full glass*?

A noun's weights are its PPMI with the features (empty, full, full). The middle one is where both
verbs are defined, so it is all that a conjunction keeps, and it comes from the last noun.
The hypothesis has that same noun, so the first order is never the farther, whatever the corpus.
"""

from collections.abc import Sequence

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark._util.plain import Json
from ccds_spark.algebra import skew
from ccds_spark.experiments import printed
from ccds_spark.experiments.cells import NO_EVIDENCE, figure
from ccds_spark.experiments.recount import Recount
from ccds_spark.experiments.word_pairs import names_grid
from ccds_spark.measures.inclusion import apinc, sapinc
from ccds_spark.measures.similarity import euclidean_distance
from ccds_spark.report.sections import Grid, Row, Section

_FEATURES = [0, 1, 1]
_MASKS = np.array([[1, 1, 0], [0, 1, 1]])  # The paper sets the verbs' diagonals by hand.
_MEASURES = {"distance": euclidean_distance, "apinc": apinc, "sapinc": sapinc}


def run(recount: Recount, names: Sequence[str]) -> Json:
    """`names` has a verb and its noun, another verb and its noun, and the two features."""
    words, features = names[:4], names[4:]
    weights = np.array([recount.ppmi(word, features) for word in words])
    verbs, nouns = weights[0::2, _FEATURES], weights[1::2, _FEATURES]
    readings = {
        "the paper's masks": compare(_MASKS, nouns),
        "masks from PPMI": compare(verbs, nouns),
    }
    if tuple(names) == printed.CASE_STUDY:
        papers = np.array(printed.CASE_STUDY_WEIGHTS)[:, _FEATURES]
        readings["the paper's masks and weights"] = compare(_MASKS, papers)
    first, second = " ".join(words[:2]), " ".join(words[2:])
    return {
        "words": list(words),
        "features": list(features),
        "stand_for": recount.words(names),
        "counts": [[recount.count(word, feature) for feature in features] for word in words],
        "weights": weights.tolist(),
        "premises": [f"{first} and {second}", f"{second} and {first}"],
        "hypothesis": f"{features[1]} {words[3]}",
        "readings": readings,
    }


def compare(verbs: Floats, nouns: Floats) -> Json:
    """Both orders of the conjunction against the second noun, under an adjective."""
    first, second = (skew.verb(v) @ skew.noun(n) for v, n in zip(verbs, nouns, strict=True))
    hypothesis = (skew.adjective(len(_FEATURES)) @ skew.noun(nouns[1])).b
    premises = skew.meet(first, second).b, skew.meet(second, first).b
    orders: list[Json] = [{"b": b.tolist()} for b in premises]
    for order, b in zip(orders, premises, strict=True):
        for name, measure in _MEASURES.items():
            order[name] = float(measure(b, hypothesis)) if b.any() and hypothesis.any() else None
    return {"hypothesis_b": hypothesis.tolist(), "orders": orders}


def sections(studies: list[Json]) -> list[Section]:
    return [
        Section(
            f"Case study, {study['hypothesis']}",
            f"Cvetko-Vah et al., section 5; b is over {', '.join(_features(study))}",
            [_distances(study), _weights(study), names_grid([study])],
            [],
        )
        for study in studies
    ]


def _features(study: Json) -> list[str]:
    return [study["features"][i] for i in _FEATURES]


def _distances(study: Json) -> Grid:
    rows = [
        Row(
            [
                name,
                premise,
                _vector(order["b"]),
                figure(order["distance"], ".5f", NO_EVIDENCE),
                _vector(reading["hypothesis_b"]),
                figure(order["apinc"], ".3f"),
                figure(order["sapinc"], ".3f"),
            ]
        )
        for name, reading in study["readings"].items()
        for premise, order in zip(study["premises"], reading["orders"], strict=True)
    ]
    headings = ["Reading", "Premise", "b", "Distance", study["hypothesis"], "APinc", "SAPinc"]
    return Grid("Both orders against the hypothesis", headings, rows, brief=5)


def _weights(study: Json) -> Grid:
    rows = [
        Row([word, *(f"{count:,}" for count in counts), *map(figure, weights)])
        for word, counts, weights in zip(
            study["words"], study["counts"], study["weights"], strict=True
        )
    ]
    headings = [f"{kind} with {name}" for kind in ("Count", "PPMI") for name in study["features"]]
    return Grid("Counts and weights", ["Word", *headings], rows, names=1)


def _vector(values: list[float]) -> str:
    return f"({', '.join(format(value, '.3g') for value in values)})"
