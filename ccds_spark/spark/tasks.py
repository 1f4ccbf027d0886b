"""The two shapes of Spark job that every stage is made of: a map, and a map with a shuffle.

Spark schedules, shuffles and retries. The work itself is NumPy and Arrow, and it passes through
Spark as a few large binary rows, never a row for each token or count.
"""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from ccds_spark._util.batching import batched
from ccds_spark.errors import CcdsError
from ccds_spark.spark import session
from ccds_spark.spark.checks import check_executors
from ccds_spark.spark.progress import progress
from ccds_spark.spark.shipping import package_zip
from ccds_spark.spark.user_code import Shipped

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Work = TypeVar("Work")
ShuffleBlock = TypeVar("ShuffleBlock")
Result = TypeVar("Result")
Rows = Iterator[tuple[int, Any]]

_SCHEMA = pa.schema([("key", pa.int32()), ("value", pa.binary())])
_BATCH_BYTES = 1 << 23
_MARK = "ccds-spark-error:"
_JOB_CONF = {
    # Spark 3.5 limits a batch only by its rows, and one of ours may have megabytes.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "64",
    "spark.sql.execution.arrow.useLargeVarTypes": "false",
}
_JVM_GONE = (
    "Spark's JVM has gone: it was killed, perhaps by the system for lack of memory; free some, "
    "or use fewer cores with --master, and run the same command again"
)


class Tasks(ExitStack):
    """Runs jobs on the given session, or on one that starts when the first job needs it."""

    def __init__(
        self,
        spark: "SparkSession | None" = None,
        master: str | None = None,
        conf: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._given, self._master, self._conf = spark, master, conf or {}

    def __enter__(self) -> "Tasks":
        self.enter_context(_plain_errors())
        # YARN fails an application that has not made its SparkContext within 100 s, or ever.
        if session.submitted():
            _ = self._session
        return self

    @cached_property
    def _session(self) -> "SparkSession":
        return self._given or self.enter_context(session.session(self._master, self._conf))

    @cached_property
    def spark(self) -> "SparkSession":
        """A session whose executors can run our tasks. It shares only the user's SparkContext."""
        spark = self._session
        with _plain_errors():
            context = spark.sparkContext
            if not session.is_own_local(context):
                check_executors(spark)
            if not session.is_local(context.master or "") and (archive := package_zip()):
                context.addPyFile(archive)
            return _job_session(spark)

    @property
    def parallelism(self) -> int:
        context = self.spark.sparkContext
        with _plain_errors():
            return session.parallelism(context)

    @property
    def chosen(self) -> bool:
        """Whether the user has said where Spark runs, and so wants even a small job run there."""
        master = self._master or self._conf.get("spark.master")
        return bool(self._given or master or session.submitted())

    def ship(self, value: Work) -> Callable[[], Work]:
        """A function that gives a task some of the user's own code."""
        return Shipped(value).open

    def map(self, title: str, run: Callable[[Work], Result], work: Sequence[Work]) -> list[Result]:
        """Run a task for each item. The results come back in order."""
        if not work:
            return []

        def each(rows: Rows) -> Rows:
            return ((i, run(work[i])) for i, _ in rows)

        with _plain_errors():
            return self._collect(title, _apply(self._indices(len(work)), each), len(work))

    def shuffle(
        self,
        title: str,
        scatter: Callable[[Work], Iterator[tuple[int, ShuffleBlock]]],
        gather: Callable[[int, Iterator[ShuffleBlock]], Result],
        work: Sequence[Work],
        buckets: int,
    ) -> list[Result]:
        """Scatter each item's blocks to buckets, then run a task for each bucket that got any."""
        if not work:
            return []
        keys = partition_keys(buckets)

        def send(rows: Rows) -> Rows:
            for i, _ in rows:
                yield from ((keys[bucket], block) for bucket, block in scatter(work[i]))

        def receive(rows: Rows) -> Rows:
            for earlier, (key, blocks) in enumerate(groupby(rows, itemgetter(0))):
                if earlier:
                    raise CcdsError("this Spark partitions by an unknown hash, and cannot be used")
                bucket = keys.index(key)
                yield bucket, gather(bucket, map(itemgetter(1), blocks))

        with _plain_errors():
            blocks = _apply(self._indices(len(work)), send).repartition(buckets, "key")
            return self._collect(title, _apply(blocks, receive), len(work) + buckets)

    def _indices(self, size: int) -> "DataFrame":
        indices = self.spark.range(size, numPartitions=size)
        return indices.selectExpr("int(id) AS key", "binary(NULL) AS value")

    def _collect(self, title: str, results: "DataFrame", tasks: int) -> list[Any]:
        tracker = self.spark.sparkContext.statusTracker()
        stages: set[int] = set()

        def done() -> int:
            stages.update(tracker.getActiveStageIds())
            found = filter(None, map(tracker.getStageInfo, stages))
            return sum(stage.numCompletedTasks for stage in found)

        with progress(title, tasks, done):
            rows = results.collect()
        return [pickle.loads(value) for _, value in sorted(rows, key=itemgetter(0))]


class InProcess:
    """Runs a map's tasks in turn, in this process. It needs neither Java nor PySpark."""

    parallelism = 1

    def ship(self, value: Work) -> Callable[[], Work]:
        return lambda: value

    def map(self, title: str, run: Callable[[Work], Result], work: Sequence[Work]) -> list[Result]:
        results: list[Result] = []
        with progress(title, len(work), lambda: len(results)):
            for item in work:
                results.append(run(item))
        return results


@lru_cache(maxsize=1)
def _job_session(spark: "SparkSession") -> "SparkSession":
    own = spark.newSession()
    for key, value in _JOB_CONF.items():
        own.conf.set(key, value)
    return own


def partition_keys(partitions: int) -> list[int]:
    """For each partition, a key that Spark's hash sends to it.

    Keys 0, 1, 2... would leave some partitions empty, and mix two buckets in others.
    """
    tried = 32 * partitions
    while True:
        hit, keys = np.unique(_spark_hash(np.arange(tried)) % partitions, return_index=True)
        if len(hit) == partitions:
            return keys.tolist()
        tried *= 2


def _spark_hash(keys: np.ndarray) -> np.ndarray:
    """Spark's `hash` of 32-bit integers: Murmur3 with the seed 42. Bucketed tables rely on it."""
    mixed: np.ndarray = keys.astype(np.uint32) * 0xCC9E2D51
    mixed = (mixed << 15 | mixed >> 17) * 0x1B873593 ^ 42
    mixed = ((mixed << 13 | mixed >> 19) * 5 + 0xE6546B64) ^ 4
    mixed = (mixed ^ mixed >> 16) * 0x85EBCA6B
    mixed = (mixed ^ mixed >> 13) * 0xC2B2AE35
    return (mixed ^ mixed >> 16).view(np.int32)


@contextmanager
def own_cores() -> Iterator[None]:
    """Keep a task's libraries to the cores that Spark gave it."""
    from pyspark import TaskContext

    context = TaskContext.get()
    cores = context.cpus() if context else 1
    pa.set_cpu_count(cores)
    with threadpool_limits(cores):
        yield


def _apply(dataframe: "DataFrame", function: Callable[[Rows], Rows]) -> "DataFrame":
    def task(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        try:
            with own_cores():
                yield from _encode(function(_decode(batches)))
        except (CcdsError, OSError) as error:
            # Spark hands the driver only a traceback's text, so the message is marked in it.
            raise RuntimeError(_MARK + str(error).encode(errors="replace").hex()) from None

    return dataframe.mapInArrow(task, "key int, value binary")


def _decode(batches: Iterable[pa.RecordBatch]) -> Rows:
    for batch in batches:
        for key, value in zip(*batch.columns, strict=True):
            yield key.as_py(), pickle.loads(value.as_buffer()) if value.is_valid else None


def _encode(rows: Rows) -> Iterator[pa.RecordBatch]:
    pickled = ((key, pickle.dumps(value, pickle.HIGHEST_PROTOCOL)) for key, value in rows)
    for batch in batched(pickled, _BATCH_BYTES, lambda row: len(row[1])):
        yield pa.record_batch(list(zip(*batch, strict=True)), schema=_SCHEMA)
        del batch  # It may be large, and would stay in memory while the next is made.


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Raise what a task had to tell the user, without Spark's traceback around it."""
    try:
        yield
    except CcdsError:
        raise
    except Exception as error:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException, PythonException

        if session.jvm_has_gone(error):
            raise CcdsError(_JVM_GONE) from None
        if found := re.search(f"{_MARK}([0-9a-f]+)", str(error)):
            raise CcdsError(bytes.fromhex(found[1]).decode()) from None
        if "Too many open files" in str(error):
            raise CcdsError("Spark has too many files open; raise `ulimit -n`") from error
        if "Python worker exited unexpectedly" in str(error):
            raise CcdsError(
                "a Python worker of Spark's died, perhaps killed for lack of memory; each needs "
                "up to 2 GB, outside the JVM"
            ) from error
        # A fault of ours needs its traceback.
        if isinstance(error, PythonException) or not isinstance(
            error, Py4JError | PySparkException
        ):
            raise
        advice = "--set spark.log.level=INFO shows Spark's log"
        raise CcdsError(f"Spark failed: {session.java_cause(str(error))} ({advice})") from error
