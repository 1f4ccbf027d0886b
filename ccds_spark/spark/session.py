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
from ccds_spark.spark.checks import check_driver
from ccds_spark.spark.java import java_home
from ccds_spark.spark.progress import log

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

_MARK = "spark.ccds.start"
_OWN_LOCAL = "spark.ccds.local"
_JVM_OPTIONS = (
    "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "SPARK_SUBMIT_OPTS",
    "PYSPARK_SUBMIT_ARGS",
)  # fmt: skip
_UNBOUNDED_CORES = 64  # to plan for, where dynamic allocation has no upper limit
_MOST_AWAITED_CORES = 1024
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
    if not submitted():
        _prepare_launch()
        master = conf.setdefault("spark.master", f"local[{cores()}]")
        conf = local_conf(master, conf) | conf if master.startswith("local") else conf
    # The user may have a context that this thread has no session for. Only ours has this mark.
    conf[_MARK] = uuid.uuid4().hex
    on_interrupt = signal.getsignal(signal.SIGINT)
    with _starting(quietly="spark.log.level" not in conf):
        context = SparkContext.getOrCreate(SparkConf().setAll(list(conf.items())))
        spark = SparkSession.builder.getOrCreate()
    if context.getConf().get(_MARK) != conf[_MARK]:
        yield spark
        return
    python_chosen = submitted() and "PYSPARK_PYTHON" in os.environ
    if (context.master or "").startswith("local") and not python_chosen:
        # Workers on this machine must run the Python that has our dependencies.
        context.pythonExec = sys.executable
    if threading.current_thread() is threading.main_thread():
        # On Ctrl-C, PySpark's handler would call the JVM in the middle of another call.
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield spark
    finally:
        try:
            spark.stop()
        except Exception as error:
            if not jvm_has_gone(error):  # That has been reported, or came after the work.
                raise


def submitted() -> bool:
    """Whether spark-submit runs this process, and so has started the JVM."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _prepare_launch() -> None:
    check_driver()
    if home := java_home():
        os.environ["JAVA_HOME"] = home
    # PySpark uses these in place of its own argument, without which Spark has nothing to run.
    arguments = os.environ.get("PYSPARK_SUBMIT_ARGS", "pyspark-shell")
    if "pyspark-shell" not in arguments:
        os.environ["PYSPARK_SUBMIT_ARGS"] = f"{arguments} pyspark-shell"


def is_own_local(context: "SparkContext") -> bool:
    """Whether tasks run in this Python's environment, in a JVM that `session` has checked."""
    return context.getConf().contains(_OWN_LOCAL)


def parallelism(context: "SparkContext") -> int:
    """How many tasks can run at once, counting the executors that have yet to start."""
    setting = dict(context.getConf().getAll()).get
    if setting("spark.default.parallelism") or is_local(context.master or ""):
        return context.defaultParallelism
    each = int(setting("spark.executor.cores", 1))
    most = int(setting("spark.cores.max", 0))
    if setting("spark.dynamicAllocation.enabled", "").strip().lower() == "true":
        allowed = int(setting("spark.dynamicAllocation.maxExecutors", 0)) * each
        awaited = min(filter(None, (allowed, most)), default=_UNBOUNDED_CORES)
    else:
        awaited = most or int(setting("spark.executor.instances", 0)) * each
    slots = int(min(awaited, _MOST_AWAITED_CORES) / float(setting("spark.task.cpus", 1)))
    return max(context.defaultParallelism, slots)


def cores() -> int:
    """As many cores as this process may use and its memory can feed."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(usable or 1, memory() // _MEMORY_PER_CORE - 1))


def memory() -> int:
    """The machine's, or the limit of a container or other control group if that is less."""
    return min([psutil.virtual_memory().total, *_memory_limits()])


def _memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """Those of this process's control group and the groups above it, in either version."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, path = line.split(":", 2)
            if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
                own = Path(path.lstrip("/"))
                for group in own, *own.parents:
                    with suppress(OSError, ValueError):  # With no limit, it may say "max".
                        yield int((root / "sys/fs/cgroup" / controller / group / name).read_text())


def shuffle_folders(context: "SparkContext") -> list[str]:
    """Where Spark writes shuffle files in local mode."""
    from pyspark import SparkFiles

    named = os.environ.get("SPARK_LOCAL_DIRS") or context.getConf().get("spark.local.dir")
    # Spark keeps added files in TEMPORARY/spark-ID/userFiles-ID.
    return named.split(",") if named else [str(Path(SparkFiles.getRootDirectory()).parents[1])]


def local_conf(master: str, given: Mapping[str, str]) -> dict[str, str]:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    threads = int(found[0]) if (found := re.search(r"\d+", master)) else cores()
    conf = {
        _OWN_LOCAL: "true",
        "spark.app.name": "ccds-spark",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": f"{1024 + 256 * threads}m",  # The JVM only passes data along.
        "spark.driver.maxResultSize": "0",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.shuffle.compress": "false",  # Blocks are compact already, and cross no network.
        "spark.shuffle.spill.compress": "false",
        "spark.shuffle.checksum.enabled": "false",  # It serves only to diagnose a failed fetch.
        "spark.shuffle.sort.bypassMergeThreshold": "1",  # so that a block is written once
        # Otherwise glibc gives each large array back to the system, which must clear it again.
        "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(_GB // 4),
        "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(_GB // 4),
    }
    if _runs_installed_pyspark():
        conf["spark.python.daemon.module"] = "ccds_spark.spark.daemon"
    # The JVM's optimising compiler would take more time from the workers than it gives back.
    options = ["-XX:TieredStopAtLevel=1"]
    if not _may_choose_collector(given):  # The JVM refuses to start with two.
        options.append("-XX:+UseParallelGC")
    return conf | {"spark.driver.extraJavaOptions": " ".join(options)}


def _runs_installed_pyspark() -> bool:
    """The driver may run SPARK_HOME's copy instead, and then so must the workers."""
    import pyspark

    return any(Path(pyspark.__file__).parents[1].glob("pyspark-*.dist-info"))


def _may_choose_collector(given: Mapping[str, str]) -> bool:
    """Whether the user's own options name a garbage collector, or a file of more options."""
    texts = [*given.values(), *(os.environ.get(name, "") for name in _JVM_OPTIONS)]
    home = os.environ.get("SPARK_HOME")
    if folder := os.environ.get("SPARK_CONF_DIR") or (home and Path(home, "conf")):
        for name in "spark-defaults.conf", "spark-env.sh", "java-opts":
            with suppress(OSError):
                texts.append(Path(folder, name).read_text(errors="replace"))
    return any(re.search(r"Use\w+GC|Flags=|OptionsFile=|-file\b|(^|\s)@", text) for text in texts)


def jvm_has_gone(error: BaseException | None) -> bool:
    """Whether an error came of losing the connection to the JVM."""
    from py4j.protocol import Py4JNetworkError

    if error is None:
        return False
    lost = isinstance(error, ConnectionRefusedError | ConnectionResetError | Py4JNetworkError)
    return lost or jvm_has_gone(getattr(error, "cause", None) or error.__context__)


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
            given = [name for name in ("SPARK_HOME", *_JVM_OPTIONS) if name in os.environ]
            advice = f"; check {' and '.join(given)}" if given else ""
            raise CcdsError(f"Spark did not start: {cause}{advice}") from None
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
