"""Each pair's scores as tables. This is where readings and reasons are put into words."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Reason
from ccds_spark.evaluation.scored import Scored
from ccds_spark.scoring.interface import ScorerInfo
from ccds_spark.syntax.phrases.tree import spell

Answers: TypeAlias = Mapping[ScorerInfo, pa.RecordBatch]

ANSWERS = pa.schema(
    [
        ("score", pa.float64()),
        ("verdict", pa.bool_()),
        ("thin", pa.bool_()),
        ("reason", pa.string()),
        ("premise_reading", pa.string()),
        ("hypothesis_reading", pa.string()),
        ("verdict_label", pa.string()),
        ("contradiction_score", pa.float64()),
        ("neutral_score", pa.float64()),
    ]
)

SCHEMA = pa.schema(
    [
        ("dataset", pa.string()),
        ("row", pa.int64()),
        ("premise", pa.string()),
        ("hypothesis", pa.string()),
        ("model", pa.string()),
        ("measure", pa.string()),
        ("score", pa.float64()),
        ("reason", pa.string()),
        ("thin", pa.bool_()),
        ("label", pa.bool_()),
        ("rating", pa.float64()),
        ("premise_reading", pa.string()),
        ("hypothesis_reading", pa.string()),
        ("verdict_label", pa.string()),
        ("contradiction_score", pa.float64()),
        ("neutral_score", pa.float64()),
        ("variant", pa.string()),
        ("gold_label", pa.string()),
        ("relation", pa.string()),
        ("verdict_relation", pa.string()),
        ("kind", pa.string()),
        ("split", pa.string()),
    ]
)


def answer_columns(scored: Scored) -> dict[ScorerInfo, pa.RecordBatch]:
    """Each scorer's answer to each pair. The score is null exactly where there is a reason."""
    spelt = [[None] * 2 if isinstance(r, Reason) else map(spell, r) for r in scored.readings]
    readings = [pa.array(side, pa.string()) for side in zip(*spelt, strict=True)] or [[], []]
    answers = {}
    for info, (values, reasons, thin, labels, contradictions) in scored.scores.items():
        scores = pa.array(values, mask=np.isnan(values))
        verdicts = pc.greater_equal(scores, pa.scalar(info.threshold, pa.float64()))
        worded = [reason and str(reason) for reason in reasons]
        neutrals = np.maximum(1 - values - contradictions, 0)
        others = [pa.array(each, mask=np.isnan(each)) for each in (contradictions, neutrals)]
        columns = [scores, verdicts, thin, worded, *readings, labels, *others]
        answers[info] = pa.record_batch(columns, schema=ANSWERS)
    return answers


def long_form(piece: Dataset, start: int, scored: Scored, answers: Answers) -> pa.Table:
    """A row for each pair and scorer. `start` is the row of the piece's first pair."""
    size = len(piece)
    shared = dict.fromkeys(SCHEMA.names, pa.nulls(size)) | _given(piece) | _details(piece)
    shared |= {"dataset": pa.repeat(piece.name, size), "row": start + np.arange(size)}
    tables = []
    for info, batch in answers.items():
        names = {
            key: pa.repeat(getattr(info, key), size) for key in ("model", "measure", "variant")
        }
        columns = shared | names | _columns(batch) | _relations(scored, info)
        tables.append(pa.table(columns, schema=SCHEMA))
    return pa.concat_tables(tables)


def sheet(piece: Dataset, scored: Scored, answers: Answers) -> pa.Table:
    """A row for each pair: the leading scorer's answer, then the score of each of the others."""
    lead = max(answers, key=lambda info: info.role == "default")
    scores = {str(info): each["score"] for info, each in answers.items()}
    if lead.role == "default":
        del scores[str(lead)]
    own = _columns(answers[lead]) | _relations(scored, lead)
    return pa.table(_given(piece) | own | _details(piece) | scores)


def _relations(scored: Scored, info: ScorerInfo) -> dict[str, pa.Array]:
    found = scored.relations.get(info)
    return {} if found is None else {"verdict_relation": pa.array(found, pa.string())}


def _details(piece: Dataset) -> dict[str, pa.Array]:
    columns = {
        "gold_label": piece.classes,
        "relation": piece.relations,
        "kind": piece.kinds,
        "split": piece.splits,
    }
    return _present(columns)


def _given(piece: Dataset) -> dict[str, pa.Array]:
    columns = {
        "premise": piece.premises,
        "hypothesis": piece.hypotheses,
        "label": piece.labels,
        "rating": piece.ratings,
    }
    return _present(columns)


def _present(columns: dict[str, Any]) -> dict[str, pa.Array]:
    return {name: pa.array(column) for name, column in columns.items() if column is not None}


def _columns(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    return dict(zip(batch.schema.names, batch.columns, strict=True))
