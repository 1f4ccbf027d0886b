import gzip
import hashlib
import pickle
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from ccds_spark.corpus.blocks import Notes
from ccds_spark.corpus.finding import find_sources, log
from ccds_spark.corpus.formats import FORMATS
from ccds_spark.corpus.settings import FormatName, IngestSettings
from ccds_spark.corpus.sources import Source, plan
from ccds_spark.errors import CcdsError
from tests.corpus import samples
from tests.corpus.samples import write

AUTO = IngestSettings()
MB = 1_000_000


def names(location, **keys):
    return [Path(source.path).name for source in find_sources(location, AUTO, **keys)]


def test_files_folders_and_globs(tmp_path):
    clutter = ["_SUCCESS", ".hidden", ".git/config", "README.md", "a.txt~", "store/x.txt"]
    for name in ["b.txt", "a.txt", "sub/c[1].txt", *clutter]:
        write(tmp_path / name, "Dogs bark.")
    write(tmp_path / "empty.txt", "")
    (tmp_path / "link.txt").symlink_to(tmp_path / "a.txt")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    store = [str(tmp_path / "store")]
    assert names(tmp_path, exclude=store) == ["a.txt", "b.txt", "c[1].txt"]
    assert names(tmp_path / "*", exclude=store) == ["a.txt", "b.txt", "c[1].txt"]
    assert names(tmp_path / "[b-d].txt") == ["b.txt"]
    assert names(tmp_path / "sub/c[1].txt") == ["c[1].txt"]
    assert names(tmp_path / "sub/*.txt", exclude=[str(tmp_path)]) == ["c[1].txt"]
    assert names(tmp_path / "README.md") == ["README.md"]
    status = (tmp_path / "b.txt").stat()
    [source] = find_sources(tmp_path / "b.txt", AUTO)
    assert source.stamp == (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    assert hashlib.sha256(b"Dogs bark.").hexdigest().startswith(source.digest) and source.digest


@pytest.mark.parametrize("location", ["corpus", "corpus/*", "corpus.zip"])
@pytest.mark.parametrize("kind", ["auto", "text"])
def test_stray_files_are_left_out_with_a_warning(tmp_path, caplog, monkeypatch, location, kind):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    contents = {"a.txt": "Dogs bark.", ".DS_Store": "\0\1", "b.PNG": b"\x89PNG", "c.pdf": "%PDF-"}
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        for name, content in contents.items():
            archive.write(write(tmp_path / "corpus" / name, content), name)
    notes = Notes()
    assert samples.lines(tmp_path / location, format=kind, notes=notes) == ["Dogs bark."]
    assert len(notes.strays) == 2 if "zip" in location else "b.PNG and 1 more" in caplog.text


def test_a_table_with_no_text_column_is_a_stray(tmp_path):
    write(tmp_path / "a.csv", "id,year")
    with pytest.raises(CcdsError, match=r"a\.csv: no column 'text'.*'year'.*ingest\.text_column"):
        names(tmp_path)
    write(tmp_path / "b.txt", "Dogs bark.")
    assert samples.lines(tmp_path) == ["Dogs bark."]
    assert samples.lines(tmp_path, format="text") == ["id,year", "Dogs bark."]


@pytest.mark.parametrize(
    ("location", "message"),
    [("absent", "no such file"), ("*.gz", "no corpus file matches"), ("", "nothing to read")],
)
def test_nothing_to_read(tmp_path, location, message):
    write(tmp_path / "empty.txt", "")
    with pytest.raises(CcdsError, match=message):
        find_sources(tmp_path / location, AUTO)


@pytest.mark.parametrize("kind", samples.WRITERS)
@pytest.mark.parametrize("name", ["corpus", "corpus.txt", "corpus.xml.gz"])
def test_content_tells_the_format_where_the_name_does_not(tmp_path, kind, name):
    content = samples.WRITERS[kind](samples.documents(0)).encode()
    write(tmp_path / name, gzip.compress(content) if name.endswith(".gz") else content)
    assert [source.format for source in find_sources(tmp_path, AUTO)] == [kind]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", "%PDF-1.7", "kind of file"),
        ("a.txt", "%PDF-1.7", "kind of file"),
        ("a.docx", "PK\3\4", "kind of file"),
        ("a.csv", "1,Dogs bark.", "no column"),
        ("a.bin", b"\1\0\0\0" * 9, "binary"),
        ("a.txt", "Dogs bark.".encode("utf-16"), r":1: .*ingest\.encoding"),
        ("a.txt", "Собаки лают.".encode("utf-16"), r":1: .*ingest\.encoding"),
        ("a.jsonl", '{"text": "a"}'.encode("utf-16-le"), r":1: .*ingest\.encoding"),
        ("a.txt", "<!DOCTYPE html><p>Dogs bark.", "markup"),
        ("a.txt", "Title\n" + "<p>Dogs bark.</p>\n" * 5, "markup"),
        ("a.txt", "Title\n" + '<img src="a.png">Dogs bark.<br>\n' * 5, "markup"),
        ("a.json", '[\n  {"text": "Dogs bark."}\n]', "JSON array"),
        ("a.txt", "Dogs\tNNS\nbark\tVBP\n.\t.\n", "a table"),
        ("a.txt", "Dogs NNS B-NP O\nbark VBP B-VP O\n\n" * 9, "a token a line"),
        ("a.txt", "1 Dogs dog NOUN NNS _ 2 nsubj _ _\n" * 9, "a token a line"),
        ("a.txt", "Dogs\nbark\n.\n" * 9, "a token a line"),
        ("a.txt", "The/at dogs/nns bark/vb ./.\n" * 3, "tagged words"),
        ("a.txt", "Dogs_NNS bark_VBP ._.\n" * 3, "tagged words"),
        ("a.txt", "( (S (NP (NNS Dogs)) (VP (VBP bark))))\n", "bracketed"),
        ("a.gz", "Dogs bark.", "not compressed"),
        ("a.zip", "PK\3\4", "truncated or damaged"),
    ],
)
def test_what_is_not_a_corpus_is_refused(tmp_path, name, content, message):
    with pytest.raises(CcdsError, match=f"{name}.*{message}"):
        find_sources(write(tmp_path / name, content), AUTO)


@pytest.mark.parametrize(
    "content",
    [
        "<unk> dogs bark",
        "If a < b and b > c, then <i>stop</i>.",
        "\tAn indented paragraph.\n" * 20,
        "Then I saw the BBC on TV\nSo I left\n" * 9,
        '["Dogs bark," she said.]',
        "犬が吠える。\n" * 20,
    ],
)
def test_odd_prose_is_prose(tmp_path, content):
    assert find_sources(write(tmp_path / "a.txt", content), AUTO)[0].format == "text"


def test_a_named_format_is_trusted(tmp_path):
    path = write(tmp_path / "a.jsonl", "<p>Dogs bark.</p>")
    assert find_sources(path, IngestSettings(format="text"))[0].format == "text"
    assert set(get_args(FormatName)) == {"auto", *FORMATS}


@pytest.mark.parametrize(
    "keys",
    [
        {"format": "pdf"},
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"line_breaks": "no"},
        {"text_column": ""},
        {"vertical_columns": ("word", "lemma")},
        {"vertical_columns": ("word", "tag", "tag")},
    ],
)
def test_bad_settings_name_their_key(keys):
    with pytest.raises(CcdsError, match=f"ingest.{next(iter(keys))}"):
        IngestSettings(**keys)


@pytest.mark.parametrize("parallelism", [1, 2, 16])
@pytest.mark.parametrize(
    "sizes", [[5000] * 20_000, [20 * MB] * 40, [30 * MB], [90 * MB] + [MB] * 90]
)
def test_plans_are_complete_and_balanced(sizes, parallelism):
    sources = [Source(f"/{i}.txt", size, 0, "text") for i, size in enumerate(sizes)]
    tasks = pickle.loads(pickle.dumps(plan(sources, parallelism)))
    pieces = [piece for task in tasks for piece in task]
    shares = {piece.source: piece.shares for piece in pieces}
    wanted = Counter((source, share) for source in sources for share in range(shares[source]))
    assert Counter((piece.source, piece.share) for piece in pieces) == wanted
    loads = [sum(piece.source.size / piece.shares for piece in task) for task in tasks]
    assert len(tasks) >= parallelism
    assert max(loads) <= 2 * min(loads)
    assert max(loads) <= 60 * MB


def test_a_huge_gzip_keeps_every_core_busy_but_is_read_only_once_by_each():
    tasks = plan([Source("/a.gz", 5000 * MB, 0, "vertical")], 8)
    assert [[(p.share, p.shares) for p in task] for task in sorted(tasks, key=str)] == [
        [(share, 8)] for share in range(8)
    ]


def test_the_driver_does_not_load_numba():
    code = "import sys, ccds_spark.stages.scan; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
