"""Tell the user what is going on: a line for each stage, and each job's progress."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

log = logging.getLogger("ccds_spark")

LINE_SECONDS = 15
"""A log has no bar, so a long job writes a line this often."""


@contextmanager
def progress(title: str, tasks: int, done: Callable[[], int], unit: str = "task") -> Iterator[None]:
    """Show how many of some tasks are `done`, which another thread asks from time to time."""
    over = threading.Event()

    def watch(show: Callable[[], None]) -> None:
        with suppress(Exception):  # If Spark fails, it is for the job to say why.
            show()

    def write_lines() -> None:
        started = last = time.monotonic()
        while not over.wait(1):  # Spark names only the stages that are running, so ask it often.
            count, now = done(), time.monotonic()
            if now - last >= LINE_SECONDS:
                log.info("%s: %d of %d %ss after %.0f s", title, count, tasks, unit, now - started)
                last = now

    def draw_bar() -> None:
        from tqdm import tqdm

        layout = "{desc}  {percentage:3.0f}%|{bar:30}| {elapsed}"
        with tqdm(desc=title, total=tasks, leave=False, bar_format=layout) as bar:
            while not over.wait(0.5):
                bar.n = min(tasks, done())
                bar.refresh()

    on_terminal = log.isEnabledFor(logging.INFO) and sys.stderr.isatty()
    if not on_terminal:
        log.info("%s (%d %s%s)", title, tasks, unit, "s" * (tasks != 1))
    show = draw_bar if on_terminal else write_lines
    watcher = threading.Thread(target=watch, args=[show], daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
