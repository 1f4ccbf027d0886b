"""The store on disk: its format, its snapshots, and the one writer that may change them.

store.json            the format version
snapshots/NNNNNN.json the manifests
data/TABLE/*.parquet  immutable files; only a manifest says which of them count
"""

import dataclasses
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pyarrow import fs

from ccds_spark import files
from ccds_spark.errors import CcdsError
from ccds_spark.store.snapshot import Snapshot

FORMAT = 1
KEPT_BUILDS = 2
"""A reader that opened the last build can go on reading while the next is published."""


class Store:
    def __init__(self, location: files.Location) -> None:
        self.root = files.absolute(location)

    def exists(self) -> bool:
        """Whether there is a store here. One of a newer format is an error."""
        marker = f"{self.root}/store.json"
        if not files.info(marker).is_file:
            return False
        try:
            version = int(json.loads(files.read_bytes(marker))["ccds_spark_format"])
        except (ValueError, KeyError, TypeError):
            raise CcdsError(f"{marker} is damaged, or is not from ccds-spark") from None
        if version > FORMAT:
            raise CcdsError(
                f"{self.root} has store format {version}, and this version reads up to {FORMAT}; "
                "upgrade ccds-spark"
            )
        return True

    def numbers(self) -> list[int]:
        """The snapshots that are kept, oldest first."""
        names = (file.base_name for file in files.listing(f"{self.root}/snapshots"))
        return sorted(int(name[:-5]) for name in names if re.fullmatch(r"\d+\.json", name))

    def read(self, number: int) -> Snapshot:
        path = self._manifest(number)
        try:
            return Snapshot.from_json(files.read_bytes(path))
        except (ValueError, KeyError, TypeError) as error:
            raise CcdsError(f"{path} is damaged: {error}") from None

    def latest(self) -> Snapshot:
        """The current snapshot, which is empty if nothing has been published."""
        while self.exists() and (numbers := self.numbers()):
            try:
                return self.read(numbers[-1])
            except FileNotFoundError:  # A writer replaced it after the listing.
                if self.numbers() == numbers:
                    raise
        return Snapshot()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, and on the way out remove whatever no snapshot lists."""
        from filelock import FileLock, Timeout

        if not self.exists():
            self._create()
        # The system frees this lock when its holder dies, so a killed writer blocks no one.
        lock = FileLock(f"{self.root}/writer.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise CcdsError(f"another job is writing to {self.root}; wait for it to end") from None
        try:
            yield
        finally:
            try:
                self._sweep()
            finally:
                lock.release()

    def publish(self, snapshot: Snapshot) -> Snapshot:
        """Make a snapshot the current one, in a single step. Call this inside `writing`."""
        number = max(self.numbers(), default=0) + 1
        created = datetime.now(UTC).isoformat(timespec="seconds")
        snapshot = dataclasses.replace(snapshot, number=number, created=created)
        files.write_text(self._manifest(number), snapshot.to_json())
        return snapshot

    def _manifest(self, number: int) -> str:
        return f"{self.root}/snapshots/{number:06}.json"

    def _create(self) -> None:
        # A sweep deletes files, so a store never moves in with someone else's.
        occupied = files.info(self.root).is_file or any(
            not file.base_name.startswith(".") for file in files.listing(self.root)
        )
        if occupied:
            raise CcdsError(f"{self.root} is not a store, and is not empty; name a new folder")
        files.write_text(f"{self.root}/store.json", json.dumps({"ccds_spark_format": FORMAT}))

    def _sweep(self) -> None:
        system, _ = files.resolve(self.root)
        snapshots = [self.read(number) for number in self.numbers()]
        # Snapshots that differ only in settings share a build, and count as one.
        builds = {s.meanings.id: s for s in snapshots if s.meanings}
        kept = sorted(builds.values(), key=lambda s: s.number)[-KEPT_BUILDS:] + snapshots[-1:]
        for number in {s.number for s in snapshots} - {s.number for s in kept}:
            system.delete_file(self._manifest(number))
        listed = {f"{self.root}/{file.path}" for s in kept for file in s.all_files()}
        for file in files.listing(f"{self.root}/data", recursive=True):
            ours = re.fullmatch(r"[0-9a-f]{32}\.parquet", file.base_name)
            if ours and file.type == fs.FileType.File and file.path not in listed:
                system.delete_file(file.path)
