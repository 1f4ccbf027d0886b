"""Sparks, Javas and systems other than the developer's."""

import ntpath
import os
import re
import resource
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import duckdb
import psutil
import pyspark
import pytest
from pyarrow import fs

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.spark import checks, java
from ccds_spark.spark.session import _memory_limits, local_conf
from ccds_spark.spark.shipping import write_zip
from ccds_spark.spark.tasks import Tasks
from tests import servers

ROOT = Path(__file__).parents[1]


def test_each_bucket_has_a_partition_of_its_own(spark):
    def gather(bucket, blocks):
        return bucket, pyspark.TaskContext.get().partitionId(), sorted(blocks)

    found = Tasks(spark).shuffle("", lambda n: ((b, n) for b in range(3)), gather, [5, 6], 3)
    assert found == [(bucket, bucket, [5, 6]) for bucket in range(3)]


@pytest.mark.parametrize(
    ("spark_version", "java_version", "problem"),
    [
        ("3.5.1", "1.8.0_402", None),
        ("3.5.1-amzn-0", "21.0.2", "Java 21 is too new for Spark 3.5.1-amzn-0;.*from 8 to 17"),
        ("4.0.0", "11.0.2", "Java 11 is too old"),
        ("4.1.1", "25", "Java 25 is too new for Spark 4.1.1;.*JAVA_HOME.*from 17 to 21"),
        ("4.3.0", "25-ea", None),
    ],
)
def test_each_spark_has_its_javas(spark_version, java_version, problem):
    found = java.version_problem(java_version, spark_version)
    assert re.search(problem, found) if problem else found is None


def test_homebrews_java_is_found_off_the_path(tmp_path, monkeypatch):
    (program := tmp_path / "openjdk@21" / "bin" / "java").parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\necho 'openjdk version \"21\"' >&2\n")
    program.chmod(0o755)
    monkeypatch.setattr(java, "_HOMEBREW", [tmp_path])
    monkeypatch.setenv("PATH", ""), monkeypatch.delenv("JAVA_HOME", raising=False)
    assert java.java_problem() is None and java.java_home() == str(tmp_path / "openjdk@21")


def test_the_driver_names_what_to_change_before_it_starts_a_jvm(tmp_path, monkeypatch):
    def refusal():
        with pytest.raises(CcdsError) as error:
            checks.check_driver()
        return str(error.value)

    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    assert "no bin/spark-submit; unset it" in refusal()
    for name in "bin/spark-submit", "jars/spark-core_2.12-3.3.4.jar":
        files.write_text(tmp_path / name, "")
    assert f"SPARK_HOME has Spark 3.3.4, but PySpark is {pyspark.__version__}" in refusal()
    monkeypatch.delenv("SPARK_HOME")
    with monkeypatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
        assert "NoSuchOption'); check JAVA_TOOL_OPTIONS" in refusal()
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 256))
    assert "raise `ulimit -n`" in refusal()
    monkeypatch.setattr(pyspark, "__version__", "3.5.1")
    monkeypatch.setattr(checks, "find_spec", lambda _: None)  # as from Python 3.12
    assert "`pip install setuptools`" in refusal()
    monkeypatch.setattr(pyspark, "__version__", "3.4.1")
    assert "needs 3.5 or later" in refusal()


def test_executors_are_asked_what_they_lack(spark, monkeypatch):
    monkeypatch.setattr(checks, "EXECUTOR_NEEDS", {"absent": "1", "numpy": "99", "pyarrow": "1"})
    with pytest.raises(
        CcdsError, match=r"import absent.*numpy 2\S+, and 99 .*spark.pyspark.python"
    ):
        checks.check_executors(spark)
    monkeypatch.setattr(spark.sparkContext, "pythonVer", "3.1")
    with pytest.raises(CcdsError, match=r"different version.*spark.pyspark.python"):
        checks.check_executors(spark)


def test_executors_are_held_to_the_declared_versions():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    floors = dict(re.match(r"(.+)>=([\d.]+)", each).groups() for each in declared)
    assert {
        n: v for n, v in checks.EXECUTOR_NEEDS.items() if "zstd" not in n
    }.items() <= floors.items()
    assert floors["pyspark"] == checks.OLDEST_SPARK


@pytest.mark.parametrize("variable", ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "SPARK_SUBMIT_OPTS"])
def test_the_users_garbage_collector_is_the_only_one(monkeypatch, variable):
    assert "UseParallelGC" in str(local_conf("local", {}))
    monkeypatch.setenv(variable, "-Xss4m -XX:+UseZGC")
    assert "GC" not in str(local_conf("local", {}))


def test_workers_run_the_same_copy_of_pyspark_as_the_driver(tmp_path, monkeypatch):
    assert "spark.python.daemon.module" in local_conf("local", {})
    monkeypatch.setattr(pyspark, "__file__", f"{tmp_path}/python/pyspark/__init__.py")
    assert "spark.python.daemon.module" not in local_conf("local", {})


def test_memory_limits_are_found_in_both_versions_of_control_groups(tmp_path):
    for path, text in {
        "proc/self/cgroup": "4:memory:/job/step\n1:cpu:/job\n0::/user/scope\n",
        "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "7\n",
        "sys/fs/cgroup/user/scope/memory.max": "max\n",
        "sys/fs/cgroup/memory.max": "8\n",
    }.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert list(_memory_limits(tmp_path)) == [7, 8]


def test_spark_starts_with_the_users_options_and_a_killed_jvm_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("A dog ran.")
    options = {"JAVA_TOOL_OPTIONS": "-XX:+UseG1GC", "PYSPARK_SUBMIT_ARGS": "--driver-memory 1g"}
    command = [sys.executable, "-m", "ccds_spark", "ingest", "--corpus", "a.txt", "--store", "s"]
    log = tmp_path / "log"
    with servers.running(command, log, servers.clean_env() | options) as driver:
        servers.wait_until(lambda: re.search("annotating|error", log.read_text()), "the first job")
        assert "annotating" in log.read_text()
        for child in psutil.Process(driver.pid).children():
            child.kill()
        assert driver.wait() == 1
    assert "error: Spark's JVM has gone: it was killed" in log.read_text().splitlines()[-1]
    assert "Traceback" not in log.read_text()


def test_under_spark_submit_even_an_idle_refresh_makes_a_context(built, tmp_path):
    """YARN's ApplicationMaster fails an application that ends without one."""
    (tmp_path / "events").mkdir()
    command, env = servers.submit(
        "local", sys.executable, "--conf", "spark.eventLog.enabled=true",
        "--conf", f"spark.eventLog.dir={tmp_path}/events", ROOT / "jobs" / "refresh.py",
        "--store", shutil.copytree(built, tmp_path / "store"),
    )  # fmt: skip
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "build: up to date" in done.stdout + done.stderr
    assert len(list((tmp_path / "events").glob("*local-*"))) == 1


COMPILE = """
import pyarrow as pa
from ccds_spark.syntax.english import features
features.hash_strings(pa.array(["a"]))
print(".zip" in features.__file__, len(features._fnv.stats.cache_hits))
"""


def test_a_zipped_package_compiles_once_even_with_no_home(tmp_path):
    (tmp_path / "file").touch()
    env = {"HOME": f"{tmp_path}/file/home", "NUMBA_CACHE_DIR": f"{tmp_path}/numba"}
    write_zip(archive := tmp_path / "first.zip")
    for hits in 0, 1:
        archive = archive.rename(tmp_path / f"{hits}.zip")
        command, path = [sys.executable, "-c", COMPILE], {"PYTHONPATH": str(archive)}
        done = subprocess.run(command, env=env | path, cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout == f"True {hits}\n", done.stderr
    assert list(tmp_path.glob("numba/**/*.nbi"))


def test_spark_and_duckdb_read_a_store_whose_path_is_like_a_glob(spark, built, tmp_path):
    model = Model.open(shutil.copytree(built, tmp_path / "runs [2] {a,b} *" / "store"))
    found = model.files("pairs")
    assert spark.read.parquet(*found).count() == len(model.table("pairs"))
    assert len(duckdb.read_parquet(found)) == len(model.table("pairs"))


def test_windows_paths_in_globs_and_folders(monkeypatch):
    names = {"C:/": ["texts/"], "C:/texts": ["a.txt", "sub/"], "C:/texts/sub": ["b.txt"]}

    def listing(folder):
        kinds = {True: fs.FileType.Directory, False: fs.FileType.File}
        paths = {f"{folder.rstrip('/')}/{n.rstrip('/')}": n[-1] == "/" for n in names[folder]}
        return {path: fs.FileInfo(path, kinds[is_folder]) for path, is_folder in paths.items()}

    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, fspath=os.fspath))
    monkeypatch.setattr(files, "listing", listing)
    for pattern in r"C:\texts\**\*.txt", r"C:\t*\**\*.txt":
        found = files.glob(files.absolute(pattern), bool)
        assert sorted(found) == ["C:/texts/a.txt", "C:/texts/sub/b.txt"]
    assert files.within([r"C:\texts\sub", r"C:\texts2"], [r"C:\texts"]) == [r"C:\texts\sub"]
