"""The stages as one object: what the command and the spark-submit jobs call."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from ccds_spark import files
from ccds_spark.composition.scorers import select
from ccds_spark.config import Overrides, Settings
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation.datasets import Dataset, read_datasets
from ccds_spark.model import Model
from ccds_spark.stages.build import build
from ccds_spark.stages.count import count
from ccds_spark.stages.ingest import ingest
from ccds_spark.stages.job import Job, reconcile
from ccds_spark.stages.score import score
from ccds_spark.stages.survey import survey
from ccds_spark.stages.tasks import Tasks
from ccds_spark.store.folder import Store
from ccds_spark.store.snapshot import Snapshot

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Paths: TypeAlias = files.Location | Sequence[files.Location]
Stage: TypeAlias = Callable[[Job, Snapshot], Snapshot]


@dataclass(frozen=True)
class Pipeline:
    """Runs stages on a store. Whatever can be checked is checked before Spark starts.

    `settings` override the ones that the store remembers. With no `spark`, and no active session,
    each call starts a session from `master` and `conf` and stops it afterwards.
    """

    store: files.Location
    settings: Overrides = field(default_factory=dict)
    spark: "SparkSession | None" = None
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)

    def ingest(self, corpus: Paths) -> Model:
        with self._tasks() as tasks:
            return self._advance(tasks, [], corpus=_many(corpus))

    def count(self) -> Model:
        with self._tasks() as tasks:
            return self._advance(tasks, [count], needs="ingest")

    def build(self) -> Model:
        with self._tasks() as tasks:
            return self._advance(tasks, [build], needs="count")

    def score(
        self, datasets: Paths | Sequence[Dataset], out: files.Location, models: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Score datasets into the folder `out`, and return the metrics."""
        model = Model.open(self.store, self.settings)
        model.snapshot.require("build", model.root)
        read = _prepare_scoring(datasets, out, models)
        if not read:
            raise CcdsError("there is no dataset to score")
        with self._tasks() as tasks:
            return score(tasks, model, read, models, files.absolute(out))

    def run(
        self,
        corpus: Paths,
        datasets: Paths | Sequence[Dataset] = (),
        out: files.Location | None = None,
        models: Sequence[str] = (),
    ) -> dict[str, Any] | None:
        """Every stage that is not up to date, in one Spark session. Returns the metrics, if any."""
        out = self.default_out if out is None else out
        read = _prepare_scoring(datasets, out, models)
        with self._tasks() as tasks:
            model = self._advance(tasks, [count, build], corpus=_many(corpus), out=out)
            return score(tasks, model, read, models, files.absolute(out)) if read else None

    @property
    def default_out(self) -> str:
        return f"{files.absolute(self.store)}/results"

    def _tasks(self) -> Tasks:
        return Tasks(self.spark, self.master, self.conf)

    def _advance(
        self,
        tasks: Tasks,
        stages: list[Stage],
        needs: str | None = None,
        corpus: Sequence[files.Location] | None = None,
        out: files.Location | None = None,
    ) -> Model:
        store = Store(self.store)
        overrides = {
            key: value
            for key, value in self.settings.items()
            if corpus is not None or not key.startswith("ingest.")
        }
        Settings().override(self.settings)
        published = store.latest()
        settings = Settings().override({**published.settings, **overrides})
        snapshot = reconcile(published, settings)
        if needs:
            snapshot.require(needs, store.root)
        if corpus is not None:
            found = survey(store.root, snapshot, corpus, overrides, out)
            stages = [lambda job, snapshot: ingest(job, snapshot, found), *stages]

        job = Job(store.root, settings, tasks)
        with _writing(store, published, tasks):
            for stage in stages:
                snapshot = stage(job, snapshot)
                # A store that answers questions goes on doing so until its successor can.
                ready = stage is stages[-1] or not published.meanings
                if ready and snapshot != published:
                    snapshot = published = store.publish(snapshot)
        return Model(store.root, snapshot, settings)


@contextmanager
def _writing(store: Store, expected: Snapshot, tasks: Tasks) -> Iterator[None]:
    with store.writing():
        if store.latest().number != expected.number:
            raise CcdsError(f"another job has just written to {store.root}; run this one again")
        try:
            yield
        except BaseException:
            tasks.close()  # Stop the tasks that are still writing before their files are swept.
            raise


def _many(paths: Any) -> list[Any]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _prepare_scoring(datasets: Any, out: files.Location, models: Sequence[str]) -> list[Dataset]:
    select(models)
    given = _many(datasets)
    read = given if all(isinstance(each, Dataset) for each in given) else read_datasets(given)
    if read:
        files.check_folder(out)
    return read
