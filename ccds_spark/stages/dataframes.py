"""Score the pairs in a Spark DataFrame, where they are."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.model import Model
from ccds_spark.report.score_tables import ANSWERS, answer_columns
from ccds_spark.scoring.interface import Scorer
from ccds_spark.scoring.selection import MeasureChoice, ModelChoice, scorer
from ccds_spark.spark.tasks import Tasks, own_cores
from ccds_spark.spark.user_code import Shipped
from ccds_spark.stages.score import warm
from ccds_spark.syntax.phrases.shapes import check_shape

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def score_frame(
    store: Model,
    frame: "DataFrame",
    premise: str = "premise",
    hypothesis: str = "hypothesis",
    *,
    model: ModelChoice | None = None,
    measure: MeasureChoice | None = None,
    shape: str | None = None,
    prefix: str = "",
) -> "DataFrame":
    """Score each row of a DataFrame. The result is lazy, and needs no shuffle.

    Args:
        store: An open store, which the executors must be able to reach.
        frame: The DataFrame.
        premise, hypothesis: The names of its two columns of text.
        model, measure, shape: As for `Model.entails`.
        prefix: Goes before the name of each new column.

    Returns:
        The DataFrame with the columns score, verdict, thin, reason, premise_reading,
        hypothesis_reading, verdict_label, contradiction_score and neutral_score added.

    Example:
        score_frame(Model.open("store"), spark.read.parquet("pairs")).where("verdict").show()
    """
    from pyspark.sql.types import BooleanType, DoubleType, StringType, StructField, StructType

    store.snapshot.require("build", store.root)
    chosen, shape = Shipped(scorer(model, measure)), check_shape(shape)
    left, right = _text_column(frame, premise), _text_column(frame, hypothesis)
    added = pa.schema([field.with_name(prefix + field.name) for field in ANSWERS])
    if taken := [name for name in frame.columns if name.lower() in map(str.lower, added.names)]:
        raise CcdsError(f"the DataFrame has a column {taken[0]} already; give a prefix")

    def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with own_cores():
            for batch in batches:
                found = _score(warm(store), batch[left], batch[right], chosen.open(), shape)
                schema = pa.schema([*batch.schema, *added])
                yield pa.record_batch([*batch.columns, *found.columns], schema=schema)

    _ = Tasks(frame.sparkSession).spark  # This checks the executors, and sends them the package.
    # `mapInArrow` cannot take columns whose names repeat, or have dots in them.
    plain = frame.toDF(*(f"_{number}" for number in range(len(frame.columns))))
    types = {pa.float64(): DoubleType(), pa.bool_(): BooleanType(), pa.string(): StringType()}
    schema = StructType([*plain.schema, *(StructField(f.name, types[f.type]) for f in added)])
    return plain.mapInArrow(task, schema).toDF(*frame.columns, *added.names)


def _text_column(frame: "DataFrame", name: str) -> int:
    if frame.columns.count(name) != 1:
        raise CcdsError(f"expected one column named {name}, among {', '.join(frame.columns)}")
    if (kind := frame.schema[name].dataType.typeName()) != "string":
        raise CcdsError(f"the column {name} must hold strings, not {kind}")
    return frame.columns.index(name)


def _score(
    model: Model, premises: pa.Array, hypotheses: pa.Array, chosen: Scorer, shape: str | None
) -> pa.RecordBatch:
    # A null is read as an empty phrase, which has no score.
    left, right = (side.fill_null("").to_pylist() for side in (premises, hypotheses))
    dataset = Dataset("", left, right, shapes=[shape] * len(left))
    return answer_columns(score_dataset(model.meanings(), dataset, [chosen]))[chosen.info]
