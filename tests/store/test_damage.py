"""A damaged store is never called ready, and `refresh` makes it whole."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.cli import main
from ccds_spark.errors import Busy, RemovalRefused
from ccds_spark.stages import annotation
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store, Writer
from ccds_spark.store.tables import COUNT_TABLES
from tests.conftest import SMALL
from tests.stages.test_counts import rows
from tests.texts import prose


@pytest.fixture(scope="module")
def original(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "corpus").mkdir()
    (folder / "corpus" / "a.txt").write_text(prose(300) + "Fruit such as apples grew.")
    Pipeline(folder / "store", SMALL).run(folder / "corpus")
    return folder / "store"


@pytest.fixture
def store(original, tmp_path):
    return shutil.copytree(original, tmp_path / "store")


def rot(path, at=0.5):
    """Change a bit as a disk would: the size and the time stay."""
    before, data = path.stat(), bytearray(path.read_bytes())
    data[int(at * len(data))] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut(path):
    path.write_bytes(path.read_bytes()[:-1])


def run(store, *command):
    return main([*command, "--store", str(store)])


def file_of(store, table):
    return next(store.glob(f"data/{table}/*.parquet"))


def test_status_notices_any_file_that_is_lost_cut_or_changed(store, capsys):
    assert run(store, "status", "--verify") == 0
    paths = sorted(store.glob("data/*/*.parquet"))
    for number, path in enumerate(paths):
        kept = shutil.copy2(path, store.with_name("kept"))
        for harm, options in (Path.unlink, []), (cut, []), (rot, ["--verify"]):
            capsys.readouterr()
            rot(path, number / len(paths)) if harm is rot else harm(path)
            assert run(store, "status", "--json", *options) == 1
            printed = capsys.readouterr()
            assert list(json.loads(printed.out)["damaged"]) == [str(path.relative_to(store))]
            assert "`ccds-spark refresh` rebuilds" in printed.err
            shutil.copy2(kept, path)
    assert run(store, "status") == 0


@pytest.mark.parametrize(
    "harms",
    [
        {"contexts": Path.unlink, "triples": rot},
        {"basis": cut},
        {"projection": Path.unlink, "tokens": rot},
        {"words": cut, "sources": Path.unlink},
    ],
    ids="+".join,
)
def test_refresh_rebuilds_what_is_damaged(original, store, monkeypatch, harms):
    for table, harm in harms.items():
        harm(file_of(store, table))
    if harms.keys() & {"tokens", "words"}:
        assert run(store, "status", "--verify") == 1
        with pytest.raises(CcdsError, match="`ccds-spark refresh` rebuilds it from the corpus"):
            Pipeline(store).count()
    else:
        monkeypatch.setattr(annotation, "plan", None)  # The stored tokens are enough.
    assert run(store, "refresh", *(["--verify"] if "triples" in harms else [])) == 0
    assert not (store / "damaged.json").exists()
    assert run(store, "status", "--verify") == 0
    before, after = Model.open(original), Model.open(store)
    for table in "words", *COUNT_TABLES:
        assert sorted(rows(after, table)) == sorted(rows(before, table))
    assert after.density("dog/NOUN") == pytest.approx(before.density("dog/NOUN"), abs=1e-5)


def test_a_file_that_was_written_to_is_checked_unasked(store):
    rot(path := file_of(store, "pairs"))
    path.touch()
    assert Pipeline(store).preview().damaged == [str(path.relative_to(store))]


def test_lost_tokens_whose_corpus_has_gone_too_are_not_dropped_unasked(original, store):
    file_of(store, "tokens").unlink(), file_of(store, "sources").unlink()
    away = original.with_name("corpus").rename(original.with_name("away"))
    try:
        with pytest.raises(RemovalRefused):
            Pipeline(store).refresh()
    finally:
        away.rename(original.with_name("corpus"))


def test_format_1_is_verified_by_its_pages(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), store := tmp_path / "store")
    assert run(store, "status", "--verify") == 0
    rot(file_of(store, "densities"), 0.1)
    assert run(store, "status", "--verify") == 1


@pytest.mark.parametrize("marker", ["", "{}", "\0\0\0", None])
def test_a_store_outlives_its_marker(store, marker):
    (store / "store.json").unlink() if marker is None else (store / "store.json").write_text(marker)
    assert Model.open(store).frequency("dog/NOUN")
    assert run(store, "refresh") == 0
    assert json.loads((store / "store.json").read_text()) == {"ccds_spark_format": 2}


def test_a_damaged_checkpoint_is_thrown_away(store):
    (checkpoint := store / "snapshots" / "checkpoint-0123.json").touch()
    assert run(store, "refresh") == 0
    assert not checkpoint.exists()


def test_a_damaged_snapshot_is_not_restored(store):
    contexts = file_of(store, "contexts")
    Pipeline(store, {"count.min_count": 20}).build()
    contexts.unlink()
    with Store(store).writing() as writer, pytest.raises(CcdsError, match="cannot be restored"):
        writer.roll_back()


def test_everything_is_on_the_disk_before_a_manifest_names_it(spark, tmp_path, monkeypatch):
    flushed, at_rename, fsync, move = [], {}, os.fsync, files._move

    def moved(draft, location):
        at_rename[Path(location).name] = Path(draft).stat().st_ino, set(flushed)
        move(draft, location)
        flushed.clear()

    monkeypatch.setattr(os, "fsync", lambda fd: (fsync(fd), flushed.append(os.fstat(fd).st_ino)))
    monkeypatch.setattr(files, "_move", moved)
    (tmp_path / "a.txt").write_text("A dog ran.")
    model = Pipeline(tmp_path / "store").ingest(tmp_path / "a.txt")
    manifest, before = at_rename["000001.json"]
    named = [tmp_path / "store" / file.path for file in model.snapshot.all_files()]
    needed = {path.stat().st_ino for file in named for path in (file, *file.parents[:2])}
    assert {manifest, *needed} <= before
    assert (tmp_path / "store" / "snapshots").stat().st_ino in flushed


class Lapsing:
    """The check of a lease that is good at first. Just after that, another writer takes over."""

    def __init__(self, checks, other_writer):
        self.checks, self.other_writer = checks, other_writer

    def __call__(self):
        self.checks -= 1
        if self.checks < 0:
            raise Busy("the lease ran out")
        if self.checks == 0:
            self.other_writer()


@pytest.mark.parametrize("checks", [1, 2])
def test_a_writer_whose_lease_lapses_deletes_nothing_of_the_next(store, checks):
    theirs = store / "data" / "pairs" / f"{'a' * 32}.parquet"
    (store / "snapshots" / "checkpoint-old.json").touch()
    with pytest.raises(Busy) if checks == 1 else pytest.MonkeyPatch.context():
        Writer(Store(store), Lapsing(checks, theirs.touch)).collect_garbage()
    assert theirs.exists()


@pytest.mark.parametrize("checks", [1, 2])
def test_nor_does_it_replace_the_next_writers_snapshot(store, checks):
    found, theirs = Store(store), []

    def take_over():
        with found.writing() as writer:
            theirs.append(writer.publish(found.latest(), restores=1))

    with pytest.raises((Busy, OSError)):
        Writer(found, Lapsing(checks, take_over)).publish(found.latest())
    assert [found.latest()] == theirs


def test_a_read_only_store_says_so(store, monkeypatch):
    def refuse(*_):
        raise OSError(30, "Read-only file system")  # Permissions would not stop root.

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with pytest.raises(CcdsError, match=r"cannot be written to \(Read-only file system\)"):
        Pipeline(store).refresh()
