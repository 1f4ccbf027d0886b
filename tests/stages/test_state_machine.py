"""Whatever happens to a corpus and its store, the counts are those of the slow counter.

For a longer search: `MACHINE_SEEDS=20 pytest tests/stages/test_state_machine.py`.
"""

import os
import random
import shutil
from contextlib import suppress

import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import count
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.folder import Store, Writer
from tests import slow
from tests.stages.test_counts import counts_of, random_sentences, rows
from tests.store.test_text import indexed_sentences
from tests.texts import conllu

SETTINGS = {"count.basis_size": 8, "count.min_count": 3, "space.dimensions": 2}
# In 3 every file of a copied project is renamed, and in 6 such a project is rolled back.
SEEDS = range(int(os.environ.get("MACHINE_SEEDS", 0))) or [0, 3, 6]
NAMES = [f"{folder}/{name}.conllu" for folder in ("", "inner") for name in "abcd"]


class Crash(BaseException):
    pass


class Machine:
    """`files` is what the corpus has, and `held` what the store should have: a text is a seed."""

    def __init__(self, folder, seed):
        self.folder, self.chance = folder, random.Random(seed)
        self.files, self.history = {}, {}
        for _ in range(3):
            self.add()
        self.stages().run(folder / "corpus")
        self.published()

    def stages(self):
        return Pipeline(self.folder / "store", SETTINGS, allow_removal=True)

    def path(self, name):
        path = self.folder / f"corpus/{name}"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def used(self):
        return self.chance.choice(sorted(self.files))

    def other(self, name):
        return self.chance.choice([each for each in NAMES if each != name])

    def write(self, name):
        self.files[name] = self.chance.random()
        self.path(name).write_text(conllu(random_sentences(self.files[name], 15)))

    def published(self):
        self.held = set(self.files.values())
        self.history[Store(self.folder / "store").latest().origin] = self.held

    # What happens to the corpus

    def add(self):
        self.write(self.chance.choice([name for name in NAMES if name not in self.files] or NAMES))

    def edit(self):
        name = self.used()
        before = self.path(name).stat()
        self.write(name)
        os.utime(self.path(name), ns=(before.st_atime_ns, before.st_mtime_ns))

    def move(self):
        new = self.other(old := self.used())
        self.path(old).replace(self.path(new))
        self.files[new] = self.files.pop(old)

    def copy(self):
        new = self.other(old := self.used())
        shutil.copyfile(self.path(old), self.path(new))
        self.files[new] = self.files[old]

    def remove(self):
        if len(self.files) > 1:
            self.path(name := self.used()).unlink()
            del self.files[name]

    # What happens to the store

    def refresh(self):
        self.stages().refresh()
        self.published()

    def crash(self):
        """A refresh that stops dead, with no clean-up, before some job or manifest."""
        left = [self.chance.randrange(1, 9)]

        def mortal(function, cost):
            def step(*arguments):
                left[0] -= cost
                if left[0] <= 0:
                    raise Crash
                return function(*arguments)

            return step

        with pytest.MonkeyPatch.context() as patch, suppress(Crash):
            patch.setattr(Tasks, "_collect", mortal(Tasks._collect, 1))
            patch.setattr(Writer, "_write", mortal(Writer._write, 1))
            patch.setattr(Writer, "collect_garbage", mortal(Writer.collect_garbage, 0))
            self.refresh()

    def roll_back(self):
        with Store(self.folder / "store").writing() as writer:
            try:
                self.held = self.history[writer.roll_back().origin]
            except CcdsError as error:
                assert "keeps no earlier snapshot" in str(error)

    def copy_project(self):
        copy = self.folder.with_name(f"{self.folder.name}+")
        self.folder = shutil.copytree(self.folder, copy, copy_function=shutil.copyfile)

    def check(self):
        model = Model.open(self.folder / "store")
        sentences = [each for text in self.held for each in random_sentences(text, 15)]
        assert counts_of(model) == slow.windows(sentences, model.basis, 5)
        assert {word: n for word, _, n in rows(model, "words") if n} == slow.frequencies(sentences)
        assert len(model.table("sources")) == len(self.held)
        assert indexed_sentences(model) == sorted(map(slow.indexed_sentence, sentences))
        origins = (sorted({row[:2] for row in rows(model, table)}) for table in ("text", "tokens"))
        assert next(origins) == next(origins)


@pytest.mark.parametrize("seed", SEEDS)
def test_after_every_step_the_counts_are_the_slow_counters(spark, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(count, "MAX_SEGMENTS", 2)
    machine = Machine(tmp_path / "project", seed)
    changes = ["add", "edit", "move", "copy", "remove"] * 3 + ["copy_project"]
    events = ["refresh", "refresh", "crash", "crash"]
    machine.chance.shuffle(changes), machine.chance.shuffle(events)
    events.insert(machine.chance.randint(events.index("refresh") + 1, 4), "roll_back")
    steps = [step for i, event in enumerate(events) for step in (*changes[i::5], event)]
    for number, step in enumerate([*steps, "refresh"]):
        print(number, step)
        getattr(machine, step)()
        machine.check()
