"""Corpus, store and output on real object stores, and on a stand-in for HDFS."""

import json
import os
import shutil
import threading
from contextlib import contextmanager

import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.cli import main
from ccds_spark.corpus import finding
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import Busy
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
from tests import servers
from tests.conftest import SMALL
from tests.corpus.samples import COMPRESSORS
from tests.stages.test_counts import counts_of
from tests.texts import VERB_OBJECT, prose

TEXTS = {"a/0.txt": prose(300, 0).encode(), "b/1.txt.gz": COMPRESSORS["gz"](prose(300, 1).encode())}


def put(location, content):
    with files.create(location) as stream:
        stream.write(content)


@contextmanager
def environment(spark, variables):
    """Set variables for this process and for Spark's Python workers."""
    with pytest.MonkeyPatch.context() as patch:
        for key, value in variables.items():
            patch.setenv(key, value)
            patch.setitem(spark.sparkContext.environment, key, value)
        files._s3.cache_clear()
        yield
    files._s3.cache_clear()


@pytest.fixture(scope="module", params=["minio", "weed", "hdfs"])
def remote(request, spark, tmp_path_factory):
    """The URI of a place on a server that holds a corpus."""
    program = {"hdfs": "cc"}.get(request.param, request.param)
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    folder = tmp_path_factory.mktemp(request.param)
    server = {"minio": servers.minio, "weed": servers.seaweedfs, "hdfs": servers.hdfs}
    with server[request.param](folder) as env, environment(spark, env):
        top = f"hdfs://{folder}" if request.param == "hdfs" else "s3://bucket"
        if request.param != "hdfs":
            fs.S3FileSystem(
                access_key=env["AWS_ACCESS_KEY_ID"], secret_key=env["AWS_SECRET_ACCESS_KEY"],
                endpoint_override=env["AWS_ENDPOINT_URL"], region=env["AWS_REGION"],
                allow_bucket_creation=True,
            ).create_dir("bucket")  # fmt: skip
        for name, content in TEXTS.items():
            put(f"{top}/corpus/{name}", content)
        yield top


@pytest.fixture(scope="module")
def local(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    for name, content in TEXTS.items():
        put(folder / "corpus" / name, content)
    put(folder / "pairs-vo.txt", VERB_OBJECT.encode())
    Pipeline(folder / "store", SMALL).run(
        folder / "corpus", folder / "pairs-vo.txt", folder / "out"
    )
    return folder


def scores(out):
    system, path = files.resolve(f"{out}/scores.parquet")
    return pq.read_table(path, filesystem=system)["score"].to_numpy()


def test_files_are_listed_and_opened_at_once(remote, monkeypatch):
    together = threading.Barrier(2, timeout=20)

    def meeting(function):
        def call(first):
            if not str(first).endswith("/corpus"):
                together.wait()
            return function(first)

        return call

    monkeypatch.setattr(files, "listing", meeting(files.listing))
    monkeypatch.setattr(finding, "digest", meeting(finding.digest))
    for corpus in "corpus", "corpus/*/*.txt*":
        assert len(finding.find_sources(f"{remote}/{corpus}", IngestSettings())) == 2


def test_corpus_store_dataset_and_output(remote, local, monkeypatch, capsys):
    put(f"{remote}/pairs-vo.txt", VERB_OBJECT.encode())
    spelt = remote.replace("s3:", "s3a:")
    stages = Pipeline(f"{spelt}/store", SMALL)
    stages.run(f"{remote}/corpus/**/*.txt*", f"{remote}/pairs-vo.txt", f"{spelt}/out/")
    model = Model.open(f"{spelt}/store")
    assert counts_of(model) == counts_of(Model.open(local / "store"))
    assert scores(f"{remote}/out") == pytest.approx(scores(local / "out"), abs=1e-4, nan_ok=True)
    assert model.files("pairs")[0].startswith(spelt)  # Spark has no file system for s3://.
    with monkeypatch.context() as patch:
        patch.setattr(Tasks, "spark", None), patch.setattr(finding, "digest", None)
        stages.refresh()
    assert Store(stages.store).latest() == Store(f"{remote}/store").read(model.snapshot.number)

    put(f"{remote}/corpus/b/2.txt", b"A yak ate fruit.")
    put(f"{remote}/corpus/b/copy.txt", TEXTS["a/0.txt"])
    assert stages.ingest(f"{remote}/corpus/**/*.txt*").frequency("yak/NOUN") == 1
    capsys.readouterr()
    assert main(["status", "--store", f"{remote}/store", "--json", "--verify"]) == 0
    assert json.loads(capsys.readouterr().out)["sources"]["files"] == 3
    store = Store(stages.store)
    with store.writing(), pytest.raises(Busy, match="lease"), store.writing():
        pass
    listed = {f"{store.root}/{f.path}" for n in store.numbers() for f in store.read(n).all_files()}
    tables = files.listing(f"{store.root}/data")
    assert {path for table in tables for path in files.listing(table)} == listed


def test_a_file_too_large_for_one_copy_request_is_written(remote, monkeypatch):
    system, _ = files.resolve(remote)

    class Limited:
        """AWS copies at most 5 GiB in one request, and here the limit is 5 bytes."""

        __getattr__ = staticmethod(system.__getattribute__)

        def move(self, source, target):
            assert system.get_file_info(source).size <= 5
            system.move(source, target)

    monkeypatch.setattr(files, "_LARGEST_S3_COPY", 5)
    monkeypatch.setattr(files, "_s3", Limited)
    for content in b"small", b"much larger":
        put(f"{remote}/export/file", content)
        assert files.read_bytes(f"{remote}/export/file") == content
        assert list(files.listing(f"{remote}/export")) == [f"{remote}/export/file"]
    files.delete(f"{remote}/export/absent")


def test_s3_without_keys_looks_nowhere_else(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    files._s3.cache_clear()
    with pytest.raises(CcdsError, match="needs AWS_ACCESS_KEY_ID"):
        Model.open("s3://bucket/store")
