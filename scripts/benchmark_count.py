"""Time `count` beside idiomatic Spark SQL on the same tokens, and check that the counts agree.

    python scripts/benchmark_count.py --corpus texts/ --work scratch/ [--dataset FILE...]

First `ccds-spark run` is timed from a cold start. Then, in one warm session, each side reads a
token table and writes pair and triple counts to Parquet.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

from ccds_spark import Model
from ccds_spark.counting.text import Text
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.stages.session import cores, session
from ccds_spark.store import tokens


def prepare_for_sql(model: Model, folder: Path) -> None:
    """Give SQL a head start, untimed: integer ids, no punctuation, and its word lists."""
    vocabulary = model.lexicon.vocabulary
    (folder / "tokens").mkdir(parents=True)
    for part, file in enumerate(model.snapshot.files("tokens")):
        for piece, rows in enumerate(tokens.chunks(model.root, file, ["words"])):
            text = Text(*tokens.read_words(rows))
            text = text.keep(~vocabulary.punctuation[text.words])
            table = pa.table({"words": tokens.lists(*text)})
            pq.write_table(table, folder / "tokens" / f"{part}-{piece}.parquet")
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


@contextmanager
def timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    seconds[name] = time.monotonic() - started
    print(f"{name}: {seconds[name]:.1f} s", flush=True)


def benchmark(corpus: list[str], datasets: list[str], work: Path, memory: str) -> bool:
    seconds: dict[str, float] = {}
    command = [sys.executable, "-m", "ccds_spark", "run", "--store", str(work / "whole")]
    command += ["--corpus", *corpus, *(["--dataset", *datasets] if datasets else [])]
    with timed(seconds, "ccds-spark run"):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(work / "whole")

    # SQL gets the heap, partitions and shuffle compression that suit it.
    conf = {
        "spark.driver.memory": memory,
        "spark.shuffle.compress": "true",
        "spark.shuffle.spill.compress": "true",
    }
    with session(f"local[{cores()}]", conf) as spark:
        stages = Pipeline(work / "store")
        model = stages.ingest(corpus)
        window = model.settings.count.window
        prepare_for_sql(model, work / "sql")

        (work / "warm.txt").write_text("The old dog chased a young cat in the garden.\n" * 50_000)
        Pipeline(work / "warm").ingest(work / "warm.txt")
        prepare_for_sql(Pipeline(work / "warm").count(), work / "warm-sql")
        count_with_sql(spark, work / "warm-sql", window)

        with timed(seconds, "count"):
            model = stages.count()
        with timed(seconds, "Spark SQL"):
            count_with_sql(spark, work / "sql", window)

    agree = True
    for table in "pairs", "triples":
        ours, theirs = (
            model.files(table),
            [str(p) for p in (work / "sql" / table).glob("*.parquet")],
        )
        rows = sum(file.rows for file in model.snapshot.files(table))
        mine, sql = (sum(Path(p).stat().st_size for p in paths) / 1e6 for paths in (ours, theirs))
        wrong = differences(ours, theirs, work / "spill")
        print(f"{table}: {rows:,} rows, {wrong} differ; {mine:.0f} MB against SQL's {sql:.0f} MB")
        agree &= wrong == 0
    print(f"count is {seconds['Spark SQL'] / seconds['count']:.1f} times as fast as Spark SQL")
    print(f"the whole run takes {seconds['ccds-spark run'] / seconds['Spark SQL']:.2f} of its time")
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--dataset", nargs="+", default=[])
    parser.add_argument("--work", help="a folder with room for a store; default: the temporary one")
    parser.add_argument("--memory", default="8g", help="the warm session's heap; default: 8g")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        if not benchmark(options.corpus, options.dataset, Path(work), options.memory):
            sys.exit("the counts differ")


if __name__ == "__main__":
    main()
