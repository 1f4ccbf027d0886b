"""The main job on real executors, against local mode."""

import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ccds_spark import Model
from ccds_spark._util import files
from ccds_spark.scoring.selection import SHORTLIST
from ccds_spark.stages.pipeline import Pipeline
from tests import servers
from tests.conftest import SMALL
from tests.stages.test_counts import counts_of
from tests.texts import VERB_OBJECT, prose

JOBS = Path(__file__).parents[2] / "jobs"
OPTIONS = [f"--set={key}={value}" for key, value in SMALL.items()]

HELPERS = """
from functools import cache

@cache
def scale():
    return 2.0
"""
MODELS = """
import my_helpers
from ccds_spark import PhraseModel

def compose(words, phrase):
    return my_helpers.scale() * sum(map(words.vector, phrase.words))

mine = PhraseModel("mine", compose)
"""
DATAFRAME_JOB = """
import sys
from pyspark.sql import SparkSession
from ccds_spark import Model, score_frame

pairs = SparkSession.builder.getOrCreate().sql("SELECT 'dog' AS premise, 'animal' AS hypothesis")
print(score_frame(Model.open(sys.argv[1]), pairs).collect()[0].score)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The master's URL, the workers' folder, and a Python that lacks the package."""
    folder = tmp_path_factory.mktemp("cluster")
    with servers.standalone(folder) as (url, _):
        yield url, folder, servers.bare_python(folder)


@pytest.fixture(scope="module")
def local(spark, tmp_path_factory):
    """A corpus that is enough for three tasks, a dataset, and local mode's results."""
    folder = tmp_path_factory.mktemp("local")
    (folder / "corpus").mkdir()
    for seed in range(3):
        (folder / "corpus" / f"{seed}.txt").write_text(prose(24_000, seed))
    (folder / "pairs-vo.txt").write_text(VERB_OBJECT)
    Pipeline(folder / "store", SMALL).run(
        folder / "corpus", folder / "pairs-vo.txt", folder / "out"
    )
    return folder


def assert_same(local, store, out):
    assert counts_of(Model.open(store)) == counts_of(Model.open(local / "store"))
    system, path = files.resolve(f"{out}/scores.parquet")
    found = pq.read_table(path, filesystem=system, filters=[("model", "!=", "mine")])[
        "score"
    ].to_numpy()
    expected = pq.read_table(local / "out" / "scores.parquet")["score"].to_numpy()
    assert found == pytest.approx(expected, abs=1e-4, nan_ok=True)


def test_spark_submit_on_two_workers_that_lack_the_package_and_the_users_model(
    cluster, local, tmp_path
):
    url, workers, python = cluster
    (tmp_path / "my_helpers.py").write_text(HELPERS)
    (tmp_path / "my_models.py").write_text(MODELS)
    probe = subprocess.run(
        [python, "-c", "import ccds_spark"],
        cwd=tmp_path,
        env=servers.clean_env(),
        capture_output=True,
    )
    assert b"No module named 'ccds_spark'" in probe.stderr
    (tmp_path / "temporary").mkdir()
    settings = {
        # No executor is there at first, and the cluster has only two of the eight that may come.
        "dynamicAllocation.enabled": "true",
        "dynamicAllocation.shuffleTracking.enabled": "true",
        "scheduler.minRegisteredResourcesRatio": 0,
        "executor.cores": 1,
        "cores.max": 8,
        # As in Spark's own image, the workers have no home that they can write to.
        "executorEnv.HOME": python / "home",
        "executorEnv.XDG_CACHE_HOME": "",
        "executorEnv.TMPDIR": tmp_path / "temporary",
    }
    conf = [part for key, value in settings.items() for part in ("--conf", f"spark.{key}={value}")]
    command, env = servers.submit(
        url, python, *conf, JOBS / "run.py", "--corpus", local / "corpus", "--store", "store",
        "--dataset", local / "pairs-vo.txt", "--out", "out", *OPTIONS,
        "--models", *SHORTLIST, "my_models.mine",
    )  # fmt: skip
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    assert "ingest: annotating (3 tasks)" in done.stdout + done.stderr
    assert list(tmp_path.glob("temporary/**/*.nbi"))
    for worker in "one", "two":
        assert "Finished task" in max((workers / worker).rglob("stderr")).read_text()
    assert_same(local, tmp_path / "store", tmp_path / "out")
    rows = pq.read_table(tmp_path / "out" / "scores.parquet", filters=[("model", "=", "mine")])
    pairs = [line.split(",")[:2] for line in VERB_OBJECT.splitlines()]
    expected = Model.open(tmp_path / "store").score_pairs(pairs, "additive", "cosine")
    assert rows["score"].to_numpy() == pytest.approx(expected, nan_ok=True)
    assert ">mine<" in (tmp_path / "out" / "report.html").read_text()


def test_a_dataframe_is_scored_on_an_executor_that_lacks_the_package(cluster, built, tmp_path):
    url, _, python = cluster
    (tmp_path / "job.py").write_text(DATAFRAME_JOB)
    command, env = servers.submit(url, python, "--conf", "spark.cores.max=1", "job.py", built)
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    expected = Model.open(built).entails("dog", "animal").score
    assert float(done.stdout.split()[-1]) == pytest.approx(expected, 1e-5)
