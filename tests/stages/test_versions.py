"""What another version of the code made is never read, and it alone is made again."""

import json
import shutil

import pyarrow as pa
import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.cli import main
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import build
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
from ccds_spark.store.reading import read_whole
from ccds_spark.store.tables import COUNT_TABLES
from ccds_spark.versions import VERSIONS
from tests.conftest import SMALL
from tests.stages.test_counts import rows
from tests.texts import prose

QUESTIONS = {
    **{table: lambda model, table=table: model.table(table) for table in COUNT_TABLES},
    "frame": lambda model: model.table("projection"),
    "vectors": lambda model: model.vector("dog/NOUN"),
    "contexts": lambda model: model.density("dog/NOUN"),
    "profiles": lambda model: model.entails("dog", "animal"),
}


@pytest.fixture
def store(built, tmp_path):
    return shutil.copytree(built, tmp_path / "store")


def refused(model):
    names = set()
    for name, ask in QUESTIONS.items():
        try:
            ask(model)
        except CcdsError as error:
            assert "run `ccds-spark refresh`" in str(error)
            names.add(name)
    return names


def files_of(snapshot):
    counts = {table: snapshot.files(table) for table in COUNT_TABLES}
    return counts | snapshot.learnt | {"frame": snapshot.frame.tables}


@pytest.mark.parametrize(
    ("raised", "stale", "stages"),
    [
        ("profiles", {"profiles"}, "build"),
        ("contexts", {"contexts"}, "build"),
        ("vectors", {"vectors"}, "build"),
        ("frame", {"frame", "vectors", "contexts"}, "build"),
        ("arguments", {"arguments", "profiles"}, "count, build"),
    ],
)
def test_only_what_is_stale_is_refused_and_remade(
    store, monkeypatch, capsys, raised, stale, stages
):
    before = Model.open(store)
    monkeypatch.setitem(VERSIONS, raised, VERSIONS[raised] + 1)
    assert refused(Model.open(store)) == stale
    main(["status", "--store", str(store), "--json"])
    assert set(json.loads(capsys.readouterr().out)["stale"]) >= stale
    main(["refresh", "--store", str(store), "--dry-run"])
    assert f"would run {stages}." in capsys.readouterr().out

    Pipeline(store).refresh()
    after = Model.open(store)
    old, new = files_of(before.snapshot), files_of(after.snapshot)
    remade = {name for name in old if old[name] != new[name]}
    # A new frame is a new build, profiles and all.
    assert remade == (stale | {"profiles"} if raised == "frame" else stale)
    assert (after.provenance["frame"] != before.provenance["frame"]) == (raised == "frame")
    assert not refused(after) and not Pipeline(store).preview().stages
    assert after.table("arguments") == before.table("arguments")
    assert after.density("dog/NOUN") == pytest.approx(before.density("dog/NOUN"), abs=1e-5)


def test_stale_patterns_and_a_changed_corpus_give_a_fresh_stores_counts(
    spark, tmp_path, monkeypatch
):
    (corpus := tmp_path / "corpus").mkdir()
    for seed in range(3):
        (corpus / f"{seed}.txt").write_text(prose(60, seed) + "Fruit such as apples grew.")
    stages = Pipeline(tmp_path / "store", SMALL, allow_removal=True)
    stages.ingest(corpus), stages.count()
    monkeypatch.setitem(VERSIONS, "patterns", VERSIONS["patterns"] + 1)
    (corpus / "0.txt").unlink()
    (corpus / "new.txt").write_text("Animals such as dogs ate.")
    fresh = Pipeline(tmp_path / "fresh", SMALL)
    stages.ingest(corpus), fresh.ingest(corpus)
    found, expected = stages.count(), fresh.count()
    for table in "patterns", "arguments", "clauses":
        assert sorted(rows(found, table)) == sorted(rows(expected, table)) != []


def test_a_new_part_of_any_columns_reaches_an_old_store_without_spark(store, monkeypatch):
    tables = {"some": pa.table({"a": [1.5], "b": ["x"]}), "none": pa.table({"c": [1]}).slice(1)}
    monkeypatch.setitem(VERSIONS, "extra", 1)
    monkeypatch.setitem(build._ON_DRIVER, "extra", lambda *_: lambda: tables)
    monkeypatch.setattr(Tasks, "spark", None)
    with pytest.raises(CcdsError, match="ccds-spark refresh"):
        read_whole(str(store), Model.open(store).snapshot, "extra", "some")
    Pipeline(store).refresh()
    snapshot = Model.open(store).snapshot
    assert {name: read_whole(str(store), snapshot, "extra", name) for name in tables} == tables


def test_a_store_remembers_what_was_chosen_or_shaped_it(store):
    Pipeline(store, {"score.seed": "0"}).refresh()
    remembered = Store(store).latest().settings
    assert {"count.window", "space.seed", "density.min_count"} <= remembered.keys()
    assert [key for key in remembered if key.startswith(("score", "refresh"))] == ["score.seed"]


def test_retired_settings_and_unknown_keys_do_no_harm(store):
    path = max(store.glob("snapshots/*.json"))
    manifest = json.loads(path.read_text())
    manifest["settings"]["score.retired"] = manifest["built"]["inputs"]["density.retired"] = 1
    for keys in *manifest["corpus"].values(), manifest["segments"][0]["text"]["inputs"]["reading"]:
        keys["ingest.retired"] = 1
    for record in manifest, manifest["segments"][0], manifest["words"]["tables"]["words"][0]:
        record["added"] = 1
    path.write_text(json.dumps(manifest))
    assert not refused(Model.open(store))
    assert Pipeline(store).preview().stages == []
