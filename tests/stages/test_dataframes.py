from datetime import datetime
from decimal import Decimal

import pytest

from ccds_spark import CcdsError, Model, score_frame

SCHEMA = (
    "id int, `left.side` string, right string, at timestamp, price decimal(5, 2), "
    "tags map<string, array<int>>, inner struct<x: double>"
)
ROWS = [
    (0, "dog", "animal", datetime(2020, 1, 2, 3), Decimal("1.25"), {"a": [1, None]}, (0.5,)),
    (1, "signed a contract", "write agreement", None, None, None, None),
    (2, None, "animal", None, None, {}, (None,)),
    (None, "zyzzyva", "dog", None, None, None, None),
]


def test_a_frame_keeps_its_rows_and_gains_the_models_answers(spark, built):
    model, frame = Model.open(built), spark.createDataFrame(ROWS, SCHEMA)
    once = score_frame(model, frame, "left.side", "right")
    twice = score_frame(model, once, "left.side", "right", model="additive", prefix="add_")
    assert twice.schema.fields[: len(frame.columns)] == frame.schema.fields
    rows = twice.collect()
    assert [row[: len(frame.columns)] for row in rows] == list(map(tuple, frame.collect()))
    for row in rows[:2]:
        default, additive = (model.entails(*row[1:3], name) for name in (None, "additive"))
        assert (row.score, row.add_score) == pytest.approx((default.score, additive.score), 1e-5)
        assert (row.verdict, row.add_verdict, row.reason) == (default.verdict, None, None)
        assert (row.thin, row.add_thin) == (any(each.thin for each in default.evidence), None)
        assert row.premise_reading == additive.premise
        others = {"contradiction": row.contradiction_score, "neutral": row.neutral_score}
        assert {"entailment": row.score, **others} == pytest.approx(default.probabilities, 1e-5)
        assert (row.verdict_label, row.add_neutral_score) == (default.label, None)
    assert [(row.score, row.verdict, row.reason) for row in rows[2:]] == [
        (None, None, "empty phrase"),
        (None, None, "unknown word: zyzzyva"),
    ]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("premise string", "one column named hypothesis"),
        ("premise string, hypothesis int", "must hold strings"),
        ("premise string, hypothesis string, Score int", "give a prefix"),
    ],
)
def test_a_wrong_frame_is_refused_at_once(spark, built, schema, message):
    with pytest.raises(CcdsError, match=message):
        score_frame(Model.open(built), spark.createDataFrame([], schema))
