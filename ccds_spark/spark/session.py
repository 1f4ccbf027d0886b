"""Get a SparkSession: the user's if there is one, and otherwise one sized for this machine."""

import os
import re
import signal
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from ccds_spark.errors import CcdsError
from ccds_spark.spark.java import java_problem
from ccds_spark.spark.progress import log

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_MARK = "spark.ccds.start"
_GB = 1 << 30
_MEMORY_PER_CORE = 2 * _GB  # a Python worker at its peak, and its share of the JVM


@contextmanager
def session(master: str | None, conf: Mapping[str, str]) -> Iterator["SparkSession"]:
    """Start Spark, and stop it afterwards. A session that is already running is left as it is."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    if active := SparkSession.getActiveSession():
        yield active
        return
    log.info("starting Spark")
    conf = {**conf, "spark.master": master} if master else dict(conf)
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ  # Then spark-submit has started the JVM.
    if not submitted:
        master = conf.setdefault("spark.master", f"local[{cores()}]")
        conf = local_conf(master) | conf if master.startswith("local") else conf
    # The user may have a context that this thread has no session for. Only ours has this mark.
    conf[_MARK] = uuid.uuid4().hex
    on_interrupt = signal.getsignal(signal.SIGINT)
    with _starting(quietly="spark.log.level" not in conf):
        context = SparkContext.getOrCreate(SparkConf().setAll(list(conf.items())))
        spark = SparkSession.builder.getOrCreate()
    if context.getConf().get(_MARK) != conf[_MARK]:
        yield spark
        return
    python_chosen = submitted and "PYSPARK_PYTHON" in os.environ
    if (context.master or "").startswith("local") and not python_chosen:
        # Workers on this machine must run the Python that has our dependencies.
        context.pythonExec = sys.executable
    if threading.current_thread() is threading.main_thread():
        # On Ctrl-C, PySpark's handler would call the JVM in the middle of another call.
        signal.signal(signal.SIGINT, on_interrupt)
    with spark:
        yield spark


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
    from pyspark import SparkFiles

    named = os.environ.get("SPARK_LOCAL_DIRS") or context.getConf().get("spark.local.dir")
    # Spark keeps added files in TEMPORARY/spark-ID/userFiles-ID.
    return named.split(",") if named else [str(Path(SparkFiles.getRootDirectory()).parents[1])]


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
        "spark.shuffle.compress": "false",  # Blocks are compact already, and cross no network.
        "spark.shuffle.spill.compress": "false",
    }


def java_cause(trace: str) -> str:
    """The line of a Java stack trace that says what went wrong in the first place."""
    lines = re.findall(r"(?:Exception|Error): (.+)", trace) or trace.strip().splitlines()
    return lines[-1] if lines else "it gave no reason"


def is_local(master: str) -> bool:
    """Whether tasks run in the driver's own JVM."""
    return master == "local" or master.startswith("local[")


@contextmanager
def _starting(quietly: bool) -> Iterator[None]:
    """Around Spark's start: keep the JVM's log off the terminal, and say why a start failed."""
    from pyspark import SparkConf
    from pyspark.errors import PySparkRuntimeError

    others, stderr = psutil.Process().children(), os.dup(2)
    with tempfile.TemporaryFile("w+", errors="replace") as printed:
        try:
            if quietly:  # The JVM inherits this file as its standard error, and keeps it.
                os.dup2(printed.fileno(), 2)
            yield
        except KeyboardInterrupt:
            # Until we are connected to it, the JVM does not notice its parent go.
            connected = SparkConf().contains("spark.master")  # Defaults come from the JVM.
            for child in () if connected else set(psutil.Process().children()) - set(others):
                for process in *child.children(recursive=True), child:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            raise
        except Exception as error:
            printed.seek(0)
            jvm_exited = isinstance(error, PySparkRuntimeError)
            cause = java_cause((printed.read() if jvm_exited else "") or str(error))
            raise CcdsError(java_problem() or f"Spark did not start: {cause}") from None
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
