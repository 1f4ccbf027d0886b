"""Which files a store holds, as they are linked, moved, copied and nested."""

import json
import shutil
import threading
from pathlib import Path
from unittest import mock

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.stages.pipeline import Pipeline, log
from tests.conftest import SMALL
from tests.texts import VERB_OBJECT, prose


@pytest.fixture(autouse=True)
def folder(spark, tmp_path, monkeypatch):
    (tmp_path / "my [old] café").mkdir()
    monkeypatch.chdir(tmp_path / "my [old] café")


def put(path, yaks):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("A yak ate the fruit.\n" * yaks)


def link(name, target):
    Path(name).unlink(missing_ok=True)
    Path(name).symlink_to(Path(target).absolute())


def yaks(*corpus, settings=None, **options):
    return Pipeline("store", settings or {}, **options).ingest(corpus).frequency("yak/NOUN")


def changes(**settings):
    return {
        kind: paths
        for kind, paths in Pipeline("store", settings).preview().changes.by_kind.items()
        if paths
    }


def test_a_linked_file_is_followed_to_its_new_target_and_goes_with_its_link():
    for path, times in ("c/plain.txt", 100), ("pool/1", 10), ("pool/2", 11):
        put(path, times)
    link("c/y.txt", "pool/1")
    assert yaks("c") == 110
    link("c/y.txt", "pool/2")
    assert yaks("c") == 111
    Path("c/y.txt").unlink()
    assert yaks("c") == 100


def test_a_corpus_may_be_a_link_to_its_current_version():
    put("v1/a.txt", 10), put("v2/a.txt", 10), put("v2/b.txt", 1)
    link("current", "v1")
    assert yaks("current") == 10
    link("current", "v2")
    assert len(changes()["added"]) == 2
    assert yaks("current") == 11


def test_a_glob_loses_a_file_and_a_renamed_file_is_no_loss():
    put("t/a.txt", 50), put("t/b.txt", 2)
    assert yaks("t/*.txt") == 52
    Path("t/b.txt").unlink()
    Path("t/a.txt").rename("t/c.txt")
    Path("t/new.txt.gz").touch()
    assert yaks("t/*.txt", "t") == 50


def test_ingest_keeps_the_text_of_a_path_that_it_was_not_given():
    put("a/a.txt", 5), put("b/b.txt", 2)
    yaks("a")
    shutil.rmtree("a")
    assert yaks("b") == 7


def test_a_named_file_is_rescanned_with_its_folder():
    put("c/a.txt", 50), put("c/b.txt", 2), put("cc/b.txt", 1)
    yaks("c/a.txt", "c/b.txt", "cc/b.txt")
    Path("c/b.txt").unlink(), Path("cc/b.txt").unlink()
    assert yaks("c") == 51


def test_many_named_files_are_not_compared_with_each_other():
    paths = [f"c/{number}.txt" for number in range(200)]
    for path in paths:
        put(path, 1)
    yaks(*paths)
    with mock.patch.object(files, "absolute", wraps=files.absolute) as resolved:
        assert yaks(*paths[:100]) == 200
    assert resolved.call_count < 10 * len(paths)


def test_the_innermost_path_says_how_a_file_is_read():
    put("c/a.txt", 1)
    yaks("c")
    Path("c/j").mkdir()
    Path("c/j/b.jsonl").write_text(json.dumps({"text": "A gnu ran.", "body": "A yak ran."}))
    assert yaks("c/j", settings={"ingest.text_column": "body"}) == 2
    assert yaks("c") == 2
    assert changes() == {} == changes(**{"ingest.skip_bad_records": True})


def test_a_copy_gets_a_warning_and_can_be_forgotten(caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    put("c/a.txt", 3)
    yaks("c")
    assert yaks(shutil.copytree("c", "d")) == 6
    assert "If they are copies" in caplog.text
    assert yaks("c", forget=["d"]) == 3
    assert list(Model.open("store").snapshot.corpus) == [str(Path("c").absolute())]
    with pytest.raises(CcdsError, match="not among the store's paths"):
        yaks("c", forget=["d"])


def test_results_inside_the_corpus_are_never_read_as_text():
    Path("c").mkdir()
    Path("c/a.txt").write_text(prose(300))
    Path("pairs.txt").write_text(VERB_OBJECT)
    Pipeline("store", SMALL).run("c", "pairs.txt", "c/results", ["additive"])
    assert changes() == {}
    with pytest.raises(CcdsError, match="c is part of the corpus"):
        Pipeline("store").refresh("pairs.txt", "c")


def test_collecting_garbage_in_a_linked_copy_of_a_store_spares_the_original():
    put("c/a.txt", 3)
    yaks("c")
    original = Path("store").rename("original").absolute()
    shutil.copytree(original, "store", copy_function=lambda a, b: Path(b).symlink_to(a))
    Path("store/writer.lock").unlink(missing_ok=True)
    put("c/a.txt", 4)
    assert yaks("c") == 4
    assert Model.open(original).frequency("yak/NOUN") == 3


def test_another_thread_uses_the_users_session_and_leaves_it_running(spark):
    put("c/a.txt", 3)
    thread = threading.Thread(target=yaks, args=["c"])
    thread.start()
    thread.join()
    assert Model.open("store").frequency("yak/NOUN") == spark.range(3).count()


@pytest.mark.parametrize("location", ["", "file:///a b", "~nobody-at-all/texts"])
def test_a_malformed_path_is_refused(location):
    with pytest.raises(CcdsError, match="path"):
        yaks(location)
