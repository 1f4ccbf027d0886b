"""Kill the real driver, kill an executor and fill the disk, each during a refresh.

    python -m scripts.check_faults [--kills 10] [--small-disk DIR]

Each time the last snapshot must still answer, and a rerun must give the uninterrupted result.
DIR is an empty folder on a small file system of its own, which is filled:
`mount -t tmpfs -o size=40m tmpfs DIR`. Run this from a checkout, after scripts/test.
"""

import argparse
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from ccds_spark import Model
from ccds_spark.store.tables import COUNT_TABLES
from tests import servers
from tests.texts import prose

JOBS = Path(__file__).parents[1] / "jobs"


def command(name: str, store: Path, *options: str) -> list[str]:
    return [sys.executable, "-m", "ccds_spark", name, "--store", str(store), *options]


def same(store: Path, other: Path) -> bool:
    a, b = Model.open(store), Model.open(other)
    return (
        a.targets == b.targets
        and all(a.table(table) == b.table(table) for table in COUNT_TABLES)
        and all(np.allclose(a.density(word), b.density(word), atol=1e-6) for word in a.targets)
        and a.entails("dog", "animal").score == b.entails("dog", "animal").score
    )


class Trial:
    """A store before and after an uninterrupted refresh that adds one file and removes another."""

    def __init__(self, work: Path) -> None:
        self.work, self.before, self.after = work, work / "before", work / "after"
        corpus = work / "corpus"
        corpus.mkdir()
        for seed in range(7):
            (corpus / f"{seed}.txt").write_text(prose(30_000, seed))
        subprocess.run(
            command("run", self.before, "--corpus", str(corpus)), check=True, capture_output=True
        )
        (corpus / "0.txt").unlink()
        (corpus / "new.txt").write_text(prose(50_000, 7))
        started = time.monotonic()
        subprocess.run(command("refresh", self.copy(self.after)), check=True, capture_output=True)
        self.seconds = time.monotonic() - started
        assert not same(self.before, self.after)

    def copy(self, store: Path) -> Path:
        shutil.rmtree(store, ignore_errors=True)
        return shutil.copytree(self.before, store)

    def recover(self, store: Path, fault: str) -> None:
        state = "old" if same(store, self.before) else "new" if same(store, self.after) else None
        assert state, f"{fault}: the store is neither the old one nor the new"
        rerun = subprocess.run(command("refresh", store), capture_output=True, text=True)
        assert rerun.returncode == 0 and same(store, self.after), f"{fault}: {rerun.stderr}"
        how = "resumed" if "resuming" in rerun.stderr else "ran"
        print(f"{fault}: the {state} snapshot answered; the rerun {how} and agrees", flush=True)

    def kill_driver(self, share: float) -> None:
        store = self.copy(self.work / "store")
        with servers.running(command("refresh", store), self.work / "driver.log") as driver:
            time.sleep(share * self.seconds)
            driver.kill()  # Its JVM and workers are left to notice.
        self.recover(store, f"driver killed at {share:.0%}")

    def kill_executor(self) -> None:
        store, log = self.copy(self.work / "store"), self.work / "submit.log"
        python = servers.bare_python(self.work)
        with servers.standalone(self.work) as (url, workers):
            submit, env = servers.submit(url, python, JOBS / "refresh.py", "--store", store)
            with servers.running(submit, log, env) as driver:
                servers.wait_until(lambda: "count: windows" in log.read_text(), "the count stage")
                [executor] = (child for child in workers[0].children() if child.name() == "java")
                executor.kill()
                assert driver.wait() == 0, log.read_text()[-3000:]
        assert "Lost executor" in log.read_text()
        self.recover(store, "executor killed")

    def fill_disk(self, disk: Path, free: int) -> None:
        store = self.copy(disk / "store")
        filler, log = disk / "filler", self.work / "driver.log"
        with servers.running(command("refresh", store), log) as driver:
            # A disk that is full from the start would be refused.
            servers.wait_until(lambda: "count: windows" in log.read_text(), "the count stage")
            driver.send_signal(signal.SIGSTOP)
            time.sleep(self.seconds)  # Its tasks finish meanwhile.
            filler.write_bytes(bytes(shutil.disk_usage(disk).free - free))
            driver.send_signal(signal.SIGCONT)
            assert driver.wait() == 1 and "No space left" in log.read_text(), log.read_text()
        filler.unlink()
        self.recover(store, f"disk full after {free:,} bytes")
        shutil.rmtree(store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--small-disk", type=Path)
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 1 << 30:
        parser.error("--small-disk must be on a file system of at most 1 GB, as it will be filled")
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as work:
        trial = Trial(Path(work))
        for kill in range(options.kills):  # one at random in each equal stretch of the run
            trial.kill_driver((kill + chance.random()) / options.kills)
        trial.kill_executor()
        for free in (0, 100_000, 300_000) if options.small_disk else ():
            trial.fill_disk(options.small_disk, free)


if __name__ == "__main__":
    main()
