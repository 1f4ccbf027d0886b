"""Which files a store holds, as they are linked, moved, copied and nested."""

import gzip
import itertools
import json
import os
import shutil
import textwrap
import threading
import zipfile
from pathlib import Path
from unittest import mock

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.corpus import finding
from ccds_spark.stages import annotation, pipeline
from ccds_spark.stages.pipeline import Pipeline, log
from tests.conftest import SMALL
from tests.texts import VERB_OBJECT, prose

SERIAL = itertools.count(1000)  # so that no two files are copies by chance


@pytest.fixture(autouse=True)
def folder(spark, tmp_path, monkeypatch):
    (tmp_path / "my [old] café").mkdir()
    monkeypatch.chdir(tmp_path / "my [old] café")


def put(path, yaks):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("A yak ate the fruit.\n" * yaks + f"It was {next(SERIAL)}.\n")


def here(path):
    return str(Path(path).absolute())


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
    put("v1/a.txt", 10), shutil.copytree("v1", "v2"), put("v2/b.txt", 1)
    link("current", "v1")
    assert yaks("current") == 10
    link("current", "v2")
    assert changes() == {"added": [here("v2/b.txt")], "moved": [here("v2/a.txt")]}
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


def test_the_same_bytes_are_one_text_for_as_long_as_any_file_has_them(caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    put("c/a.txt", 3), shutil.copy("c/a.txt", "c/twin.txt")
    assert yaks("c") == 3
    monkeypatch.setattr(annotation, "plan", None)  # Nothing more may be annotated.
    assert yaks(shutil.copytree("c", "d", copy_function=shutil.copyfile)) == 3
    assert "counted once" in caplog.text
    assert yaks("d", forget=["c"]) == 3
    model = Model.open("store")
    assert list(model.snapshot.corpus) == [here("d")]
    assert set(model.table("tokens")["source"].to_pylist()) == {here("d/a.txt")}
    with pytest.raises(CcdsError, match="not among the store's paths"):
        yaks("d", forget=["c"])


def test_a_copied_project_follows_its_own_corpus(monkeypatch):
    put("one/texts/a.txt", 3)
    Pipeline("one/store").ingest("one/texts")
    for copy in "same", "edited":
        shutil.copytree("one", copy, copy_function=shutil.copyfile)
    put("edited/texts/a.txt", 4)
    for copy, expected in ("same", 3), ("edited", 4):
        model = Pipeline(f"{copy}/store").ingest(f"{copy}/texts")
        assert model.frequency("yak/NOUN") == expected
        assert list(model.snapshot.corpus) == [here(f"{copy}/texts")]
    # A store that is copied alone keeps its corpus.
    assert not Pipeline(shutil.copytree("one/store", "apart/store")).preview().changes.relisted


def test_a_change_that_keeps_size_and_time_is_seen_and_a_touch_is_none(monkeypatch):
    put("c/a.txt", 3), put("c/b.txt", 1)
    yaks("c")
    before = Path("c/b.txt").stat()
    Path("c/b.txt").write_text(Path("c/b.txt").read_text().replace("yak", "gnu"))
    os.utime("c/b.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("c/a.txt").touch()
    assert changes() == {"changed": [here("c/b.txt")]}
    assert yaks("c") == 3

    with mock.patch.object(finding, "digest", wraps=finding.digest) as hashed:
        assert changes() == {} and hashed.call_count == 0
        assert yaks("c", verify=True) == 3 and hashed.call_count == 2


def test_files_that_swap_names_keep_their_tokens_and_bad_records(monkeypatch):
    Path("c").mkdir()
    Path("c/a.jsonl").write_text('{"text": "A yak ran."}\nnot JSON\n')
    Path("c/b.jsonl").write_text('{"text": "A dog ran.", "id": "own"}\n')
    monkeypatch.setattr(pipeline, "DRIVER_BYTES", 0)  # The executors take the first look.
    yaks("c", settings={"ingest.skip_bad_records": True})
    for old, new in ("a", "x"), ("b", "a"), ("x", "b"):
        Path(f"c/{old}.jsonl").rename(f"c/{new}.jsonl")
    monkeypatch.setattr(annotation, "plan", None)
    model = Pipeline("store").ingest("c")
    found = {row["words"][1]: row for row in model.table("tokens").to_pylist()}
    assert [(found[w]["source"], found[w]["document"]) for w in ("yak/NOUN", "dog/NOUN")] == [
        (here("c/b.jsonl"), "b.jsonl:1"),
        (here("c/a.jsonl"), "own"),
    ]
    assert model.table("skipped")[0][0].as_py().startswith(here("c/b.jsonl:2: "))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_beside_its_contents_is_not_counted_too(kind):
    put("c/texts/a.txt", 50), put("c/texts/b.txt", 2)
    archive = shutil.make_archive("c/texts", kind, "c/texts")
    assert yaks(archive) == 52
    Path("c/texts/b.txt.gz").write_bytes(gzip.compress(Path("c/texts/b.txt").read_bytes()))
    assert yaks("c") == 52
    assert changes() == {}
    with zipfile.ZipFile("c/more.zip", "w") as more:
        more.write("c/texts/a.txt"), more.writestr("new.txt", "A yak ran.")
    with pytest.raises(CcdsError, match=r"more\.zip: most of it, but not all"):
        changes()


def test_a_folder_that_is_emptied_into_another_is_still_watched():
    put("inbox/a.txt", 1), put("done/b.txt", 1)
    yaks("inbox", "done")
    Path("inbox/a.txt").rename("done/a.txt")
    assert yaks("inbox", "done") == 2
    put("inbox/c.txt", 1)
    assert changes() == {"added": [here("inbox/c.txt")]}


def test_a_file_that_grows_costs_no_other_files_annotation(monkeypatch):
    put("c/old.txt", 1)
    yaks("c")
    put("c/old.txt", 10), put("c/new.txt", 100), shutil.copy("c/old.txt", "c/twin.txt")
    Path("c/cut.jsonl").write_text('{"text": "A yak ran."}\n')
    plans, plan = [], annotation.plan

    def grow_then_plan(*arguments):
        for name, more in ("old.txt", "A yak ran."), ("cut.jsonl", '{"text": "A y'):
            with Path("c", name).open("a") as stream:
                stream.write(more)
        plans.append(plan(*arguments))
        return plans[-1]

    monkeypatch.setattr(annotation, "plan", grow_then_plan)
    model = Pipeline("store").ingest("c")
    assert len(plans) == 1
    assert model.frequency("yak/NOUN") == 101
    assert sum(row.count("yak/NOUN") for row in model.table("tokens")["words"].to_pylist()) == 101
    assert len(changes()["added"]) == 2 and changes()["changed"] == [here("c/old.txt")]


GERMAN = "Der Hund jagt den kleinen Vogel.\nDie Katze sieht eine alte Maus im Garten.\n" * 20


def test_a_foreign_corpus_is_refused_and_some_foreign_text_is_not(caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    caplog.set_level("INFO", log.name)
    Path("de.txt").write_text(GERMAN)
    with pytest.raises(CcdsError, match=r"de\.txt: .*not look like English.*ingest\.annotator"):
        yaks("de.txt")
    Path("en.txt").write_text(textwrap.fill(prose(100), 60))
    yaks("en.txt", "de.txt")
    assert "English" not in caplog.text
    assert f"joined the hard-wrapped lines of {here('en.txt')};" in caplog.text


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
