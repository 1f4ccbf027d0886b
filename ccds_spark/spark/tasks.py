"""The two shapes of Spark job that every stage is made of: a map, and a map with a shuffle.

Spark schedules, shuffles and retries. The work itself is NumPy and Arrow, and it passes through
Spark as a few large blocks, never a row for each token or count. So Spark SQL would have nothing to
optimise, and the jobs use RDDs, which start seconds sooner.
"""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from traceback import walk_tb
from typing import TYPE_CHECKING, TypeVar

import pyarrow as pa
from threadpoolctl import threadpool_limits

from ccds_spark.errors import CcdsError
from ccds_spark.spark import session
from ccds_spark.spark.checks import check_executors
from ccds_spark.spark.progress import progress
from ccds_spark.spark.shipping import package_zip
from ccds_spark.spark.user_code import Shipped

if TYPE_CHECKING:
    from pyspark import RDD
    from pyspark.sql import SparkSession

Work = TypeVar("Work")
ShuffleBlock = TypeVar("ShuffleBlock")
Result = TypeVar("Result")

_MARK = "ccds-spark-error:"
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
        """A session whose executors can run our tasks."""
        spark = self._session
        with _plain_errors():
            context = spark.sparkContext
            if not session.is_own_local(context):
                check_executors(spark)
            if not session.is_local(context.master or "") and (archive := package_zip()):
                context.addPyFile(archive)
            return spark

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

        def each(index: int) -> Iterator[Result]:
            yield run(work[index])

        with _plain_errors():
            return self._collect(title, self._indices(len(work)).flatMap(_task(each)), len(work))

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

        def send(index: int) -> Iterator[tuple[int, ShuffleBlock]]:
            yield from scatter(work[index])
            _freeze_libraries()

        def receive(rows: Iterable[tuple[int, ShuffleBlock]]) -> Iterator[Result]:
            for bucket, own in groupby(rows, itemgetter(0)):  # A partition is one bucket.
                yield gather(bucket, map(itemgetter(1), own))

        with _plain_errors():
            blocks = self._indices(len(work)).flatMap(_task(send)).partitionBy(buckets, int)
            return self._collect(title, blocks.mapPartitions(_task(receive)), len(work) + buckets)

    def _indices(self, size: int) -> "RDD[int]":
        return self.spark.sparkContext.parallelize(range(size), size)

    def _collect(self, title: str, results: "RDD[Result]", tasks: int) -> list[Result]:
        tracker = self.spark.sparkContext.statusTracker()
        stages: set[int] = set()

        def done() -> int:
            stages.update(tracker.getActiveStageIds())
            found = filter(None, map(tracker.getStageInfo, stages))
            return sum(stage.numCompletedTasks for stage in found)

        with progress(title, tasks, done):
            return results.collect()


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


@contextmanager
def own_cores() -> Iterator[None]:
    """Keep a task's libraries to the cores that Spark gave it."""
    from pyspark import TaskContext

    context = TaskContext.get()
    cores = context.cpus() if context else 1
    pa.set_cpu_count(cores)
    with threadpool_limits(cores):
        yield


def _task(function: Callable[[Work], Iterator[Result]]) -> Callable[[Work], Iterator[Result]]:
    def task(work: Work) -> Iterator[Result]:
        try:
            with own_cores():
                yield from function(work)
        except (CcdsError, OSError) as error:
            # Spark hands the driver only a traceback's text, so the message is marked in it.
            raise RuntimeError(_MARK + str(error).encode(errors="replace").hex()) from None

    return task


@cache
def _freeze_libraries() -> None:
    """A worker collects garbage after each task, and would scan Numba's objects each time."""
    gc.collect()
    gc.freeze()


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Raise what a task had to tell the user, without Spark's traceback around it."""
    try:
        yield
    except CcdsError:
        raise
    except Exception as error:
        # A scorer that runs in this process may lose a connection of its own.
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
        if not any(name.startswith(("py4j.", "pyspark.")) for name in modules):
            raise
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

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
        from_spark = isinstance(error, Py4JError | PySparkException)
        if not from_spark or "Traceback (most recent call last)" in str(error):
            raise  # A fault of ours needs its traceback.
        advice = "--set spark.log.level=INFO shows Spark's log"
        raise CcdsError(f"Spark failed: {session.java_cause(str(error))} ({advice})") from error
