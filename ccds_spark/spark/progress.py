"""Tell the user what is going on: a line for each stage, and a bar for each job on a terminal."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger("ccds_spark")


@contextmanager
def progress(spark: "SparkSession", title: str, tasks: int) -> Iterator[None]:
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        log.info("%s (%d tasks)", title, tasks)
        yield
        return
    from tqdm import tqdm

    tracker = spark.sparkContext.statusTracker()
    over = threading.Event()

    def watch() -> None:
        stages: set[int] = set()
        layout = "{desc}  {percentage:3.0f}%|{bar:30}| {elapsed}"
        with tqdm(desc=title, total=tasks, leave=False, bar_format=layout) as bar:
            while not over.wait(0.5):
                stages.update(tracker.getActiveStageIds())
                found = filter(None, map(tracker.getStageInfo, stages))
                bar.n = min(tasks, sum(stage.numCompletedTasks for stage in found))
                bar.refresh()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
