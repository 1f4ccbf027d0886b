import json
import shutil

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
from tests.texts import prose


@pytest.fixture
def store(built, tmp_path):
    return shutil.copytree(built, tmp_path / "store")


def contents(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}


def test_a_store_is_parquet_and_json_and_has_no_stray_files(built):
    assert {path.suffix for path in contents(built)} <= {".parquet", ".json", ".lock", ""}
    listed = {built / file.path for file in Store(built).latest().all_files()}
    assert set(built.rglob("*.parquet")) == listed


def test_a_failed_ingest_names_the_line_and_leaves_the_store_as_it_was(store, tmp_path):
    before = contents(store)
    (tmp_path / "bad.jsonl").write_text('{"text": "A dog ran."}\n' * 5000 + '{"text": "cut sho\n')
    with pytest.raises(CcdsError, match=r"^\S+bad\.jsonl:5001: [^\n]+$"):
        Pipeline(store).ingest(tmp_path / "bad.jsonl")
    assert contents(store) == before

    model = Pipeline(store, {"ingest.skip_bad_records": True}).ingest(tmp_path / "bad.jsonl")
    assert model.frequency("run/VERB") == 5000
    assert ["bad.jsonl:5001" in record for record in model.table("skipped")[0].to_pylist()] == [
        True
    ]


def test_a_run_that_fails_late_leaves_a_built_store_answering(store, tmp_path):
    before = Store(store).latest()
    (tmp_path / "more.txt").write_text(prose(50, seed=1))
    with pytest.raises(CcdsError, match="no word occurs 99999 times"):
        Pipeline(store, {"count.min_count": 99999}).run(tmp_path / "more.txt")
    assert Store(store).latest() == before
    assert Pipeline(store).refresh() is None and Store(store).latest() == before
    assert Model.open(store).density("dog/NOUN").any()


def test_the_last_two_builds_are_kept(store):
    first = Model.open(store)
    second = Pipeline(store, {"space.seed": 1}).build()
    assert first.vector("dog/NOUN").any()
    third = Pipeline(store, {"space.seed": 2}).build()
    assert Store(store).numbers() == [second.snapshot.number, third.snapshot.number]
    with pytest.raises(CcdsError, match="reopen it"):
        first.density("dog/NOUN")


def test_a_second_writer_is_refused(store):
    with Store(store).writing(), pytest.raises(CcdsError, match="another job is writing"):
        Pipeline(store).count()


def test_a_newer_format_is_refused(store):
    (store / "store.json").write_text(json.dumps({"ccds_spark_format": 3}))
    with pytest.raises(CcdsError, match=r"format 3.*upgrade ccds-spark"):
        Model.open(store)


def test_a_damaged_file_is_named_and_never_misread(store):
    [path] = store.glob("data/vectors/*.parquet")
    damaged = bytearray(path.read_bytes())
    damaged[600] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(CcdsError, match=f"{path.name} cannot be read"):
        Model.open(store).vector("dog/NOUN")


def test_a_store_inside_its_corpus_is_not_read_as_text(spark, tmp_path):
    (tmp_path / "text.txt").write_text("A dog ran.")
    for _ in range(2):
        assert Pipeline(tmp_path / "store").ingest(tmp_path).table("sources").num_rows == 1


def test_an_encoding_stays_with_its_path(spark, tmp_path):
    (tmp_path / "old.txt").write_text("The café closed.", "latin-1")
    (tmp_path / "new.txt").write_text("The café opened.", "utf-8")
    Pipeline(tmp_path / "store", {"ingest.encoding": "latin-1"}).ingest(tmp_path / "old.txt")
    model = Pipeline(tmp_path / "store").ingest([tmp_path / "old.txt", tmp_path / "new.txt"])
    assert model.frequency("café/NOUN") == 2
