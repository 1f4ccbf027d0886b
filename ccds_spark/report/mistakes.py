"""A scorer's most confident mistakes on a dataset, each with the reasoning behind it."""

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Unscorable
from ccds_spark.evaluation.metrics import Ranks
from ccds_spark.evaluation.predictions import NO, YES, Predictions
from ccds_spark.model import Model

MISTAKES = 10  # of each kind


def mistakes(model: Model, dataset: Dataset, found: Predictions) -> list[Json]:
    """The worst of each kind first. Only the default scorer gives proofs."""
    gold, said = found.gold, None
    if dataset.metric == "relation_f1" and found.relations is not None:
        true, said = gold.relations, found.relations
        kinds = _wrong_relations(found, said)
    elif gold.classes is not None and found.classes is not None:
        kinds, true, said = _wrong_classes(found, found.classes), gold.classes, found.classes
    elif gold.ratings is not None:
        kinds, true = _out_of_rank(found, gold.ratings), np.char.mod("%.4g", gold.ratings)
    elif gold.labels is not None:
        kinds, true = _out_of_rank(found, gold.labels), np.where(gold.labels, YES, NO)
    else:
        return []
    return [
        {
            "error": kind,
            "premise": dataset.premises[row],
            "hypothesis": dataset.hypotheses[row],
            "score": float(found.values[row]),
            "gold": str(true[row]),
            "answer": "" if said is None else str(said[row]),
            "proof": _proof(model, dataset, row) if found.info.role == "default" else "",
        }
        for kind, rows in kinds.items()
        for row in _distinct(dataset, rows)
    ]


def _highest_first(found: Predictions) -> Ints:
    return np.argsort(-found.values, kind="stable")[: found.scored.sum()]


def _wrong_classes(found: Predictions, said: np.ndarray) -> dict[str, Ints]:
    order = _highest_first(found)
    wrong = order[said[order] != found.gold.classes[order]]
    positive, accepted = found.gold.labels[wrong], said[wrong] == YES
    return {
        "missed": wrong[positive][::-1],
        "accepted": wrong[accepted],
        "confused": wrong[~positive & ~accepted][::-1],
    }


def _wrong_relations(found: Predictions, said: np.ndarray) -> dict[str, Ints]:
    """Those that cost F1. Where a dataset says unrelated, a relation that it lacks may hold."""
    true, counted = found.gold.relations, found.gold.relations_to_name
    wrong = (said != true) & found.answered("relation_f1")
    wrong &= np.isin(true, counted) | np.isin(said.astype(str), counted)
    order = _highest_first(found)
    return {"misnamed": order[wrong[order]]}


def _out_of_rank(found: Predictions, truth: Floats) -> dict[str, Ints]:
    """The pairs whose rank by score is farthest from their rank by judgement. It needs no scale."""
    rows = np.flatnonzero(found.scored)
    ones = np.ones(len(rows))
    excess = Ranks(found.values[rows]).centred(ones) - Ranks(truth[rows]).centred(ones)
    order = np.argsort(excess, kind="stable")
    return {
        "missed": rows[order[excess[order] < 0]],
        "accepted": rows[order[excess[order] > 0]][::-1],
    }


def _distinct(dataset: Dataset, rows: Ints) -> list[int]:
    """The first few rows, less those that repeat a pair."""
    found: dict[tuple[str, str], int] = {}
    for row in rows.tolist():
        found.setdefault((dataset.premises[row], dataset.hypotheses[row]), row)
        if len(found) == MISTAKES:
            break
    return list(found.values())


def _proof(model: Model, dataset: Dataset, row: int) -> str:
    shape = dataset.shapes[row] if dataset.shapes else None
    premise, hypothesis = dataset.premises[row], dataset.hypotheses[row]
    try:
        # A report is passed around, and so holds none of the corpus's text.
        return repr(model.explain(premise, hypothesis, shape=shape, quotes=False))
    except Unscorable as error:
        return str(error)
