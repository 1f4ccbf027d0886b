"""Check Spark, Java and Python before any work, and name the thing to change."""

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ccds_spark.errors import CcdsError
from ccds_spark.spark.java import java_problem, release, version_problem

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

OLDEST_SPARK = "3.5"
MIN_OPEN_FILES = 512  # The JVM keeps some 300 jars open.

EXECUTOR_NEEDS = {
    "backports.zstd" if sys.version_info < (3, 14) else "compression.zstd": "0",
    "msgspec": "0.19",
    "numba": "0.61",
    "numpy": "2.0",
    "pandas": "2.2",
    "psutil": "5.9",
    "pyarrow": "18",
    "scipy": "1.13",
    "threadpoolctl": "3.5",
}
"""The modules that tasks import, and the oldest version of each."""

_PYTHON_ADVICE = (
    "set spark.pyspark.python to a Python like the driver's, with ccds-spark's dependencies; "
    "`scripts/package environment` packs one"
)
_checked: set[str] = set()


def check_driver() -> None:
    """Refuse to start a JVM that would fail."""
    from pyspark import __version__ as ours

    if (
        problem := _spark_problem(ours)
        or _home_problem(ours)
        or java_problem(ours)
        or _files_problem()
    ):
        raise CcdsError(problem)


def _spark_problem(spark: str) -> str | None:
    if release(spark) < release(OLDEST_SPARK):
        return f"Spark {spark} is too old; ccds-spark needs {OLDEST_SPARK} or later"
    if release(spark) < (4, 0) and find_spec("distutils") is None:
        return f"Spark {spark} needs distutils, which this Python lacks; `pip install setuptools`"
    return None


def _home_problem(ours: str) -> str | None:
    if (home := os.environ.get("SPARK_HOME")) is None:
        return None
    if not Path(home, "bin", "spark-submit").is_file():
        return f"SPARK_HOME is {home!r}, which has no bin/spark-submit; unset it, or correct it"
    for jar in Path(home, "jars").glob("spark-core_*.jar"):
        theirs = jar.stem.split("-", 2)[-1]
        if release(theirs) != release(ours):
            return (
                f"SPARK_HOME has Spark {theirs}, but PySpark is {ours}; unset SPARK_HOME, or run "
                f"`pip install pyspark=={theirs}`"
            )
    return None


def _files_problem() -> str | None:
    if sys.platform == "win32":
        return None
    import resource

    _, limit = resource.getrlimit(resource.RLIMIT_NOFILE)  # The JVM raises the soft limit to this.
    if limit != resource.RLIM_INFINITY and limit < MIN_OPEN_FILES:
        return f"only {limit} files may be open, too few for Spark; raise `ulimit -n` to 4096"
    return None


def check_executors(spark: "SparkSession") -> None:
    """Ask some executors what they run, once for each application."""
    from pyspark import __version__ as ours

    context = spark.sparkContext
    if context.applicationId in _checked:
        return
    if problem := _spark_problem(spark.version):
        raise CcdsError(problem)
    if release(spark.version) != release(ours):
        raise CcdsError(
            f"the cluster has Spark {spark.version}, but PySpark is {ours}; "
            f"run `pip install pyspark=={spark.version}`"
        )
    tasks = min(context.defaultParallelism, 64)
    java = "java_method('java.lang.System', 'getProperty', 'java.version')"
    for [version] in set(spark.range(tasks, numPartitions=tasks).selectExpr(java).collect()):
        if problem := version_problem(version, spark.version):
            raise CcdsError(f"on the executors, {problem}")
    for found in _executors_modules(spark, tasks):
        if problem := _modules_problem(found, ours):
            raise CcdsError(problem)
    _checked.add(context.applicationId)


def _executors_modules(spark: "SparkSession", tasks: int) -> list[dict[str, Any]]:
    names = ["pyspark", *EXECUTOR_NEEDS]

    # A nested function travels by value, so it runs even where this package cannot be imported.
    def look(_: int) -> dict[str, Any]:
        from importlib import import_module

        found: dict[str, Any] = {"python": sys.executable}
        for name in names:
            try:
                found[name] = getattr(import_module(name), "__version__", None)
            except Exception as error:
                found[name] = ImportError(str(error).strip().partition("\n")[0])
        return found

    try:
        return spark.sparkContext.parallelize(range(tasks), tasks).map(look).collect()
    except Exception as error:
        causes = r"Python in worker has different version.*|Cannot run program.*|No module named.*"
        if cause := re.search(causes, str(error)):
            raise CcdsError(f"the executors' Python fails: {cause[0]}; {_PYTHON_ADVICE}") from None
        raise


def _modules_problem(found: dict[str, Any], ours: str) -> str | None:
    if release(found["pyspark"]) != release(ours):
        return f"the executors have Spark {found['pyspark']}, but the driver has {ours}"
    faults = []
    for name, oldest in EXECUTOR_NEEDS.items():
        if isinstance(version := found[name], ImportError):
            faults.append(f"cannot import {name} ({version})")
        elif version and release(version) < release(oldest):
            faults.append(f"has {name} {version}, and {oldest} is needed")
    python = f"the executors' Python, {found['python']},"
    return f"{python} {'; '.join(faults)}; {_PYTHON_ADVICE}" if faults else None
