"""What holds for every format, and the formats of running text."""

import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ccds_spark.corpus.batches import read
from ccds_spark.corpus.blocks import Notes
from ccds_spark.corpus.finding import find_sources
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import plan
from ccds_spark.errors import CcdsError
from tests.corpus import samples
from tests.corpus.samples import COMPRESSORS, WRITERS, lines, load, small_blocks, write

DOCS = samples.documents(seed=2, count=12)
PROSE = [(name, " ".join(t.form for t in s)) for name, sentences in DOCS.items() for s in sentences]


def expected(kind):
    annotated = kind in ("conll", "vertical", "bnc")
    return [words for _, words in (samples.expected(DOCS) if annotated else PROSE)]


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("codec", COMPRESSORS)
def test_compressed_in_several_streams(tmp_path, kind, codec):
    data, compress = WRITERS[kind](DOCS).encode(), COMPRESSORS[codec]
    path = write(tmp_path / f"a.{codec}", compress(data[:99]) + compress(data[99:]))
    assert lines(path) == expected(kind)


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n"])
def test_saved_on_another_system(tmp_path, kind, ending):
    content = "\ufeff\n" + WRITERS[kind](DOCS).replace("\n", ending) + 2 * ending
    with small_blocks():
        assert lines(write(tmp_path / "a", content)) == expected(kind)


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_must_be_named(tmp_path, kind, encoding):
    content = WRITERS[kind](DOCS).replace("\\u00eb", "ë")
    path = write(tmp_path / "a", content.encode(encoding))
    assert lines(path, encoding=encoding) == expected(kind)
    line = 1 if encoding == "utf-16" else 1 + content[: content.index("ë")].count("\n")
    with small_blocks(), pytest.raises(CcdsError, match=rf"a:{line}: .*ingest\.encoding"):
        load(path)


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("shares", [2, 5])
def test_sentences_and_skips_do_not_depend_on_the_plan(tmp_path, kind, shares):
    content = WRITERS[kind](DOCS).encode()
    write(tmp_path / "clean.gz", COMPRESSORS["gz"](content))
    write(tmp_path / "dirty", content.replace(b"really", b"re\xffally", 3))
    alone, shared = [], []
    with small_blocks():
        whole = load(tmp_path, skipped=alone)
        assert sorted(load(tmp_path, skipped=shared, shares=shares)) == sorted(whole)
    assert sorted(shared) == sorted(alone)
    assert 1 <= len(alone) <= 3
    words = [" ".join(found).split() for found in (expected(kind), [line for _, line in whole])]
    assert 1.5 * len(words[0]) < len(words[1]) < 2 * len(words[0])


@pytest.mark.parametrize("writer", [samples.jsonl, samples.wiki])
def test_document_ids(tmp_path, writer):
    assert load(write(tmp_path / "a", writer(DOCS))) == PROSE


def test_columns_are_settings(tmp_path):
    rows = [{"key": 7, "body": "a b\r\nc"}, {"key": 8, "body": None}, {"key": None, "body": "d"}]
    write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows)))
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet", row_group_size=2)
    write(tmp_path / "b.parquet.gz", COMPRESSORS["gz"]((tmp_path / "a.parquet").read_bytes()))
    for path in tmp_path.iterdir():
        found = load(path, text_column="body", id_column="key")
        assert found == [("7", "a b"), ("7", "c"), (f"{path.name}:3", "d")]
        with pytest.raises(CcdsError, match=r"no column 'text'.*'body'.*ingest\.text_column"):
            load(path)
        with pytest.raises(CcdsError, match="holds int"):
            load(path, text_column="key")


@pytest.mark.parametrize(
    "record",
    ['{"text": "a', "[1]", '{"text": ["a"]}', '{"text": "\\ud800"}', "[" * 100_000, "9" * 5000],
    ids=range(6),
)
def test_bad_json(tmp_path, record):
    path = write(tmp_path / "a.jsonl", f'{{"text": "a"}}\n\n{record}\n{{"text": "b"}}')
    with pytest.raises(CcdsError, match=r"a\.jsonl:3: .*skip_bad_records"):
        load(path)
    skipped = []
    assert lines(path, skipped=skipped) == ["a", "b"]
    assert [message.partition(" ")[0] for message in skipped] == [f"{path}:3:"]


def test_an_unclosed_wiki_document(tmp_path):
    path = write(tmp_path / "wiki_00", '<doc id="1">\na\n</doc>\n<doc id="2">\nb\n')
    with pytest.raises(CcdsError, match="wiki_00:4: this <doc> has no </doc>"):
        load(path)


def test_an_endless_record_is_refused(tmp_path):
    path = write(tmp_path / "a.conllu.gz", COMPRESSORS["gz"](b"#\n" * 5_000_000))
    with pytest.raises(CcdsError, match=":1: a record is longer than the limit"):
        load(path, skipped=[])


def test_tags_that_wikiextractor_leaves_are_not_words(tmp_path):
    body = '&lt;a href="Big%20dog"&gt;Dogs&lt;/a&gt; bark.<br>So a < b.<templatestyles src="x" />'
    path = write(tmp_path / "wiki_00", f'<doc id="1" title="T">\nT\n\n{body}\n</doc>\n')
    assert lines(path) == ["Dogs bark.", "So a < b."]


def test_a_zip_of_mixed_formats(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for kind, writer in WRITERS.items():
            archive.writestr(f"in/{kind}.gz", COMPRESSORS["gz"](writer(DOCS).encode()))
    assert lines(tmp_path / "a.zip") == [line for kind in WRITERS for line in expected(kind)]


def test_small_files_share_a_batch_of_the_real_annotator(tmp_path):
    for index in range(50):
        write(tmp_path / f"{index:02}.txt", "The dogs chased a cat.")
    settings = IngestSettings()
    (pieces,) = plan(find_sources(tmp_path, settings), 4)
    (batch,) = read(pieces, settings, Notes())
    assert [batch.ids[i] for i in batch.sentences.documents] == [f"{i:02}.txt" for i in range(50)]
    assert "chase/VERB" in batch.sentences.vocabulary.to_pylist()
