"""`ccds-spark run` and `count`, beside idiomatic Spark SQL that counts the same tokens."""

import shutil
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from benchmarks.bench import Bench, Row, command, compared, require, timed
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


def differences(ours: list[str], theirs: list[str], scratch: Path) -> int:
    """How many rows only one side has, as a third engine sees it."""
    connection = duckdb.connect(config={"temp_directory": str(scratch)})
    connection.execute("SET enable_progress_bar = false")
    connection.read_parquet(ours).create_view("ours")
    connection.read_parquet(theirs).create_view("theirs")
    queries = ("FROM ours EXCEPT ALL FROM theirs", "FROM theirs EXCEPT ALL FROM ours")
    return sum(connection.sql(f"SELECT count(*) FROM ({q})").fetchall()[0][0] for q in queries)


def rows(bench: Bench) -> list[Row]:
    work = bench.work
    datasets = ["--dataset", *bench.datasets] if bench.datasets else []
    run = command("run", "--store", work / "run", "--corpus", *bench.corpus, *datasets)
    if not bench.store.exists():
        shutil.move(work / "run", bench.store)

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
        wrong = differences(model.files(table), list(map(str, written)), work / "spill")
        require(wrong == 0, f"{wrong:,} rows of {table} differ")
        total += sum(file.rows for file in model.snapshot.files(table))
        ours += sum(Path(path).stat().st_size for path in model.files(table)) / 1e6
        theirs += sum(path.stat().st_size for path in written) / 1e6
    return [
        compared("Raw text to report, from a cold start", "Spark SQL, counting only", run, sql, ""),
        compared("Pairs and triples to Parquet", "the same", count, sql, f"all {total:,} rows"),
        compared("The size of those files", "the same", ours, theirs, "", unit="MB"),
    ]
