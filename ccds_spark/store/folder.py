"""The store's folder: its format, its snapshots, and the one writer that may change them.

store.json                   the format version
snapshots/NNNNNN.json        the manifests; the highest is current
snapshots/checkpoint-*.json  the finished stages of a run that has not published yet
data/TABLE/*.parquet         immutable files; only a manifest says which of them count
"""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import msgspec

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.store.locking import lock
from ccds_spark.store.settings import RefreshSettings
from ccds_spark.store.snapshot import Snapshot, fingerprint

FORMAT = 2


class Store:
    def __init__(self, location: files.Location) -> None:
        self.root = files.absolute(location)

    def format(self) -> int | None:
        """The store's format, or None if there is no store. A newer format is an error."""
        marker = f"{self.root}/store.json"
        if not files.info(marker).is_file:
            return None
        try:
            version = int(json.loads(files.read_bytes(marker))["ccds_spark_format"])
        except (ValueError, KeyError, TypeError):
            raise CcdsError(f"{marker} is damaged, or is not from ccds-spark") from None
        if version > FORMAT:
            raise CcdsError(
                f"{self.root} has store format {version}, and this version reads up to {FORMAT}; "
                "upgrade ccds-spark"
            )
        return version

    def mark_format(self) -> None:
        """Record today's format, so that older code refuses the store and does not misread it."""
        if self.format() != FORMAT:
            files.write_text(f"{self.root}/store.json", json.dumps({"ccds_spark_format": FORMAT}))

    def names(self, pattern: str) -> list[str]:
        found = (entry.base_name for entry in files.listing(f"{self.root}/snapshots").values())
        return [name for name in found if re.fullmatch(pattern, name)]

    def numbers(self) -> list[int]:
        """The snapshots that are kept, oldest first."""
        return sorted(int(name.removesuffix(".json")) for name in self.names(r"\d+\.json"))

    def read(self, name: int | str) -> Snapshot:
        path = self.path(name)
        try:
            return Snapshot.from_json(files.read_bytes(path))
        except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
            raise CcdsError(
                f"{path} is damaged ({error}); delete it to use the one before"
            ) from None

    def path(self, name: int | str) -> str:
        return f"{self.root}/snapshots/" + (name if isinstance(name, str) else f"{name:06}.json")

    def latest(self) -> Snapshot:
        """The current snapshot, which is empty if nothing has been published."""
        while self.format() and (numbers := self.numbers()):
            try:
                return self.read(numbers[-1])
            except FileNotFoundError:  # A writer replaced it after the listing.
                if self.numbers() == numbers:
                    raise
        return Snapshot()

    @contextmanager
    def writing(self, lease_seconds: int = RefreshSettings.lease_seconds) -> Iterator["Writer"]:
        """Be the only writer, and on the way out remove whatever no snapshot lists."""
        if not self.format():
            self._create()
        with lock(self.root, lease_seconds) as check:
            writer = Writer(self, check)
            try:
                yield writer
            finally:
                writer.collect_garbage()

    def _create(self) -> None:
        # Garbage collection deletes files, so a store must not share its folder.
        names = (entry.base_name for entry in files.listing(self.root).values())
        if files.info(self.root).is_file or any(name[0] != "." for name in names):
            raise CcdsError(f"{self.root} is not a store, and is not empty; name a new folder")
        files.write_text(f"{self.root}/{files.OURS}", "")
        self.mark_format()


class Writer:
    """What the holder of a store's lock may do."""

    _CHECKPOINTS = r"[a-z]+-\w+\.json"  # Format 1 gave them another prefix.

    def __init__(self, store: Store, check: Callable[[], None]) -> None:
        self._store, self._check = store, check

    def publish(self, snapshot: Snapshot, restores: int | None = None) -> Snapshot:
        """Make a snapshot the current one, in a single step."""
        number = max(self._store.numbers(), default=0) + 1
        created = datetime.now(UTC).isoformat(timespec="seconds")
        snapshot = dataclasses.replace(snapshot, number=number, created=created, restores=restores)
        self._write(number, snapshot)
        return snapshot

    def save_checkpoint(self, request: str, snapshot: Snapshot) -> None:
        """Keep finished stages for a rerun of the same request, unseen by readers."""
        self._write(f"checkpoint-{request}.json", snapshot)

    def checkpoint(self, request: str) -> Snapshot | None:
        for name in self._store.names(rf"checkpoint-{request}\.json"):
            if (found := self._store.read(name)).number == self._store.latest().number:
                return found
        return None

    def roll_back(self, number: int | None = None) -> Snapshot:
        """Publish an earlier snapshot again: by default the build before the current one."""
        *others, current = map(self._store.read, self._store.numbers())
        if number is None:
            choices = [each for each in others if each.origin < current.origin]
        else:
            choices = [each for each in others if each.number == number]
        if not choices:
            wanted = "earlier snapshot" if number is None else f"other snapshot {number}"
            kept = ", ".join(str(each.number) for each in others)
            advice = f"; with --to, choose from {kept}" if kept else ""
            raise CcdsError(f"{self._store.root} keeps no {wanted}{advice}")
        chosen = max(choices, key=lambda each: each.origin)
        return self.publish(chosen, restores=chosen.origin)

    def collect_garbage(self) -> None:
        """Delete the snapshots beyond `refresh.keep`, and the files that no other lists.

        Manifests go before their files, so a failure here leaves only spare files.
        """
        self._check()
        store = self._store
        snapshots = [store.read(number) for number in store.numbers()]
        latest = snapshots[-1] if snapshots else Snapshot()
        # Snapshots that share a build count as one.
        builds = {
            fingerprint([s.counted.id, s.built.id, s.versions]): s.number
            for s in snapshots
            if s.counted and s.built
        }
        keep = latest.settings.get("refresh.keep", RefreshSettings.keep)
        numbers = {latest.number, *sorted(builds.values())[-keep:]}
        checkpoints = {name: store.read(name) for name in store.names(self._CHECKPOINTS)}
        overtaken = [name for name, each in checkpoints.items() if each.number != latest.number]
        unwanted: list[int | str] = [s.number for s in snapshots if s.number not in numbers]
        for name in (*unwanted, *overtaken, *store.names(r"\..*\.[0-9a-f]{32}")):
            files.delete(store.path(name))

        kept = [s for s in (*snapshots, *checkpoints.values()) if s.number in numbers]
        listed = {f"{store.root}/{file.path}" for s in kept for file in s.all_files()}
        for table in files.listing(f"{store.root}/data"):
            for path in files.listing(table).keys() - listed:
                if re.search(r"/[0-9a-f]{32}\.parquet$", path):
                    files.delete(path)

    def _write(self, name: int | str, snapshot: Snapshot) -> None:
        self._check()
        self._store.mark_format()
        files.write_text(self._store.path(name), snapshot.to_json())
        for other in set(self._store.names(self._CHECKPOINTS)) - {name}:
            files.delete(self._store.path(other))
