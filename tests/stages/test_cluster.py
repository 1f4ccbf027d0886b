"""The main job on real executors, and on a real object store, against local mode."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.errors import Busy
from ccds_spark.scoring.selection import SHORTLIST
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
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


@pytest.fixture(scope="module")
def local(spark, tmp_path_factory):
    """A corpus that is enough for two tasks, a dataset, and local mode's results."""
    folder = tmp_path_factory.mktemp("local")
    (folder / "corpus").mkdir()
    for seed in range(2):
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


def test_spark_submit_on_two_workers_that_lack_the_package_and_the_users_model(local, tmp_path):
    (tmp_path / "my_helpers.py").write_text(HELPERS)
    (tmp_path / "my_models.py").write_text(MODELS)
    python = servers.bare_python(tmp_path)
    probe = subprocess.run(
        [python, "-c", "import ccds_spark"],
        cwd=tmp_path,
        env=servers.clean_env(),
        capture_output=True,
    )
    assert b"No module named 'ccds_spark'" in probe.stderr
    with servers.standalone(tmp_path) as (url, _):
        command, env = servers.submit(
            url, python, JOBS / "run.py", "--corpus", local / "corpus", "--store", "store",
            "--dataset", local / "pairs-vo.txt", "--out", "out", *OPTIONS,
            "--models", *SHORTLIST, "my_models.mine",
        )  # fmt: skip
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    for worker in "one", "two":
        assert "Finished task" in next((tmp_path / worker).rglob("stderr")).read_text()
    assert_same(local, tmp_path / "store", tmp_path / "out")
    rows = pq.read_table(tmp_path / "out" / "scores.parquet", filters=[("model", "=", "mine")])
    pairs = [line.split(",")[:2] for line in VERB_OBJECT.splitlines()]
    expected = Model.open(tmp_path / "store").score_pairs(pairs, "additive", "cosine")
    assert rows["score"].to_numpy() == pytest.approx(expected, nan_ok=True)
    assert ">mine<" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS")
def test_corpus_store_dataset_and_output_on_s3(local, tmp_path, monkeypatch):
    def command(*arguments):
        line = [sys.executable, "-m", "ccds_spark", *arguments, "--store", "s3://bucket/store"]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    with servers.s3(tmp_path) as env:
        for key, value in env.items():
            monkeypatch.setenv(key, value)
        monkeypatch.delenv("AWS_ENDPOINT_URL_S3", raising=False)
        files._s3.cache_clear()
        fs.S3FileSystem(
            access_key=env["AWS_ACCESS_KEY_ID"], secret_key=env["AWS_SECRET_ACCESS_KEY"],
            endpoint_override=env["AWS_ENDPOINT_URL"], region=env["AWS_REGION"],
            allow_bucket_creation=True,
        ).create_dir("bucket")  # fmt: skip
        for name in "corpus/0.txt", "corpus/1.txt", "pairs-vo.txt":
            files.write_text(f"s3://bucket/{name}", (local / name).read_text())
        command(
            "run", "--corpus", "s3://bucket/corpus/*.txt", "--dataset", "s3://bucket/pairs-vo.txt",
            "--out", "s3a://bucket/out/", *OPTIONS,
        )  # fmt: skip
        assert_same(local, "s3://bucket/store", "s3://bucket/out")
        assert "Spark" not in command("refresh").stderr

        files.write_text("s3://bucket/corpus/2.txt", "A yak ate fruit.")
        command("refresh")
        assert json.loads(command("status", "--json").stdout)["sources"]["files"] == 3
        store = Store("s3://bucket/store")
        with store.writing(), pytest.raises(Busy, match="lease"), store.writing():
            pass
        listed = {
            f"{store.root}/{f.path}" for n in store.numbers() for f in store.read(n).all_files()
        }
        assert {
            p for table in files.listing(f"{store.root}/data") for p in files.listing(table)
        } == listed
    files._s3.cache_clear()


def test_s3_without_keys_looks_nowhere_else(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    files._s3.cache_clear()
    with pytest.raises(CcdsError, match="needs AWS_ACCESS_KEY_ID"):
        Model.open("s3://bucket/store")
