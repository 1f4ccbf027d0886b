"""The stored text and its index. `test_state_machine.py` follows them through refreshes."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ccds_spark.corpus import batches
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, Source
from ccds_spark.stages import annotation
from ccds_spark.stages.corpus_changes import Held, reading_inputs
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.reading import TableReader
from ccds_spark.syntax.english.annotator import annotate
from tests import slow
from tests.corpus import samples
from tests.stages.test_counts import random_sentences, write


def indexed_sentences(model):
    """Each sentence with no spaces, and its words by the index. This decodes the files itself."""
    spelling = {row["id"]: row["word"] for row in model.table("words").to_pylist()}
    found = []
    for files in zip(model.snapshot.files("text"), model.snapshot.files("index"), strict=True):
        text, index = (pq.read_table(f"{model.root}/{file.path}").to_pylist() for file in files)
        words, last = [{} for _ in text], {}
        for word, gap, position in map(dict.values, index):
            last[word] = last.get(word, 0) + gap
            words[last[word]][position] = spelling[word]
        for row, own in zip(text, words, strict=True):
            found.append((row["text"].replace(" ", ""), [own[i] for i in range(len(own))]))
    return sorted(found)


def on_disk(store):
    files = Path(store).glob("data/text/*")
    return sorted(text for file in files for text in pq.read_table(file)["text"].to_pylist())


def test_sentences_are_kept_as_they_were_written():
    texts = ["  “Dr. Lee\tcan’t come,” he said.  Why? \n\n \u200d Café (été) <b>", "", "A. \u200d"]
    expected = ["“Dr. Lee can’t come,” he said.", "Why?", "Café (été) <b>", "A."]
    assert [text.strip(" \n\u200d") for text in annotate(texts).texts.to_pylist()] == expected


@pytest.mark.parametrize("kind", samples.WRITERS)
def test_every_format_gives_a_text_for_each_sentence(tmp_path, kind):
    docs = samples.documents(seed=1, count=3)
    found = samples.batches(samples.write(tmp_path / "corpus", samples.WRITERS[kind](docs)))
    for sentences in (batch.sentences for batch in found):
        assert len(sentences.texts) == len(sentences.offsets) - 1 > 0
        assert all(text and text == text.strip() for text in sentences.texts.to_pylist())


def test_a_large_task_starts_new_files(tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "FILE_TOKENS", 1)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    lines = [f"It was {year}." for year in range(1990, 1993)]
    (path := tmp_path / "a.jsonl").write_text("".join(f'{{"text": "{x}"}}\n' for x in lines))
    pieces = [Piece(Source(str(path), 0, 0, "jsonl"))]
    written = annotation._annotate(str(tmp_path), IngestSettings(), pieces).written
    texts = [TableReader(str(tmp_path), "text", [each.text]).all()["text"] for each in written]
    assert [text.to_pylist() for text in texts] == [[line] for line in lines]


def test_text_is_kept_only_where_and_while_it_may_be(spark, tmp_path):
    public, secret = random_sentences(0, 20), [["the/DET", "secret/NOUN"]]
    write(tmp_path / "public", "a", public), write(tmp_path / "secret", "b", secret)
    store = tmp_path / "store"
    Pipeline(store).ingest(tmp_path / "public")
    model = Pipeline(store, {"ingest.keep_text": False}).ingest(tmp_path / "secret")
    assert model.frequency("secret/NOUN") == 1 and "the secret" not in on_disk(store)
    assert indexed_sentences(model) == sorted(map(slow.indexed_sentence, public))

    Pipeline(store, {"ingest.keep_text": True}).ingest(tmp_path / "secret")
    Pipeline(store, {"ingest.keep_text": False}).ingest(tmp_path / "public")
    assert on_disk(store) == ["the secret"] and len(list(store.glob("data/index/*"))) == 1


@pytest.mark.parametrize("keep", [True, False])
def test_a_file_that_format_1_read_is_read_again_only_for_its_text(keep):
    how = IngestSettings(keep_text=keep)
    reading = {key: value for key, value in reading_inputs(how).items() if "keep_text" not in key}
    assert Held(Source("a.txt", 0, 0, "text"), reading).suits(how) is not keep
