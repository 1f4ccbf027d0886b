"""Time the BNC XML reader beside NLTK's, by CPU time, and check that both read the same."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar
from unittest import mock

import nltk
from nltk.corpus.reader.bnc import BNCCorpusReader

from benchmarks import sample
from benchmarks.bench import Bench, markdown, require
from ccds_spark.corpus.batches import read
from ccds_spark.corpus.blocks import Notes
from ccds_spark.corpus.finding import find_sources
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import plan
from ccds_spark.syntax.sentences import Batch

T = TypeVar("T")

WORDS = 1_000_000
REPEATS = 3
TAG_OF = {fine: tag for tag, fine in sample.CLAWS5_OF.items()}


def table(bench: Bench) -> str:
    folder = bench.work / "readers"
    texts, words = sample.take(bench.corpus, WORDS)
    sample.write_bnc(folder, texts)
    nltk.data.path.append(str(folder))  # NLTK reads only from its own folders.

    times = {}
    ours = partial(_read_with_ccds, folder)
    with mock.patch("ccds_spark.syntax.english.arguments.find_arcs"):  # NLTK finds no arguments.
        times["ccds-spark"], _ = _least_cpu_time(ours)
    times["ccds-spark, also finding arguments"], batches = _least_cpu_time(ours)
    found = _comparable(_spell(batches))
    for name, lazy in ("NLTK, by default", True), ("NLTK, with `lazy=False`", False):
        times[name], theirs = _least_cpu_time(partial(_read_with_nltk, folder, lazy))
        spelt = ([f"{lemma}/{TAG_OF[fine]}" for lemma, fine in sentence] for sentence in theirs)
        require(found == _comparable(spelt), f"the sentences of ccds-spark and {name}")
    rows = ([name, f"{round(words / seconds, -3):,.0f}"] for name, seconds in times.items())
    return markdown(["BNC reader", "Words a second"], rows)


def _read_with_nltk(folder: Path, lazy: bool) -> list[list[tuple[str, str]]]:
    reader = BNCCorpusReader(str(folder), r".*\.xml", lazy=lazy)
    return [list(sentence) for sentence in reader.tagged_sents(stem=True, c5=True)]


def _read_with_ccds(folder: Path) -> list[Batch]:
    settings = IngestSettings()
    tasks = plan(find_sources(folder, settings), parallelism=1)
    return [batch for pieces in tasks for batch in read(pieces, settings, Notes())]


def _spell(batches: list[Batch]) -> Iterator[list[str]]:
    for batch in batches:
        words = batch.sentences.vocabulary.take(batch.sentences.tokens).to_pylist()
        yield from (words[start:end] for start, end in pairwise(batch.sentences.offsets))


def _comparable(sentences: Iterable[list[str]]) -> list[str]:
    """In one order, and with no auxiliaries: our reader finds them by a rule of its own."""
    return sorted(" ".join(words).replace("/AUX", "/VERB") for words in sentences)


def _least_cpu_time(work: Callable[[], T]) -> tuple[float, T]:
    """The garbage collector is off, as it slows NLTK most."""
    seconds = []
    for _ in range(REPEATS):
        gc.collect()
        gc.disable()
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
        gc.enable()
    return min(seconds), result
