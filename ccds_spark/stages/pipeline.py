"""The stages as one object: what the command and the spark-submit jobs call."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from ccds_spark._util import files
from ccds_spark.config import Overrides, Settings
from ccds_spark.datasets.dataset import Dataset, read_datasets
from ccds_spark.errors import Busy, CcdsError
from ccds_spark.model import Model
from ccds_spark.scoring.selection import Choices, select
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages.build import build, make_frame
from ccds_spark.stages.count import count
from ccds_spark.stages.ingest import ingest
from ccds_spark.stages.job import Job, rebased, reconcile
from ccds_spark.stages.room import check_room, check_room_for
from ccds_spark.stages.score import score
from ccds_spark.stages.survey import Survey, survey
from ccds_spark.store.folder import Store, Writer
from ccds_spark.store.snapshot import Snapshot, fingerprint

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Paths: TypeAlias = files.Location | Sequence[files.Location]
Datasets: TypeAlias = Paths | Sequence[Dataset]
Stage: TypeAlias = Callable[[Job, Snapshot], Snapshot]


@dataclass(frozen=True)
class Pipeline:
    """Runs stages on a store. Whatever can be checked is checked before Spark starts.

    `settings` override the ones that the store remembers. With no `spark`, and no active session,
    a call that has work to do starts a session from `master` and `conf`, and stops it afterwards.
    """

    store: files.Location
    settings: Overrides = field(default_factory=dict)
    spark: "SparkSession | None" = None
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    allow_removal: bool = False
    forget: Sequence[files.Location] = ()  # corpus paths to take out of the store

    def ingest(self, corpus: Paths) -> Model:
        """Bring the store's text up to date with some paths."""
        with self._tasks() as tasks:
            return self._advance(tasks, [], look=partial(self._survey, _many(corpus), rescan=False))

    def count(self) -> Model:
        with self._tasks() as tasks:
            return self._advance(tasks, [count], needs="ingest")

    def build(self) -> Model:
        with self._tasks() as tasks:
            return self._advance(tasks, [make_frame, build], needs="count")

    def score(
        self, datasets: Datasets, out: files.Location, models: Choices = ()
    ) -> dict[str, Any]:
        """Score datasets into the folder `out`, and return the metrics."""
        model = Model.open(self.store, self.settings)
        model.snapshot.require("build", model.root)
        read = _prepare_scoring(datasets, out, models)
        if not read:
            raise CcdsError("there is no dataset to score")
        with self._tasks() as tasks:
            return score(tasks, model, read, models, _claim(out))

    def run(
        self,
        corpus: Paths,
        datasets: Datasets = (),
        out: files.Location | None = None,
        models: Choices = (),
        rebase: bool = False,
    ) -> dict[str, Any] | None:
        """Add some paths, rescan the store's others, and run every stage that is out of date.

        Returns the metrics, if there are datasets.
        """
        out = self.default_out if out is None else out
        read = _prepare_scoring(datasets, out, models)
        paths = _many(corpus)
        if read:
            _check_apart(out, self.store, [*paths, *Store(self.store).latest().corpus])
        look = partial(self._survey, paths, rescan=True)
        with self._tasks() as tasks:
            stages: list[Stage] = [count, make_frame, build]
            model = self._advance(tasks, stages, None if paths else "ingest", look, rebase)
            return score(tasks, model, read, models, _claim(out)) if read else None

    def refresh(
        self,
        datasets: Datasets = (),
        out: files.Location | None = None,
        models: Choices = (),
        rebase: bool = False,
    ) -> dict[str, Any] | None:
        """`run`, on the paths that the store remembers."""
        return self.run((), datasets, out, models, rebase)

    def preview(self) -> tuple[Survey, Snapshot]:
        """What a refresh would find, and the snapshot that it would start from."""
        store = Store(self.store)
        snapshot, _ = self._configure(store.latest(), reading=True)
        snapshot.require("ingest", store.root)
        return self._survey([], snapshot, rescan=True), snapshot

    @property
    def default_out(self) -> str:
        return f"{files.absolute(self.store)}/results"

    def _tasks(self) -> Tasks:
        return Tasks(self.spark, self.master, self.conf)

    def _survey(self, paths: list[files.Location], snapshot: Snapshot, rescan: bool) -> Survey:
        return survey(
            files.absolute(self.store), snapshot, self.settings, paths, rescan, self.forget
        )

    def _configure(self, snapshot: Snapshot, reading: bool) -> tuple[Snapshot, Settings]:
        Settings().override(self.settings)
        given = {k: v for k, v in self.settings.items() if reading or not k.startswith("ingest.")}
        settings = Settings().override({**snapshot.settings, **given})
        return reconcile(snapshot, settings), settings

    def _advance(
        self,
        tasks: Tasks,
        stages: list[Stage],
        needs: str | None = None,
        look: Callable[[Snapshot], Survey] | None = None,
        rebase: bool = False,
    ) -> Model:
        """Run some stages, after `ingest` if there is a corpus to look at."""
        store = Store(self.store)
        published = store.latest()
        snapshot, settings = self._configure(published, reading=look is not None)
        if needs:
            snapshot.require(needs, store.root)
        # A new store's folder is not made until the corpus has been found.
        found = look(snapshot) if look else None
        if found and not self.allow_removal:
            found.check_removal(settings.refresh.max_removal)

        with ExitStack() as stack:
            writer = stack.enter_context(store.writing(settings.refresh.lease_seconds))
            if store.latest().number != published.number:
                raise Busy(f"another job has just written to {store.root}; run this one again")
            # On a failure, stop the tasks that are still writing before their files are swept.
            stack.push(lambda failed, *_: tasks.close() if failed else None)
            if published.frame and not snapshot.frame:
                log.warning("the new settings need a new frame, so scores will shift")
            request = fingerprint([snapshot.settings, found and found.outcome, rebase, len(stages)])
            if draft := writer.draft(request):  # It has this very corpus, so ingest is done.
                log.info("resuming from the stages that an earlier run finished")
                snapshot, found = draft, None
            elif rebase:
                snapshot = rebased(snapshot)
            job = Job(store.root, settings, tasks)
            stages = _planned(job, snapshot, found, stages)
            snapshot = _run(job, stages, snapshot, published, writer, request)
        return Model(store.root, snapshot, settings)


def _planned(
    job: Job, snapshot: Snapshot, found: Survey | None, stages: list[Stage]
) -> list[Stage]:
    """The stages to run, with `ingest` before them. Work that cannot fit is refused now."""
    check = partial(check_room, stages={stage.__name__ for stage in stages} & {"count", "build"})
    if not (found and (found.arrivals or found.gone)):
        check(job, snapshot)
    elif stages:
        check_room_for(job, snapshot, found)
    if not found:
        return stages
    # Only after ingest is it known what the text holds, and whether a new frame is due.
    read: Stage = partial(ingest, found=found)
    return [read, check, *stages] if stages else [read]


def _run(
    job: Job,
    stages: list[Stage],
    snapshot: Snapshot,
    published: Snapshot,
    writer: Writer,
    request: str,
) -> Snapshot:
    """Run each stage, and keep what it made: as a snapshot, or as a draft for a rerun."""
    for stage in stages:
        before, snapshot = snapshot, stage(job, snapshot)
        # A store that answers questions goes on doing so until its successor can.
        if stage is stages[-1] or not (published.meanings or stage is make_frame):
            if snapshot != published:
                snapshot = published = writer.publish(snapshot)
        elif snapshot != before:
            writer.save_draft(request, snapshot)
    return snapshot


def _many(paths: Any) -> list[Any]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _prepare_scoring(datasets: Any, out: files.Location, models: Choices) -> list[Dataset]:
    select(models)
    given = _many(datasets)
    read = given if all(isinstance(each, Dataset) for each in given) else read_datasets(given)
    if read:
        files.check_folder(out)
    return read


def _claim(out: files.Location) -> str:
    """The output folder, marked as ours if it holds nothing else."""
    folder = files.absolute(out)
    if not files.listing(folder):
        files.write_text(f"{folder}/{files.OURS}", "")
    return folder


def _check_apart(out: files.Location, store: files.Location, corpus: list[files.Location]) -> None:
    """Refuse to write results among the corpus's files, where the next run would read them."""
    names = {entry.base_name for entry in files.listing(files.absolute(out)).values()}
    shared = names and files.OURS not in names and not files.inside(out, store)
    if shared and any(files.inside(out, place) for place in corpus):
        raise CcdsError(f"{os.fspath(out)} is part of the corpus; give --out a folder of its own")
