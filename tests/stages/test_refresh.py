"""A refreshed store against the definitions, applied to today's text in the store's frame."""

import random
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from scipy.optimize import nnls

from ccds_spark import CcdsError, Model
from ccds_spark._util import files
from ccds_spark.errors import RemovalRefused
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import build, pipeline
from ccds_spark.stages import count as count_stage
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store
from ccds_spark.store.reading import TableReader
from ccds_spark.store.tables import COUNT_TABLES
from tests import slow
from tests.stages.test_counts import counts_of, random_sentences, rows, write
from tests.texts import prose

SETTINGS = {
    "count.basis_size": 10,
    "count.min_count": 12,
    "density.min_count": 25,
    "space.dimensions": 4,
}


def frame_of(model):
    table = TableReader(
        model.root, "context_vectors", model.snapshot.files("context_vectors")
    ).all()
    words = model.lexicon.vocabulary.spell(table["word"]).to_pylist()
    projection = model.table("projection").to_pydict()
    vectors = dict(zip(words, np.array(table["vector"].to_pylist()), strict=True))
    return model.basis, np.array(projection["marginal"]), np.array(projection["factors"]), vectors


def check(model, sentences, frame):
    basis, marginals, projection, vectors = frame
    seen = slow.frequencies(sentences)
    pairs, triples = slow.windows(sentences, basis, 5)
    assert model.basis == basis
    assert counts_of(model) == (pairs, triples)
    assert {word: n for word, _, n in rows(model, "words") if n} == seen
    targets = [word for word in slow.commonest(sentences) if seen[word] >= 12]
    assert sorted(model.table("vectors")["word"].to_pylist()) == sorted(targets)
    for word in targets:
        counts = np.array([pairs[word, context] for context in basis], float)
        lmi = counts * np.log((counts * marginals.sum() / counts.sum() / marginals).clip(1))
        assert model.vector(word) == pytest.approx(nnls(projection, lmi)[0], rel=1e-3, abs=0.01)
    frequent = [word for word in targets if seen[word] >= 25]
    assert sorted(model.table("densities")["word"].to_pylist()) == sorted(frequent)
    for word in frequent:
        expected = slow.context_sum(sentences, word, vectors)
        assert model.density(word, normalise=False) == pytest.approx(expected, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_changes_gives_what_the_definitions_give(
    spark, tmp_path, monkeypatch, seed
):
    monkeypatch.setattr(count_stage, "MAX_SEGMENTS", 2)
    monkeypatch.setattr(count_stage, "MERGE_ROWS", 2500)
    chance, corpus, texts = random.Random(seed), tmp_path / "corpus", {}

    def put(name):
        own = [[f"own{chance.randrange(4)}/NOUN", "w0/NOUN", "w1/VERB"]] * chance.choice([7, 14])
        # A short file lacks many words, and removing it must leave their matrices right too.
        texts[name] = random_sentences(chance.random(), chance.choice([1, 40])) + own
        write(corpus, name, texts[name])

    for name in "abc":
        put(name)
    stages = Pipeline(
        tmp_path / "store", SETTINGS | {"refresh.pin_frame": True}, allow_removal=True
    )
    stages.run(corpus)
    first = Model.open(tmp_path / "store")
    frame = frame_of(first)
    for night in range(5):
        for step in range(chance.randint(1, 2)):
            name = chance.choice(sorted(texts))
            action = chance.choice(["add", "add", "change", "remove"])
            if action == "remove" and len(texts) > 2:
                del texts[name]
                (corpus / f"{name}.conllu").unlink()
            else:
                put(name if action == "change" else f"{night}-{step}")
            if chance.random() < 0.3:  # Changes may pile up before they are counted.
                stages.ingest(corpus)
        stages.refresh()
        model = Model.open(tmp_path / "store")
        check(model, [sentence for text in texts.values() for sentence in text], frame)
        assert model.provenance["frame"] == first.provenance["frame"]
        assert len(model.snapshot.segments) <= 2
    assert set(model.targets) - set(first.targets)


@pytest.fixture(scope="module")
def original(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    write_corpus(folder / "corpus")
    Pipeline(folder / "store", SETTINGS).run(folder / "corpus")
    return folder


def write_corpus(corpus):
    shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir()
    for seed in range(6):
        (corpus / f"{seed}.txt").write_text(prose(60, seed) + f"Fruit such as apples grew {seed}.")


@pytest.fixture
def place(original, tmp_path):
    """A copy of a built store, and its corpus, which is put back afterwards."""
    kept = shutil.copytree(original / "corpus", tmp_path / "kept")
    yield shutil.copytree(original / "store", tmp_path / "store"), original / "corpus"
    shutil.rmtree(original / "corpus", ignore_errors=True)
    shutil.copytree(kept, original / "corpus")


def test_only_what_changed_is_read_and_a_rebase_equals_a_fresh_build(place, tmp_path, monkeypatch):
    store, corpus = place
    before = Model.open(store)
    (corpus / "new.txt").write_text(prose(40, 9) + "A yak ate fruit.\n" * 30)
    Pipeline(store).refresh()
    after = Model.open(store)
    for table in "tokens", "triples":
        assert set(before.files(table)) < set(after.files(table))
    assert after.density("yak/NOUN").any()
    drift = after.snapshot.built.facts["drift"]
    assert drift["new_targets"] == len(set(after.targets) - set(before.targets)) > 0
    tokens = [sum(n for _, _, n in rows(model, "words")) for model in (before, after)]
    assert drift["growth"] == pytest.approx(tokens[1] / tokens[0] - 1)

    (corpus / "0.txt").unlink()
    Pipeline(store).refresh()
    subtracted = Model.open(store)
    Pipeline(tmp_path / "fresh", SETTINGS).run(corpus)
    fresh = Model.open(tmp_path / "fresh")
    for table in set(COUNT_TABLES) - {"pairs", "triples"}:  # These do not depend on the basis.
        assert sorted(rows(subtracted, table)) == sorted(rows(fresh, table))

    monkeypatch.setattr("ccds_spark.stages.annotation.plan", None)  # Nothing may be annotated.
    Pipeline(store).refresh(rebase=True)
    rebased = Model.open(store)
    assert rebased.provenance["frame"] != before.provenance["frame"]
    assert counts_of(rebased) == counts_of(fresh)
    assert rebased.density("dog/NOUN") == pytest.approx(fresh.density("dog/NOUN"), abs=1e-5)


def test_a_doubled_corpus_gets_a_new_frame_unless_it_is_pinned(place, caplog):
    store, corpus = place
    frame = Model.open(store).provenance["frame"]
    (corpus / "new.txt").write_text(prose(400, 9))
    Pipeline(store, {"refresh.pin_frame": True}).refresh()
    assert Model.open(store).provenance["frame"] == frame
    pipeline.log.addHandler(caplog.handler)
    Pipeline(store, {"refresh.pin_frame": False}).refresh()
    pipeline.log.removeHandler(caplog.handler)
    assert Model.open(store).provenance["frame"] != frame
    assert "there will be a new frame" in caplog.text


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (shutil.rmtree, "is missing or empty"),
        (lambda corpus: [file.unlink() for file in corpus.iterdir()], "is missing or empty"),
        (lambda corpus: [(corpus / f"{i}.txt").unlink() for i in (0, 1)], "3.% of the corpus"),
        (lambda corpus: [(corpus / f"{i}.txt").write_text("") for i in (0, 1)], "3.% of the"),
        (lambda corpus: [(corpus / f"{i}.txt").write_text("Cut") for i in (0, 1)], "3.% of the"),
    ],
)
def test_a_large_loss_is_refused(place, harm, message):
    store, corpus = place
    before = Store(store).latest()
    harm(corpus)
    with pytest.raises(RemovalRefused, match=f"{message}.*--allow-removal"):
        Pipeline(store).refresh()
    assert Store(store).latest() == before


def test_a_file_that_is_being_written_waits_for_the_next_refresh(place):
    store, corpus = place
    (corpus / "whole.txt").write_text("A yak ate fruit.")
    growing, done = corpus / "growing.jsonl", threading.Event()
    growing.write_text('{"text": "A gnu ate fruit."}\n{"text": "')

    def append():
        while not done.wait(0.01):
            with growing.open("a") as stream:
                stream.write("la ")

    writer = threading.Thread(target=append)
    writer.start()
    try:
        model = Pipeline(store).ingest(corpus)
    finally:
        done.set()
        writer.join()
    assert (model.frequency("yak"), model.frequency("gnu")) == (1, 0)
    growing.write_text(growing.read_text() + '"}\n')
    model = Pipeline(store).ingest(corpus)
    assert (model.frequency("yak"), model.frequency("gnu")) == (1, 1)


def test_a_refresh_with_nothing_to_do_needs_no_java(place):
    store, corpus = place
    command = [sys.executable, "-m", "ccds_spark", "refresh", "--store", store]
    no_java = {"PATH": "", "PYTHONPATH": ":".join(sys.path)}
    assert subprocess.run(command, env=no_java, capture_output=True).returncode == 0
    before = Store(store).latest()
    (corpus / "new.txt").write_text("A yak ate fruit.")
    (corpus / "1.txt").unlink()
    shown = subprocess.run([*command, "--dry-run"], env=no_java, capture_output=True, text=True)
    assert shown.stdout.splitlines()[:2] == [f"added   {corpus}/new.txt", f"removed {corpus}/1.txt"]
    assert Store(store).latest() == before


def test_a_failed_refresh_leaves_no_trace_once_its_cause_has_gone(place, monkeypatch):
    store, corpus = place
    before = Store(store).latest()
    (corpus / "mistake.txt").write_text(prose(2000, 9))
    with monkeypatch.context() as patch:
        patch.setattr("ccds_spark.stages.count.Counter", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Pipeline(store).refresh()
    (corpus / "mistake.txt").unlink()
    (corpus / "new.txt").write_text("A yak ate fruit.")
    Pipeline(store).refresh()
    assert Store(store).latest().frame == before.frame


def test_a_pinned_frame_serves_a_lower_min_count(place):
    store, _ = place
    before = Model.open(store)
    after = Pipeline(store, {"refresh.pin_frame": True, "count.min_count": 1}).build()
    assert after.provenance["frame"] == before.provenance["frame"]
    assert len(after.table("vectors")) == len(after.targets) > len(before.targets)
    assert after.density("dog/NOUN") == pytest.approx(before.density("dog/NOUN"), abs=1e-6)


class Crash(BaseException):
    pass


def test_a_crash_at_any_step_of_a_commit_loses_nothing(place, tmp_path, monkeypatch):
    store, corpus = place
    Pipeline(store, {"refresh.keep": 1}).refresh()
    (corpus / "new.txt").write_text(prose(30, 9))
    old = Model.open(store).density("dog/NOUN")

    # Spark's results are replayed, so that every step can be tried in a few seconds.
    results, steps = {}, {"taken": 0, "allowed": None}
    real_collect = Tasks._collect

    def collect(self, title, *job):
        if title not in results:
            found = real_collect(self, title, *job)
            shutil.copytree(tmp_path / "trial" / "data", tmp_path / "written", dirs_exist_ok=True)
            results[title] = found
        shutil.copytree(tmp_path / "written", tmp_path / "trial" / "data", dirs_exist_ok=True)
        return results[title]

    def mortal(function):
        def step(*arguments):
            # Like a killed process, it does nothing more: no clean-up either.
            if steps["taken"] == steps["allowed"]:
                raise Crash
            steps["taken"] += 1
            return function(*arguments)

        return step

    class System:
        move = staticmethod(mortal(files.LOCAL.move))
        __getattr__ = staticmethod(files.LOCAL.__getattribute__)

    monkeypatch.setattr(Tasks, "_collect", collect)
    monkeypatch.setattr(files, "open_output", mortal(files.open_output))
    monkeypatch.setattr(files, "delete", mortal(files.delete))
    monkeypatch.setattr(files, "LOCAL", System())
    monkeypatch.setattr("os.fsync", lambda _: None)  # It is slow, and the power stays on.

    def attempt(allowed):
        shutil.rmtree(tmp_path / "trial", ignore_errors=True)
        steps.update(taken=0, allowed=allowed)
        Pipeline(shutil.copytree(store, tmp_path / "trial")).refresh()

    attempt(None)
    expected = Model.open(tmp_path / "trial")
    counts, new, total = counts_of(expected), expected.density("dog/NOUN"), steps["taken"]
    outcomes = set()
    for allowed in range(total):
        with pytest.raises(Crash):
            attempt(allowed)
        steps["allowed"] = None
        seen = Model.open(tmp_path / "trial").density("dog/NOUN")
        outcomes.add((np.array_equal(seen, old), np.array_equal(seen, new)))
        Pipeline(tmp_path / "trial").refresh()
        model = Model.open(tmp_path / "trial")
        assert counts_of(model) == counts and np.array_equal(model.density("dog/NOUN"), new)
        listed = {tmp_path / "trial" / file.path for file in model.snapshot.all_files()}
        assert set((tmp_path / "trial").rglob("*.parquet")) == listed
    assert outcomes == {(True, False), (False, True)}


def test_an_interrupted_refresh_resumes_and_can_be_rolled_back(place, monkeypatch):
    store, corpus = place
    before = Model.open(store)
    (corpus / "new.txt").write_text("A yak ate fruit.")
    with monkeypatch.context() as patch:
        patch.setitem(build._ON_EXECUTORS, "densities", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Pipeline(store).refresh()
    assert Model.open(store).snapshot == before.snapshot
    monkeypatch.setattr("ccds_spark.stages.annotation.plan", None)
    monkeypatch.setattr("ccds_spark.stages.count.Counter", None)
    Pipeline(store).refresh()
    assert Model.open(store).frequency("yak") == 1

    with Store(store).writing() as writer:
        with pytest.raises(CcdsError, match=f"choose from {before.snapshot.number}"):
            writer.roll_back(99)
        writer.roll_back()
    model = Model.open(store)
    assert model.frequency("yak") == 0
    with Store(store).writing() as writer, pytest.raises(CcdsError, match="no earlier snapshot"):
        writer.roll_back()  # and not forward again, to the mistake
    assert np.array_equal(model.density("dog/NOUN"), before.density("dog/NOUN"))
