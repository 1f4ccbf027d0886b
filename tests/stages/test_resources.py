import json
import shutil
import zipfile

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import resources
from ccds_spark.stages.pipeline import Pipeline
from tests.conftest import SMALL
from tests.texts import prose


@pytest.fixture
def store(built, tmp_path):
    return shutil.copytree(built, tmp_path / "store")


@pytest.fixture
def leave_free(monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)
    return lambda free: monkeypatch.setattr(
        shutil, "disk_usage", lambda _: usage._replace(free=free)
    )


def test_matrices_that_would_not_fit_on_the_disk_are_refused(store, leave_free):
    before = Model.open(store)
    words = len(before.table("densities"))
    leave_free(words * 4 * 36 - 1)  # 36 entries of 8 × 8
    with pytest.raises(CcdsError, match=f"{words} density matrices would need"):
        Pipeline(store, {"density.stored_words": "all"}).build()
    assert Model.open(store).snapshot == before.snapshot


def test_a_store_that_is_up_to_date_needs_no_space(store, leave_free):
    leave_free(0)
    Pipeline(store).refresh()


def test_counts_that_would_not_fit_are_refused_and_fewer_are_made(store, leave_free):
    leave_free(100_000)
    with pytest.raises(CcdsError, match=r"would need about .* MB.* is 0.1 MB; lower count.window"):
        Pipeline(store, {"count.window": 50}).count()
    leave_free(1_000_000)
    with (
        pytest.raises(CcdsError, match="the shuffle of the counts"),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr("ccds_spark.counting.counter.MAX_KEYS", 1)
        patch.setattr("ccds_spark.stages.estimates.CHUNK_TOKENS", 100)
        Pipeline(store, {"count.window": 50}).count()
    assert Pipeline(store, {"count.window": 2}).count().settings.count.window == 2


@pytest.mark.parametrize(
    ("settings", "stage", "cause"),
    [
        ({"space.reduction": "svd"}, Pipeline.build, "fitting SVD to"),
        ({"count.window": 9}, Pipeline.count, "the commonest word's counts, on . cores,"),
    ],
)
def test_what_would_not_fit_in_memory_is_refused(store, monkeypatch, settings, stage, cause):
    monkeypatch.setattr(resources, "memory", lambda: 50_000)
    with pytest.raises(CcdsError, match=f"{cause} .* this machine's memory is 0.1 MB"):
        stage(Pipeline(store, settings))


def test_a_run_is_refused_before_its_text_is_read(spark, tmp_path, leave_free):
    (tmp_path / "text.txt").write_text(prose(40_000))
    leave_free(200_000_000)
    settings = {"space.dimensions": 1000, "density.stored_words": "all"}
    with pytest.raises(CcdsError, match=r"density matrices would need .* English of about 0.4M"):
        Pipeline(tmp_path / "store", settings).run(tmp_path / "text.txt")
    assert not list(tmp_path.rglob("*.parquet"))
    # This text has few words, as its own estimate shows.
    Pipeline(tmp_path / "store", settings).ingest(tmp_path / "text.txt")
    Pipeline(tmp_path / "store", settings).run(tmp_path / "text.txt")


def test_bytes_that_are_not_text_take_no_space(spark, tmp_path, leave_free):
    records = ({"text": line, "html": "<p> " * 3000} for line in prose(1000).splitlines())
    (tmp_path / "text.jsonl").write_text("\n".join(map(json.dumps, records)))
    leave_free(20_000_000)
    Pipeline(tmp_path / "store").run(tmp_path / "text.jsonl")


def test_text_that_was_hard_to_size_is_checked_before_counting(spark, tmp_path, monkeypatch):
    (tmp_path / "text.txt").write_text(prose(1000))
    monkeypatch.setattr(resources, "most_tokens", lambda _: 0)
    monkeypatch.setattr(resources, "MAX_FIT_CELLS", 100)
    with pytest.raises(CcdsError, match="words times contexts may be at most 100; lower"):
        Pipeline(tmp_path / "store", SMALL).run(tmp_path / "text.txt")
    assert list(Model.open(tmp_path / "store").snapshot.stages) == ["ingest"]


@pytest.mark.parametrize("case", ["a zip that is mostly a picture", "nouns alone"])
def test_what_typical_english_cannot_size_is_not_refused(spark, tmp_path, leave_free, case):
    settings = {"space.dimensions": 1000, "density.stored_words": "all"}
    if case == "nouns alone":
        (corpus := tmp_path / "text.txt").write_text(prose(40_000))
        settings["count.content_tags"] = ["NOUN"]
    else:
        with zipfile.ZipFile(corpus := tmp_path / "texts.zip", "w") as archive:
            archive.writestr("text.txt", prose(1000))
            archive.writestr("scan.png", bytes(3_000_000))
    leave_free(200_000_000)
    Pipeline(tmp_path / "store", settings).run(corpus)


def test_many_partitions_are_not_many_cores(store, monkeypatch):
    monkeypatch.setattr(Tasks, "parallelism", 10**9)
    Pipeline(store, {"count.window": 2}).count()


def test_a_frame_that_falls_due_is_checked(store, tmp_path, monkeypatch):
    (tmp_path / "more.txt").write_text(prose(4000, seed=1))
    Pipeline(store, {"refresh.pin_frame": True}).run(tmp_path / "more.txt")
    monkeypatch.setattr(resources, "MAX_FIT_CELLS", 1)
    with pytest.raises(CcdsError, match="words times contexts"):
        Pipeline(store, {"refresh.pin_frame": False}).refresh()
