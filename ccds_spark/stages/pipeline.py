"""The stages as one object: what the command and the spark-submit jobs call."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ccds_spark._util import files
from ccds_spark._util.batching import batched
from ccds_spark.answers.hits import Hits
from ccds_spark.config import Overrides, Settings
from ccds_spark.corpus.finding import Seen, Unopened, look_at
from ccds_spark.datasets.dataset import Dataset, read_datasets
from ccds_spark.errors import Busy, CcdsError, RemovalRefused
from ccds_spark.evaluation.predictions import metric_names
from ccds_spark.model import Model
from ccds_spark.scoring.selection import Choices, select
from ccds_spark.search.searcher import check_search
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages import search
from ccds_spark.stages.comparisons import open_variants
from ccds_spark.stages.corpus_changes import CorpusChanges
from ccds_spark.stages.job import Job
from ccds_spark.stages.repair import lacks_text, without_damage
from ccds_spark.stages.scan import find_changes
from ccds_spark.stages.score import score
from ccds_spark.stages.what_to_redo import (
    drop_outdated,
    due_stages,
    pick,
    rebased,
    remember_settings,
)
from ccds_spark.store.damage import describe, leave_note
from ccds_spark.store.folder import Store, Writer
from ccds_spark.store.snapshot import Snapshot, fingerprint
from ccds_spark.taxonomy import MIN_SCORE
from ccds_spark.versions import VERSIONS, stale, usable

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession

Paths: TypeAlias = files.Location | Sequence[files.Location]
Datasets: TypeAlias = Paths | Sequence[Dataset]
Step: TypeAlias = Callable[[Job, Snapshot], Snapshot]

DRIVER_BYTES = 4_000_000_000
"""If more new bytes than this are to be hashed, the executors share the first look at them."""


class Preview(NamedTuple):
    changes: CorpusChanges
    stages: list[str]  # those that would run
    stale: list[str]  # what another version of the code made
    settings: Settings
    damaged: list[str]  # the store's files that would be rebuilt


@dataclass(frozen=True)
class Pipeline:
    """Runs stages on a store. Whatever can be checked is checked before Spark starts.

    `settings` override the ones that the store remembers. With no `spark`, and no active session,
    a call that has work to do starts a session from `master` and `conf`, and stops it afterwards.
    `allow_removal` lets much of the corpus go, and `forget` names paths to take out of the store.
    `verify` trusts no file's size and time: it reads all of the corpus and of the store.

        stages = Pipeline("store", {"space.dimensions": 100})
        stages.run("texts")
    """

    store: files.Location
    settings: Overrides = field(default_factory=dict)
    spark: "SparkSession | None" = None
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    allow_removal: bool = False
    forget: Sequence[files.Location] = ()
    verify: bool = False

    def ingest(self, corpus: Paths) -> Model:
        """Bring the store's text up to date with `corpus`: a file, folder or glob, or several.

        Returns the new snapshot as a `Model`, which so far knows only words and tokens.

            Pipeline("store").ingest(["news", "books/*.txt"]).frequency("dog/NOUN")
        """
        with self._tasks() as tasks:
            return self._advance(tasks, [], corpus=_many(corpus), rescan=False)

    def count(self) -> Model:
        """Count the stored tokens whose counts are missing or stale. It reads no corpus file.

        Returns the new snapshot as a `Model`.

            Pipeline("store", {"count.window": 3}).count().pair_count("dog/NOUN", "bark/VERB")
        """
        with self._tasks() as tasks:
            return self._advance(tasks, ["count"], needs="ingest")

    def build(self) -> Model:
        """Make the vectors, density matrices and profiles that are missing or stale.

        It reads no corpus file. Returns the new snapshot as a `Model`, ready for questions.

            Pipeline("store").build().entails("dog", "animal")
        """
        with self._tasks() as tasks:
            return self._advance(tasks, ["build"], needs="count")

    def score(
        self,
        datasets: Datasets,
        out: files.Location,
        models: Choices = (),
        *,
        compare: Paths = (),
        vary: Mapping[str, Sequence[Any]] | None = None,
        reference: str | None = None,
    ) -> dict[str, Any]:
        """Score `datasets`, one file of pairs or several, and write a report to the folder `out`.

        `models` are the models to compare, by name or as your own objects; a tuple of a model and
        a measure chooses both. Each also gets a row for every other store in `compare`, and for
        every value of the `score.*` keys in `vary`. `reference` names the row, store or value to
        test against. Returns the metrics, as in `metrics.json`.

            Pipeline("store").score("pairs.csv", "results")["datasets"]["pairs"]
            Pipeline("store").score("pairs.csv", "results", vary={"score.smoothing": [0.01, 0.1]})
        """
        variants = open_variants([self.store, *_many(compare)], self.settings, vary or {})
        read = _prepare_scoring(datasets, out, models)
        if not read:
            raise CcdsError("there is no dataset to score")
        with self._tasks() as tasks:
            return score(tasks, variants, read, models, _claim(out), reference)

    def search(
        self,
        claims: files.Location,
        out: files.Location,
        top: int = 20,
        label: str | None = None,
        limit: int | None = None,
        encoding: str = "utf-8",
    ) -> list[Hits]:
        """Search for each claim in the file `claims`, and write the hits to the file `out`.

        `out` ends in .parquet, .csv or .jsonl. `top`, `label` and `limit` are as for
        `Model.search`. Returns each claim's hits.

            Pipeline("store").search("claims.txt", "hits.csv", top=5)
        """
        model = Model.open(self.store, self.settings)
        check_search(model.root, model.snapshot, top, label, limit)
        read = search.read_claims(claims, encoding)
        search.check_out(out, claims)
        with self._tasks() as tasks:
            found = search.search(tasks, model, read, top=top, label=label, limit=limit)
        search.write_hits(model, found, out)
        return found

    def run(
        self,
        corpus: Paths,
        datasets: Datasets = (),
        out: files.Location | None = None,
        models: Choices = (),
        rebase: bool = False,
    ) -> dict[str, Any] | None:
        """Add the `corpus` paths, rescan the store's others, and run every stage that is due.

        `datasets`, `out` and `models` are as for `score`, and `out` defaults to `default_out`.
        `rebase` makes a new frame. Returns the metrics, or None if there are no datasets.

            Pipeline("store").run("texts", "pairs.csv", out="results")
        """
        out = self.default_out if out is None else out
        read = _prepare_scoring(datasets, out, models)
        paths = _many(corpus)
        if read:
            _check_apart(out, self.store, [*paths, *Store(self.store).latest().corpus])
        with self._tasks() as tasks:
            needs = None if paths else "ingest"
            model = self._advance(tasks, ["count", "build"], needs, paths, True, rebase)
            return score(tasks, {"": model}, read, models, _claim(out)) if read else None

    def refresh(
        self,
        datasets: Datasets = (),
        out: files.Location | None = None,
        models: Choices = (),
        rebase: bool = False,
    ) -> dict[str, Any] | None:
        """Follow the changes in the store's corpus. The arguments and result are those of `run`.

        With nothing to do and no datasets, Spark is not started.

            Pipeline("store").refresh("pairs.csv", out="results")
        """
        return self.run((), datasets, out, models, rebase)

    def taxonomy(
        self,
        out: files.Location | None = None,
        root: str | None = None,
        min_score: float = MIN_SCORE,
    ) -> "pa.Table":
        """Find the is-a graph of the store's nouns and compounds. It has no cycles.

        `out` is a .parquet or .csv file to write, `root` a noun whose branch is all that is wanted,
        and `min_score` the least score of an edge. Returns the edges from the best down, with the
        columns word, hypernym, score, implied and evidence.

            Pipeline("store").taxonomy(root="animal").to_pandas()
        """
        from ccds_spark.stages.taxonomy import taxonomy

        model = Model.open(self.store, self.settings)
        with self._tasks() as tasks:
            return taxonomy(tasks, model, out, root, min_score)

    def preview(self, rebase: bool = False) -> Preview:
        """Find what `refresh` would do, with or without `rebase`, and change nothing.

        Returns the corpus's changes, the stages that would run, what is stale, the settings,
        and the damaged files.

            Pipeline("store").preview().changes.by_kind["added"]
        """
        store = Store(self.store)
        published = store.latest()
        snapshot, settings = self._configure(published, reading=True)
        snapshot.require("ingest", store.root)
        damage = store.damage(snapshot, self.verify)
        snapshot = without_damage(snapshot, damage)
        found = self._changes([], snapshot, rescan=True)
        due = due_stages(rebased(snapshot) if rebase else snapshot)
        stages = ["ingest", "count", "build"] if found.any or lacks_text(snapshot) else due
        if not found.any and found.by_kind["moved"]:
            stages = list(dict.fromkeys(["ingest", *stages]))
        return Preview(found, stages, stale(usable(published)), settings, sorted(damage))

    @property
    def default_out(self) -> str:
        """Where `run` and `refresh` write if they are given no `out`: `results`, in the store."""
        return f"{files.absolute(self.store)}/results"

    def _tasks(self) -> Tasks:
        return Tasks(self.spark, self.master, self.conf)

    def _changes(
        self,
        paths: list[files.Location],
        snapshot: Snapshot,
        rescan: bool,
        tasks: Tasks | None = None,
    ) -> CorpusChanges:
        def look(unopened: Sequence[Unopened]) -> list[Seen]:
            size = sum(entry.stamp.size for entry, _ in unopened)
            if tasks is None or size <= DRIVER_BYTES:
                return look_at(unopened)
            share = size // (4 * tasks.parallelism)
            work = list(batched(unopened, share, lambda each: each[0].stamp.size))
            return [each for seen in tasks.map("ingest: hashing", look_at, work) for each in seen]

        root = Store(self.store).root
        return find_changes(
            root, snapshot, self.settings, paths, rescan, self.forget, self.verify, look
        )

    def _undamaged(self, store: Store, snapshot: Snapshot, rescan: bool) -> Snapshot:
        """A snapshot less its damaged parts, which the stages then make again."""
        if not (damage := store.damage(snapshot, self.verify)):
            return snapshot
        if self.verify:  # If this run fails, the next need not read everything again.
            leave_note(store.root, damage)
        snapshot = without_damage(snapshot, damage)
        if lacks_text(snapshot) and not rescan:
            raise CcdsError(
                f"{describe(store.root, damage)}; `ccds-spark refresh` rebuilds it from the corpus"
            )
        log.warning("%s; what is damaged will be made again", describe(store.root, damage))
        return snapshot

    def _configure(self, snapshot: Snapshot, reading: bool) -> tuple[Snapshot, Settings]:
        """The settings of this call, and what is still good of a snapshot under them."""
        Settings().override(self.settings)  # Even a key that this call ignores must be valid.
        snapshot = usable(snapshot)
        given = {k: v for k, v in self.settings.items() if reading or not k.startswith("ingest.")}
        settings = Settings().override(snapshot.settings | given)
        snapshot = replace(snapshot, settings=pick(settings, *snapshot.settings, *given))
        return drop_outdated(snapshot, settings), settings

    def _advance(
        self,
        tasks: Tasks,
        stages: list[str],
        needs: str | None = None,
        corpus: list[files.Location] | None = None,
        rescan: bool = False,
        rebase: bool = False,
    ) -> Model:
        """Run some stages, after `ingest` if there is a corpus to look at."""
        store = Store(self.store)
        published = store.latest()
        snapshot, settings = self._configure(published, reading=corpus is not None)
        had_frame = snapshot.frame is not None
        snapshot = self._undamaged(store, snapshot, rescan)
        if needs:
            snapshot.require(needs, store.root)
        # A new store's folder is not made until the corpus has been found.
        found = None if corpus is None else self._changes(corpus, snapshot, rescan, tasks)
        if found and not self.allow_removal:
            found.check_removal(settings.refresh.max_removal)
            # If the list of a segment's files is lost, no file's loss can be seen.
            if found.empty and not all(s.text.tables["sources"] for s in snapshot.segments):
                raise RemovalRefused(
                    f"{min(found.empty)} is missing or empty, and the store's text is damaged; "
                    "restore it or, to go on without it, pass --allow-removal"
                )

        with ExitStack() as stack:
            writer = stack.enter_context(store.writing(settings.refresh.lease_seconds))
            if store.latest().number != published.number:
                raise Busy(f"another job has just written to {store.root}; run this one again")
            # On a failure, stop the tasks first, or they would write during garbage collection.
            stack.push(lambda failed, *_: tasks.close() if failed else None)
            if published.frame and not snapshot.frame:
                cause = "the damage needs" if had_frame else "the new settings or code need"
                log.warning("%s a new frame, so scores will shift", cause)
            outcome = found and found.outcome
            request = fingerprint([settings.flatten(), VERSIONS, outcome, rebase, stages])
            if checkpoint := writer.checkpoint(request):  # It has this corpus, so ingest is done.
                log.info("resuming from the stages that an earlier run finished")
                snapshot, found = checkpoint, None
            elif rebase:
                snapshot = rebased(snapshot)
            job = Job(store.root, settings, tasks)
            steps = _steps(job, snapshot, found, stages)
            snapshot = _run(job, steps, snapshot, published, writer, request)
        return Model(store.root, snapshot, settings)


def _steps(
    job: Job, snapshot: Snapshot, found: CorpusChanges | None, stages: list[str]
) -> list[Step]:
    """The steps of some stages, after `ingest` if a corpus was scanned.

    Work that cannot fit in memory or on disk is refused now.
    """
    # These load Numba and SciPy, which a small `score` would spend a fifth of its time on.
    from ccds_spark.stages.build import build
    from ccds_spark.stages.count import count
    from ccds_spark.stages.ingest import ingest
    from ccds_spark.stages.resources import check_before_reading, check_resources

    of_stage: dict[str, Step] = {"count": count, "build": build}
    check = partial(check_resources, stages=stages)
    if found is None or not found.any:
        check(job, snapshot)
    elif stages:
        check_before_reading(job, snapshot, found)
    steps = [of_stage[stage] for stage in stages]
    if found is None:
        return steps
    # Check again after ingest: only then is it known what the text holds, and if a frame is due.
    read: Step = partial(ingest, found=found)
    return [read, check, *steps] if steps else [read]


def _run(
    job: Job,
    steps: list[Step],
    snapshot: Snapshot,
    published: Snapshot,
    writer: Writer,
    request: str,
) -> Snapshot:
    """Run each step. Publish what it made, or else save that as a checkpoint for a rerun.

    The last step always publishes. An earlier one does so only if the store is not built,
    because a built store must go on answering until its successor can.
    """
    for step in steps:
        before = snapshot
        snapshot = remember_settings(step(job, snapshot), job.settings)
        if step is steps[-1] or not published.built:
            if snapshot != published:
                snapshot = published = writer.publish(snapshot)
        elif snapshot != before:
            writer.save_checkpoint(request, snapshot)
    return snapshot


def _many(paths: Any) -> list[Any]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _prepare_scoring(datasets: Any, out: files.Location, models: Choices) -> list[Dataset]:
    select(models)
    given = _many(datasets)
    read = given if all(isinstance(each, Dataset) for each in given) else read_datasets(given)
    for dataset in read:
        metric_names(dataset)  # It refuses a metric that the dataset cannot have.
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
    shared = names and files.OURS not in names and not files.within([out], [store])
    if shared and files.within([out], corpus):
        raise CcdsError(f"{os.fspath(out)} is part of the corpus; give --out a folder of its own")
