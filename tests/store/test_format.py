"""A store of each released format goes on opening, whole.

Each `format-N.zip` was made by a run and then a refresh, on made-up text: see `make_fixture.py`.
Never remake one that has been released.
"""

import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
from ccds_spark.store.reading import TableReader, matrix
from ccds_spark.store.tables import STAGE_OF
from tests import slow
from tests.stages.test_counts import counts_of
from tests.store.test_store import contents

NEW_TABLES = "cooccurrences", "compounds"


@pytest.fixture
def store(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "store")
    return tmp_path / "store"


def test_format_1_opens_whole(store):
    before = contents(store)
    model = Model.open(store)
    assert len(model.snapshot.segments) == 2
    assert all(
        len(model.table(table)) for table in STAGE_OF.keys() - {"skipped", "text", *NEW_TABLES}
    )
    sentences = model.table("tokens")["words"].to_pylist()
    assert len(sentences) == 154
    assert counts_of(model) == slow.windows(sentences, model.basis, 5)
    vectors = {word: model.vector(word) for word in model.targets}
    expected = slow.context_sum(sentences, "dog/NOUN", vectors)
    # The refresh has moved the vectors a little from the frame's.
    assert model.density("dog/NOUN") == pytest.approx(expected / expected.trace(), abs=0.05)
    assert model.entails("dog", "old dog", "additive").score > 0
    for table in NEW_TABLES:
        with pytest.raises(CcdsError, match="`ccds-spark refresh`"):
            model.table(table)
    assert contents(store) == before


def test_format_1_keeps_only_the_score_settings_that_were_chosen(store):
    [path] = store.glob("snapshots/*.json")
    manifest = json.loads(path.read_text())
    manifest["settings"] |= {"score.alpha": 0.5, "score.retired": 1}
    path.write_text(json.dumps(manifest))
    remembered = Model.open(store).snapshot.settings
    assert {k: v for k, v in remembered.items() if k.startswith("score.")} == {"score.alpha": 0.5}


def test_format_1_gets_new_evidence_without_its_corpus_and_rolls_back(spark, store, monkeypatch):
    before, files = Model.open(store), Store(store).latest().all_files()
    monkeypatch.setattr("ccds_spark.stages.corpus_changes.annotator_version", lambda _: "new")
    with pytest.raises(CcdsError, match="`ccds-spark count` and then `ccds-spark build`"):
        Model.open(store).entails("dog", "animal")
    with pytest.raises(CcdsError, match=r"missing or empty.* `ccds-spark count`"):
        Pipeline(store).refresh()
    assert Store(store).format() == 1

    assert Pipeline(store, {"refresh.keep": 3}).count().density("dog/NOUN").any()
    after = Pipeline(store).build()
    assert Store(store).format() == 2
    assert after.entails("dog", "animal").score > after.entails("animal", "dog").score
    assert after.provenance["frame"] == before.provenance["frame"]
    assert all(after.files(t) == before.files(t) for t in ("tokens", "triples", "densities"))

    with Store(store).writing() as writer:
        writer.roll_back(before.snapshot.number)
    assert Store(store).latest().all_files() == files
    assert counts_of(Model.open(store)) == counts_of(after)


def test_format_1_takes_more_text(spark, store, tmp_path):
    (tmp_path / "more.txt").write_text("A dog ate fruit.")
    before, stages = Model.open(store), Pipeline(store)
    dogs = before.frequency("dog/NOUN")
    stages.ingest(tmp_path / "more.txt")
    stages.count()
    after = stages.build()
    assert after.provenance["frame"] == before.provenance["frame"]
    assert after.frequency("dog/NOUN") == dogs + 1


def test_format_2_opens_whole(spark, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-2.zip"), store := tmp_path / "store")
    model = Model.open(store)
    assert Store(store).format() == 2 and len(model.snapshot.segments) == 2
    assert not Store(store).damage(model.snapshot, True)
    sentences = model.table("tokens")["words"].to_pylist()
    assert len(sentences) == len(model.table("text")) > 150
    assert counts_of(model) == slow.windows(sentences, model.basis, 5)

    # These do nothing until a later release learns something differently.
    Pipeline(store).count()
    model = Pipeline(store).build()
    assert all(len(model.table(table)) for table in STAGE_OF.keys() - {"skipped"})
    files = model.snapshot.files("context_vectors")
    frame = TableReader(model.root, "context_vectors", files).all()
    words = model.lexicon.vocabulary.spell(frame["word"]).to_pylist()
    vectors = dict(zip(words, matrix(frame["vector"]), strict=True))
    for word in model.targets:  # Two have stored matrices, and the others are summed.
        expected = slow.context_sum(sentences, word, vectors)
        assert model.density(word, normalise=False) == pytest.approx(expected, rel=1e-4, abs=1e-4)
    assert model.lexicon.profiles.find("dog/NOUN") is not None
    assert "A yak ate fruit." in str(model.search("A yak ate"))


def as_format_1(store):
    """Take from a store's `sources` what format 1 did not record."""
    [manifest] = store.glob("snapshots/*.json")
    found = json.loads(manifest.read_text()) | {"location": ""}
    [file] = found["segments"][0]["text"]["tables"]["sources"]
    path = store / file["path"]
    pq.write_table(pq.read_table(path).drop_columns(["changed", "digest"]), path)
    file |= {"size": path.stat().st_size, "checksum": None}
    manifest.write_text(json.dumps(found))


def test_files_with_no_digest_are_neither_read_again_nor_miscounted(spark, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    for name in "ant", "bee", "cow":
        (corpus / name).write_text(f"The {name} ran.")
    stages = Pipeline(tmp_path / "store")
    stages.ingest(corpus)
    as_format_1(tmp_path / "store")

    def changes():
        found = stages.preview().changes.by_kind
        return {kind: [Path(path).name for path in paths] for kind, paths in found.items() if paths}

    assert changes() == {}
    copy = Pipeline(shutil.copytree(tmp_path / "store", tmp_path / "copy" / "store"))
    model = copy.ingest(shutil.copytree(corpus, tmp_path / "copy" / "corpus"))
    assert model.frequency("run/VERB") == 3
    assert [Path(path).name for path in model.files("tokens")] == [
        Path(path).name for path in Model.open(tmp_path / "store").files("tokens")
    ]

    before = (corpus / "bee").stat()
    (corpus / "bee").write_text("The yak ran.")
    os.utime(corpus / "bee", ns=(before.st_atime_ns, before.st_mtime_ns))
    (corpus / "cow").rename(corpus / "ox")
    assert changes() == {"changed": ["bee", "ox"]}
    model = stages.ingest(corpus)
    assert (model.frequency("run/VERB"), model.frequency("yak"), model.frequency("bee")) == (
        3,
        1,
        0,
    )
    assert all(model.table("sources")["digest"].to_pylist()) and changes() == {}
