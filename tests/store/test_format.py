"""A store of each released format goes on opening, whole.

`format-1.zip` was made by `ccds-spark run` and then `refresh`, on made-up text. Never remake it.
"""

import shutil
from pathlib import Path

import pytest

from ccds_spark import Model
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.tables import STAGE_OF
from tests import slow
from tests.stages.test_counts import counts_of


@pytest.fixture
def store(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "store")
    return tmp_path / "store"


def test_format_1_opens_whole(store):
    model = Model.open(store)
    assert len(model.snapshot.segments) == 2
    assert all(len(model.table(table)) for table in STAGE_OF if table != "skipped")
    sentences = model.table("tokens")["words"].to_pylist()
    assert len(sentences) == 154
    assert counts_of(model) == slow.windows(sentences, model.basis, 5)
    vectors = {word: model.vector(word) for word in model.targets}
    expected = slow.context_sum(sentences, "dog/NOUN", vectors)
    # The refresh has moved the vectors a little from the frame's.
    assert model.density("dog/NOUN") == pytest.approx(expected / expected.trace(), abs=0.05)
    assert model.entails("dog", "animal").score > model.entails("animal", "dog").score


def test_format_1_takes_more_text(spark, store, tmp_path):
    (tmp_path / "more.txt").write_text("A dog ate fruit.")
    before, stages = Model.open(store), Pipeline(store)
    dogs = before.frequency("dog/NOUN")
    stages.ingest(tmp_path / "more.txt")
    stages.count()
    after = stages.build()
    assert after.provenance["frame"] == before.provenance["frame"]
    assert after.frequency("dog/NOUN") == dogs + 1
