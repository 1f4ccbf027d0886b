"""`count` in a warm session, beside idiomatic Spark SQL that counts the same tokens."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from benchmarks.bench import Bench, Row, compared, timed
from benchmarks.duck import same_rows
from benchmarks.sentences import sentences
from ccds_spark import Model
from ccds_spark.spark.session import session
from ccds_spark.stages.pipeline import Pipeline

CONF = {
    "spark.driver.memory": "8g",
    "spark.shuffle.compress": "true",
    "spark.shuffle.spill.compress": "true",
}
"""The session has the heap and the shuffle compression that suit SQL."""


def prepare_for_sql(model: Model, folder: Path) -> None:
    """SQL's sentences and word lists, which are not timed."""
    vocabulary = model.lexicon.vocabulary
    (folder / "tokens").mkdir(parents=True)
    for number, piece in enumerate(sentences(model)):
        pq.write_table(pa.table({"words": piece}), folder / "tokens" / f"{number}.parquet")
    counted = vocabulary.counted.nonzero()[0].astype("int32")
    pq.write_table(pa.table({"word": counted}), folder / "counted.parquet")
    pq.write_table(pa.table({"word": vocabulary.choose_basis()}), folder / "basis.parquet")


def count_with_sql(spark: SparkSession, folder: Path, window: int) -> None:
    """Cut each window out of its sentence's array, explode it, and group."""
    counted = spark.read.parquet(str(folder / "counted.parquet"))
    basis = [row.word for row in spark.read.parquet(str(folder / "basis.parquet")).collect()]
    position = f.col("position")
    before = f.least(position, f.lit(window))
    near = f.concat(
        f.slice("contexts", position + 1 - before, before),
        f.slice("contexts", position + 2, window),
    )
    windows = (
        spark.read.parquet(str(folder / "tokens"))
        # Each token is looked up in the basis once, and not once for every window that it is in.
        .withColumn("contexts", f.transform("words", lambda word: f.when(word.isin(basis), word)))
        .select("contexts", f.posexplode("words").alias("position", "word"))
        .join(f.broadcast(counted), "word", "left_semi")
        .select("word", f.sort_array(f.array_compact(near)).alias("near"))
    )
    pairs = windows.select("word", f.explode("near").alias("context"))
    triples = windows.select("word", "near", f.posexplode("near").alias("i", "first")).select(
        "word", "first", f.explode(f.slice("near", f.col("i") + 2, 2 * window)).alias("second")
    )
    for name, rows in ("pairs", pairs), ("triples", triples):
        rows.groupBy(*rows.columns).count().write.parquet(str(folder / name), compression="zstd")


def rows(bench: Bench) -> list[Row]:
    work = bench.work
    with session(None, CONF) as spark:
        stages = Pipeline(work / "store")
        model = stages.ingest(bench.corpus)
        window = model.settings.count.window
        prepare_for_sql(model, work / "sql")

        (work / "warm.txt").write_text("The old dog chased a young cat in the garden.\n" * 50_000)
        Pipeline(work / "warm").ingest(work / "warm.txt")
        prepare_for_sql(Pipeline(work / "warm").count(), work / "warm-sql")
        count_with_sql(spark, work / "warm-sql", window)

        count, model = timed(stages.count)
        sql, _ = timed(lambda: count_with_sql(spark, work / "sql", window))

    total, ours, theirs = 0, 0.0, 0.0
    for table in "pairs", "triples":
        written = list((work / "sql" / table).glob("*.parquet"))
        total += same_rows(model, table, list(map(str, written)))
        ours += sum(Path(path).stat().st_size for path in model.files(table)) / 1e6
        theirs += sum(path.stat().st_size for path in written) / 1e6
    return [
        compared("Pairs and triples to Parquet", "Spark SQL", count, sql, f"all {total:,} rows"),
        compared("The size of those files", "the same", ours, theirs, "", unit="MB"),
    ]
