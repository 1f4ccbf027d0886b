"""Time and memory from raw text to a built store: by cores and by size.

To hold the runs to a cap on memory, start the benchmark in a container or a control group:

    systemd-run --user --scope -p MemoryMax=8G -p MemorySwapMax=0 python scripts/benchmark.py ...
"""

import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.bench import Bench, markdown, program, require, sources
from ccds_spark import Model
from ccds_spark.spark.session import memory
from ccds_spark.stages.job import rows

COPIES = 10


def watch(command: list[str], shuffle: Path) -> dict[str, float]:
    """Run a command, and find its peaks by looking twice a second."""
    peaks: dict[str, float] = defaultdict(float)
    started, driver = time.perf_counter(), psutil.Popen(command, stdout=subprocess.DEVNULL)
    while driver.poll() is None:
        with suppress(psutil.Error, OSError):  # Processes and files come and go.
            sizes = [
                (_role(driver, p), p.memory_info().rss) for p in [driver, *driver.children(True)]
            ]
            sizes.append(("all", sum(size for _, size in sizes)))
            sizes.append(("cpu", sum(driver.cpu_times()[:2])))
            peaks |= {name: max(size, peaks[name]) for name, size in sorted(sizes)}
            written = sum(file.stat().st_size for file in shuffle.glob("blockmgr-*/*/*"))
            peaks["shuffle"] = max(written, peaks["shuffle"])
        time.sleep(0.5)
    require(driver.returncode == 0, "the run failed")
    return peaks | {"seconds": time.perf_counter() - started}


def _role(driver: psutil.Process, process: psutil.Process) -> str:
    return "driver" if process == driver else "JVM" if process.name() == "java" else "worker"


def measure(work: Path, corpus: list[str], one_core: bool = False) -> dict[str, str]:
    store, shuffle = work / "store", work / "shuffle"
    command = [sys.executable, "-m", "ccds_spark", "run", "--store", str(store)]
    command += ["--set", f"spark.local.dir={shuffle}", "--corpus", *corpus]
    peaks = watch(["taskset", "-c", "0", *command] if one_core else command, shuffle)
    snapshot = Model.open(store).snapshot
    shutil.rmtree(store)
    seconds = {name: f"{part.facts['seconds']:,.0f} s" for name, part in snapshot.stages.items()}

    def sizes(*tables: str) -> str:
        return "; ".join(f"{rows(snapshot.files(table)) / 1e6:.3g}M" for table in tables)

    def gigabytes(*names: str) -> str:
        return "; ".join(f"{peaks[name] / 1e9:.1f}" for name in names) + " GB"

    return {
        "Distinct words; triples": sizes("words", "triples"),
        "ingest": seconds["ingest"],
        "count": seconds["count"],
        "build": seconds["build"],
        "In all, from a cold start": f"{peaks['seconds']:,.0f} s",
        "The driver's processor time": f"{peaks['cpu']:,.0f} s",
        "Memory allowed": f"{memory() / 2**30:.0f} GiB",
        "Peak memory: driver; JVM; a worker": gigabytes("driver", "JVM", "worker"),
        "Peak memory: all together": gigabytes("all"),
        "Shuffle files": gigabytes("shuffle"),
        "Snapshot": f"{sum(file.size for file in snapshot.all_files()) / 1e9:.1f} GB",
    }


def table(bench: Bench) -> str:
    """The corpus must be JSON Lines, for `make_synthetic.py`."""
    files = [source.path for source in sources(bench.corpus)]
    synthetic, generator = bench.work / "synthetic", Path(__file__).parents[1] / "make_synthetic.py"
    program(sys.executable, generator, *files, "--copies", str(COPIES), "--out", synthetic)
    columns = {
        "Defaults": measure(bench.work, bench.corpus),
        "On one core": measure(bench.work, bench.corpus, one_core=True),
        f"Synthetic, {COPIES} times the text": measure(bench.work, [str(synthetic)]),
    }
    names = columns["Defaults"]
    return markdown(["", *columns], ([n, *(each[n] for each in columns.values())] for n in names))
