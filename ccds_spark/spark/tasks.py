"""The two shapes of Spark job that every stage is made of: a map, and a map with a shuffle.

Spark schedules, shuffles and retries. The work itself is NumPy and Arrow, and it passes through
Spark as a few large binary rows, never a row for each token or count.
"""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

import pyarrow as pa
from threadpoolctl import threadpool_limits

from ccds_spark._util.batching import batched
from ccds_spark.errors import CcdsError
from ccds_spark.spark.progress import progress
from ccds_spark.spark.session import is_local, java_cause, session
from ccds_spark.spark.shipping import package_zip

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Work = TypeVar("Work")
ShuffleBlock = TypeVar("ShuffleBlock")
Result = TypeVar("Result")
Rows = Iterator[tuple[int, Any]]

_SCHEMA = pa.schema([("key", pa.int32()), ("value", pa.binary())])
_BATCH_BYTES = 1 << 23
_MARK = "ccds-spark-error:"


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

    @cached_property
    def spark(self) -> "SparkSession":
        spark = self._given or self.enter_context(session(self._master, self._conf))
        context = spark.sparkContext
        if not is_local(context.master or "") and (archive := package_zip()):
            context.addPyFile(archive)
        return spark

    @property
    def parallelism(self) -> int:
        return self.spark.sparkContext.defaultParallelism

    def map(self, title: str, run: Callable[[Work], Result], work: Sequence[Work]) -> list[Result]:
        """Run a task for each item. The results come back in order."""
        if not work:
            return []
        results = _apply(
            self._indices(len(work)), lambda rows: ((i, run(work[i])) for i, _ in rows)
        )
        return self._collect(title, results, len(work))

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

        def send(rows: Rows) -> Rows:
            for i, _ in rows:
                yield from scatter(work[i])

        def receive(rows: Rows) -> Rows:
            for bucket, blocks in groupby(rows, itemgetter(0)):
                yield bucket, gather(bucket, map(itemgetter(1), blocks))

        # By id, because hashing a few keys leaves some partitions empty and doubles up others.
        blocks = _apply(self._indices(len(work)), send).repartitionById(buckets, "key")
        return self._collect(title, _apply(blocks, receive), len(work) + buckets)

    def _indices(self, size: int) -> "DataFrame":
        indices = self.spark.range(size, numPartitions=size)
        return indices.selectExpr("int(id) AS key", "binary(NULL) AS value")

    def _collect(self, title: str, results: "DataFrame", tasks: int) -> list[Any]:
        with progress(self.spark, title, tasks), _plain_errors():
            rows = results.collect()
        return [pickle.loads(value) for _, value in sorted(rows, key=itemgetter(0))]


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
    from pyspark.errors import PythonException

    try:
        yield
    except Exception as error:
        if found := re.search(f"{_MARK}([0-9a-f]+)", str(error)):
            raise CcdsError(bytes.fromhex(found[1]).decode()) from None
        if isinstance(error, PythonException):  # A fault of ours needs its traceback.
            raise
        advice = "--set spark.log.level=INFO shows Spark's log"
        raise CcdsError(f"Spark failed: {java_cause(str(error))} ({advice})") from error
