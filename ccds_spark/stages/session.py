"""Get a SparkSession: the user's if there is one, and otherwise one sized for this machine."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from ccds_spark.errors import CcdsError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

MIN_JAVA = 17
_GB = 1 << 30
_MEMORY_PER_CORE = 2 * _GB  # a Python worker at its peak, and its share of the JVM

_ADVICE = (
    f"install Java {MIN_JAVA} or later (apt install default-jre-headless; brew install openjdk)"
)


@contextmanager
def session(master: str | None, conf: Mapping[str, str]) -> Iterator["SparkSession"]:
    """Start Spark, and stop it afterwards. A session that is already running is left as it is."""
    from pyspark import SparkConf, SparkContext
    from pyspark.java_gateway import launch_gateway
    from pyspark.sql import SparkSession

    if active := SparkSession.getActiveSession():
        yield active
        return
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    conf = {**conf, "spark.master": master} if master else dict(conf)
    with tempfile.NamedTemporaryFile(prefix="ccds-spark-", suffix=".log", delete=False) as log:
        gateway = None
        if not submitted:
            check_java()
            if re.fullmatch(
                r"local(\[.*\])?", conf.setdefault("spark.master", f"local[{cores()}]")
            ):
                conf = local_conf(conf["spark.master"]) | conf
            # Launching the JVM ourselves is the only way to keep what it prints off the terminal.
            given = SparkConf(loadDefaults=False).setAll(list(conf.items()))
            try:
                gateway = SparkContext._gateway or launch_gateway(given, {"stderr": log})
            except Exception:
                raise CcdsError(
                    f"Java did not start Spark; its messages are in {log.name}"
                ) from None
        SparkContext._ensure_initialized(gateway=gateway)
        settings = SparkConf().setAll(list(conf.items()))
        chosen = submitted and "PYSPARK_PYTHON" in os.environ
        if settings.get("spark.master", "local").startswith("local") and not chosen:
            # Workers on this machine must run the Python that has our dependencies.
            os.environ["PYSPARK_PYTHON"] = sys.executable
        try:
            spark = SparkSession.builder.config(conf=settings).getOrCreate()
        except Exception as error:
            raise CcdsError(f"Spark did not start: {_cause(error)}") from None
        try:
            yield spark
        finally:
            spark.stop()
            Path(log.name).unlink()


def cores() -> int:
    """As many cores as this process may use and its memory can feed."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(usable or 1, psutil.virtual_memory().total // _MEMORY_PER_CORE - 1))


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


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "Java was not found"
        raise CcdsError(f"{where}; {_ADVICE}")
    printed = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', printed)
    if version is None:
        raise CcdsError(f"{java} does not run; {_ADVICE}")
    if int(version[1]) < MIN_JAVA:
        raise CcdsError(f"Java {version[1]} is too old for Spark; {_ADVICE}")


def _cause(error: Exception) -> str:
    """The line of a Java error that says what went wrong."""
    return next(
        (line for line in str(error).splitlines() if "Exception" in line), str(error)
    ).strip(": ")
