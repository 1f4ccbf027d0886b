"""What every part of the benchmark works with."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias, TypeVar

from ccds_spark import Model
from ccds_spark.corpus.finding import find_sources
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source

T = TypeVar("T")
Row: TypeAlias = Sequence[str]


class Disagreement(Exception):
    """Two outputs that should be the same are not, so their times mean nothing."""


@dataclass
class Bench:
    corpus: list[str]
    datasets: list[str]
    work: Path  # an empty folder, which is deleted afterwards
    store: Path  # the corpus's store, with the default settings; it is built if need be

    @cached_property
    def model(self) -> Model:
        command("run", "--store", self.store, "--corpus", *self.corpus)
        return Model.open(self.store)


def sources(corpus: Sequence[str]) -> list[Source]:
    return [source for place in corpus for source in find_sources(place, IngestSettings())]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def command(*arguments: str | Path) -> float:
    """The seconds that `ccds-spark` takes, from a cold start."""
    return program(sys.executable, "-m", "ccds_spark", *arguments)


def program(*arguments: str | Path) -> float:
    seconds, done = timed(lambda: subprocess.run(arguments, capture_output=True, text=True))
    if done.returncode:
        sys.exit(f"{' '.join(map(str, arguments))} failed:\n{done.stderr}")
    return seconds


def require(agree: bool, what: str) -> None:
    if not agree:
        raise Disagreement(what)


def compared(work: str, peer: str, ours: float, theirs: float, check: str, unit: str = "s") -> Row:
    figures = (f"{value:.{0 if unit == 'MB' else 1}f} {unit}" for value in (ours, theirs))
    return work, peer, *figures, f"{theirs / ours:.{2 if theirs < 10 * ours else 1}f}", check


def markdown(header: Row, rows: Iterable[Row], text_columns: int = 1) -> str:
    """A table of text, and then of figures."""
    first, *rest = (f"| {' | '.join(row)} |" for row in [header, *rows])
    rule = "|" + "---|" * text_columns + "--:|" * (len(header) - text_columns)
    return "\n".join([first, rule, *rest])
