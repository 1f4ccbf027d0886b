"""Get a SparkSession: the user's if there is one, and otherwise one sized for this machine."""

import os
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from ccds_spark.errors import CcdsError
from ccds_spark.spark.java import java_problem
from ccds_spark.spark.progress import log

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_GB = 1 << 30
_MEMORY_PER_CORE = 2 * _GB  # a Python worker at its peak, and its share of the JVM


@contextmanager
def session(master: str | None, conf: Mapping[str, str]) -> Iterator["SparkSession"]:
    """Start Spark, and stop it afterwards. A session that is already running is left as it is."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if SparkContext._active_spark_context:  # Unlike the active session, every thread sees this.
        yield SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()
        return
    log.info("starting Spark")
    conf = {**conf, "spark.master": master} if master else dict(conf)
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ  # Then spark-submit has started the JVM.
    if not submitted:
        master = conf.setdefault("spark.master", f"local[{cores()}]")
        conf = local_conf(master) | conf if master.startswith("local") else conf
    SparkContext._ensure_initialized(gateway=None if submitted else _launch(conf))
    settings = SparkConf().setAll(list(conf.items()))
    chosen = submitted and "PYSPARK_PYTHON" in os.environ
    if settings.get("spark.master", "local").startswith("local") and not chosen:
        # Workers on this machine must run the Python that has our dependencies.
        os.environ["PYSPARK_PYTHON"] = sys.executable
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        spark = SparkSession.builder.config(conf=settings).getOrCreate()
    except Exception as error:
        raise CcdsError(f"Spark did not start: {java_cause(str(error))}") from None
    if threading.current_thread() is threading.main_thread():
        # PySpark's handler talks to the JVM in the middle of another call. Stopping is enough.
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield spark
    finally:
        spark.stop()


def cores() -> int:
    """As many cores as this process may use and its memory can feed."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(usable or 1, memory() // _MEMORY_PER_CORE - 1))


def memory() -> int:
    """The machine's, or a container's limit if that is less."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # The file says "max" if there is no limit.
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def shuffle_folders(context: "SparkContext") -> list[str]:
    """Where Spark writes shuffle files in local mode."""
    named = os.environ.get("SPARK_LOCAL_DIRS") or context.getConf().get("spark.local.dir")
    return (named or context._jvm.System.getProperty("java.io.tmpdir")).split(",")  # type: ignore[union-attr]


def local_conf(master: str) -> dict[str, str]:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    threads = int(found[0]) if (found := re.search(r"\d+", master)) else cores()
    return {
        "spark.app.name": "ccds-spark",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": f"{1024 + 256 * threads}m",  # The JVM only passes data along.
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",
        "spark.driver.maxResultSize": "0",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.shuffle.compress": "false",  # Parcels are compact already, and cross no network.
        "spark.shuffle.spill.compress": "false",
    }


def java_cause(trace: str) -> str:
    """The line of a Java stack trace that says what went wrong in the first place."""
    lines = re.findall(r"(?:Exception|Error): (.+)", trace) or trace.strip().splitlines()
    return lines[-1] if lines else "it gave no reason"


def is_local(master: str) -> bool:
    """Whether tasks run in the driver's own JVM."""
    return master == "local" or master.startswith("local[")


def _launch(conf: Mapping[str, str]) -> Any:
    """The JVM. Launching it ourselves is the only way to keep its chatter off the terminal."""
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway

    if SparkContext._gateway:
        return SparkContext._gateway
    if problem := java_problem():
        raise CcdsError(problem)
    given = SparkConf(loadDefaults=False).setAll(list(conf.items()))
    others = psutil.Process().children()
    with tempfile.TemporaryFile("w+", errors="replace") as printed:
        try:
            return launch_gateway(given, {} if "spark.log.level" in conf else {"stderr": printed})
        except KeyboardInterrupt:  # A JVM that is still starting does not notice its parent go.
            for child in set(psutil.Process().children()) - set(others):
                for process in *child.children(recursive=True), child:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            raise
        except Exception:
            printed.seek(0)
            raise CcdsError(f"Spark did not start: {java_cause(printed.read())}") from None
