"""The store's folder: its format, its snapshots, and the one writer that may change them.

store.json                   the format version
damaged.json                 what `status --verify` found, until it has been rebuilt
snapshots/NNNNNN.json        the manifests; the highest is current
snapshots/checkpoint-*.json  the finished stages of a run that has not published yet
data/TABLE/*.parquet         immutable files; only a manifest says which of them count
"""

import dataclasses
import json
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import msgspec

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.store import damage
from ccds_spark.store.locking import lock
from ccds_spark.store.settings import RefreshSettings
from ccds_spark.store.snapshot import Snapshot, fingerprint

FORMAT = 2

_DRAFTS = r"\..*\.[0-9a-f]{32}"


class Store:
    def __init__(self, location: files.Location) -> None:
        self.root = files.absolute(location)
        if os.fspath(location).startswith("s3a://"):  # Spark needs this spelling of its files.
            self.root = self.root.replace("s3", "s3a", 1)

    def format(self) -> int | None:
        """The store's format, or None if there is no store. A newer format is an error."""
        if (version := self._marked_format()) is None:
            # A store outlives its marker, which the next writer makes again.
            marked = files.info(f"{self.root}/store.json").is_file
            if files.info(f"{self.root}/{files.OURS}").is_file and (marked or self.numbers()):
                return FORMAT
            if marked:
                raise CcdsError(
                    f"{self.root}/store.json is damaged, or is not from ccds-spark; if this is a "
                    f"store, make an empty file named {files.OURS} in it"
                )
            return None
        if version > FORMAT:
            raise CcdsError(
                f"{self.root} has store format {version}, and this version reads up to {FORMAT}; "
                "upgrade ccds-spark"
            )
        return version

    def _marked_format(self) -> int | None:
        if files.info(marker := f"{self.root}/store.json").is_file:
            with suppress(ValueError, KeyError, TypeError):
                return int(json.loads(files.read_bytes(marker))["ccds_spark_format"])
        return None

    def mark_format(self) -> None:
        """Record today's format, so that older code refuses the store and does not misread it."""
        if self.format() != FORMAT or self._marked_format() is None:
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

    def damage(self, snapshot: Snapshot, verify: bool = False) -> dict[str, str]:
        """What is wrong with each damaged file of a published snapshot; see `find_damage`."""
        return damage.find_damage(self.root, snapshot, self.path(snapshot.number), verify)

    @contextmanager
    def writing(self, lease_seconds: int = RefreshSettings.lease_seconds) -> Iterator["Writer"]:
        """Be the only writer, and on the way out remove whatever no snapshot lists."""
        if not self.format():
            self._create()
        with lock(self.root, lease_seconds) as check:
            # A writer that has lost its lease may be about to rename its draft of a manifest.
            for draft in self.names(_DRAFTS):
                files.delete(self.path(draft))
            if self._marked_format() is None:
                logging.getLogger("ccds_spark").warning("%s/store.json has been mended", self.root)
                self.mark_format()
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
        files.check_folder(self.root)
        files.write_text(f"{self.root}/{files.OURS}", "")
        self.mark_format()
        files.flush([self.root.rpartition("/")[0] + "/"])


class Writer:
    """What the holder of a store's lock may do."""

    _CHECKPOINTS = r"[a-z]+-\w+\.json"  # Format 1 gave them another prefix.

    def __init__(self, store: Store, check: Callable[[], None]) -> None:
        self._store, self._check = store, check
        self._flushed: set[str] = set()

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
        name, store = f"checkpoint-{request}.json", self._store
        found = self._checkpoints().get(name)
        if found is None or found.number != store.latest().number:
            return None
        return None if damage.find_damage(store.root, found, store.path(name)) else found

    def _checkpoints(self) -> dict[str, Snapshot | None]:
        """None for one that is damaged, which costs only its work."""
        found: dict[str, Snapshot | None] = dict.fromkeys(self._store.names(self._CHECKPOINTS))
        for name in found:
            with suppress(CcdsError):
                found[name] = self._store.read(name)
        return found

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
        if found := self._store.damage(chosen):
            cause = damage.describe(self._store.root, found)
            raise CcdsError(f"snapshot {chosen.number} cannot be restored: {cause}")
        return self.publish(chosen, restores=chosen.origin)

    def collect_garbage(self) -> None:
        """Delete the snapshots beyond `refresh.keep`, and the files that no other lists.

        Manifests go before their files, so a failure here leaves only spare files. All is listed
        before the lease is checked, so nothing of a later writer's is among it.
        """
        store = self._store
        tables = files.listing(f"{store.root}/data")
        there = [path for found in files.each(files.listing, tables) for path in found]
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
        checkpoints = self._checkpoints()
        live = {name: s for name, s in checkpoints.items() if s and s.number == latest.number}
        unwanted: list[int | str] = [s.number for s in snapshots if s.number not in numbers]
        for name in (*unwanted, *(checkpoints.keys() - live.keys())):
            self._check()
            files.delete(store.path(name))

        # Had the lease run out by now, a later writer might have restored one of those manifests.
        self._check()
        kept = [s for s in (*snapshots, *live.values()) if s.number in numbers]
        listed = {file.path for s in kept for file in s.all_files()}
        ours = [path for path in there if re.search(r"/[0-9a-f]{32}\.parquet$", path)]
        files.each(
            files.delete, (p for p in ours if p.removeprefix(f"{store.root}/") not in listed)
        )
        if (noted := damage.noted(store.root)) and not noted & listed:
            damage.leave_note(store.root, ())

    def _write(self, name: int | str, snapshot: Snapshot) -> None:
        store = self._store
        overtaken = set(store.names(self._CHECKPOINTS)) - {name}
        self._flush(snapshot)
        self._check()
        store.mark_format()
        with files.create(store.path(name), last_check=self._check) as stream:
            stream.write(snapshot.to_json().encode())
        files.flush([f"{store.root}/"])
        for other in overtaken:
            files.delete(store.path(other))

    def _flush(self, snapshot: Snapshot) -> None:
        """Put a snapshot's new files on the disk, before any manifest names them."""
        self._flushed |= {file.path for file in self._store.latest().all_files()}
        new = {file.path for file in snapshot.all_files()} - self._flushed
        folders = {path[: path.rindex("/") + 1] for path in new} | ({"data/", ""} if new else set())
        files.flush(f"{self._store.root}/{path}" for path in (*new, *folders))
        self._flushed |= new
