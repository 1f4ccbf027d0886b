"""Refuse, before it starts, work that the disk or the memory could not hold."""

import shutil
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from ccds_spark._util import files
from ccds_spark.corpus.sizing import most_tokens, sampled_tokens
from ccds_spark.counting.settings import CountSettings
from ccds_spark.errors import CcdsError
from ccds_spark.spark.session import cores, is_local, memory, shuffle_folders
from ccds_spark.stages import estimates
from ccds_spark.stages.corpus_changes import CorpusChanges
from ccds_spark.stages.estimates import Estimate, Extent
from ccds_spark.stages.job import Job, rows
from ccds_spark.stages.what_to_redo import due_stages, tables_to_count
from ccds_spark.store.counts import Counts
from ccds_spark.store.snapshot import Snapshot

MAX_FIT_CELLS = 1_000_000_000
"""The weights that the reduction is fitted to are held on the driver: 4 GB at this limit."""

DOUBT = 1.5
"""Text that has not been read may need this many times less than typical English does."""


def check_resources(job: Job, snapshot: Snapshot, stages: Collection[str]) -> Snapshot:
    """Check what `count` and `build`, if among the stages, have still to do to a store's text."""
    due = set(stages).intersection(due_stages(snapshot))
    if due and (problem := _problem(job, snapshot, _extent(job, snapshot), due)):
        raise CcdsError(problem)
    return snapshot


def check_before_reading(job: Job, snapshot: Snapshot, found: CorpusChanges) -> None:
    """Check a whole run on files that have not been read yet."""

    def problem(tokens: int) -> str | None:
        extent = Extent.typical(tokens, job.settings.count)
        return _problem(job, replace(snapshot, learnt={}), extent, {"count", "build"}, DOUBT)

    if not set(job.settings.count.content_tags) >= set(CountSettings.content_tags):
        return  # What is typical is known only for all the content words together.
    # Most runs fit whatever their files hold, and need no sample.
    to_read = list(found.to_read.values())
    if problem(most_tokens(source for source, _ in to_read)):
        tokens = sampled_tokens(to_read)
        if refusal := problem(tokens):
            raise CcdsError(
                f"{refusal}. That is for typical English of about {tokens / 1e6:,.1f}M tokens; "
                "after `ccds-spark ingest` the estimate is for your own text"
            )


def _extent(job: Job, snapshot: Snapshot) -> Extent:
    vocabulary = job.vocabulary(snapshot)
    texts = [
        segment.text.tables
        for segment in snapshot.segments
        if {"pairs", "triples"}.intersection(tables_to_count(snapshot, segment, job.settings))
    ]
    new = job.frequencies((f for text in texts for f in text["frequencies"]), len(vocabulary))
    basis = Counts(job.root, snapshot).basis if snapshot.basis else vocabulary.choose_basis()
    return Extent(
        targets=vocabulary.frequencies[vocabulary.targets],
        counted=new[vocabulary.counted],
        basis=new[basis],
        tokens=int(new[~vocabulary.punctuation].sum()),
        sentences=rows(file for text in texts for file in text["tokens"]),
    )


def _problem(
    job: Job, snapshot: Snapshot, extent: Extent, stages: set[str], doubt: float = 1.0
) -> str | None:
    settings = job.settings
    found: list[Estimate] = []
    if "count" in stages:
        found += estimates.to_count(extent, settings.count)
    if "build" in stages and "contexts" not in snapshot.learnt:
        found += estimates.to_build(extent, settings.space)
    if "build" in stages and "densities" not in snapshot.learnt:
        found.append(estimates.to_store(extent, settings.space, settings.density))
    if "build" in stages and not snapshot.frame:
        words, contexts = min(len(extent.targets), settings.space.fit_words), len(extent.basis)
        fit = estimates.to_fit(words, contexts, settings.space)
        if words * contexts > doubt * MAX_FIT_CELLS:
            return (
                f"{fit.what} needs about {_amount(fit.size)}, and words times contexts may be at "
                f"most {MAX_FIT_CELLS:,}; {fit.advice}"
            )
        found.append(fit)
    for together, available, place in _places(job, found):
        if (total := sum(each.size for each in together)) > doubt * available:
            most = max(together, key=lambda each: each.size)
            others = f" of {_amount(total)} in all" if len(together) > 1 else ""
            return (
                f"{most.what} would need about {_amount(most.size)}{others}, "
                f"and {place} is {_amount(available)}; {most.advice}"
            )
    return None


def _places(job: Job, found: list[Estimate]) -> Iterator[tuple[list[Estimate], int, str]]:
    """The estimates that share a memory or a disk of this machine, with its size and its name."""

    def at(*places: str) -> list[Estimate]:
        return [each for each in found if each.where in places]

    yield at("driver"), memory(), "this machine's memory"
    store = _existing(job.root) if files.is_local(job.root) else None
    if store:
        yield at("store"), shutil.disk_usage(store).free, f"the free space for {job.root}"
    # A cluster's executors have memory and disks that we cannot see.
    if found and is_local((context := job.tasks.spark.sparkContext).master or ""):
        tasks = min(job.tasks.parallelism, cores())
        for each in at("task"):
            on_all_cores = each._replace(
                size=tasks * each.size, what=f"{each.what}, on {tasks} cores,"
            )
            yield [on_all_cores], memory(), "this machine's memory"
        folders = shuffle_folders(context)
        disks = {folder.stat().st_dev: folder for folder in map(_existing, folders)}
        shared = store is not None and disks.keys() == {store.stat().st_dev}
        free = sum(shutil.disk_usage(folder).free for folder in disks.values())
        together = at("shuffle", "store") if shared else at("shuffle")
        yield together, free, f"the free space for {', '.join(folders)}"


def _existing(path: str) -> Path:
    place = Path(path).absolute()
    return next(folder for folder in (place, *place.parents) if folder.exists())


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"
