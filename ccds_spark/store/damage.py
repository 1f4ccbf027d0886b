"""Find the files of a snapshot that are missing, or are not as they were written."""

import json
import zlib
from collections.abc import Collection
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from ccds_spark._util import files
from ccds_spark._util.threads import overlapped
from ccds_spark.store.snapshot import File, Snapshot

NOTE = "damaged.json"
"""Where a full check leaves what it found, so that the next command need not read everything."""


def find_damage(
    root: str, snapshot: Snapshot, manifest: str, verify: bool = False
) -> dict[str, str]:
    """Each damaged file, by its path in the store, and what is wrong with it.

    To `verify` is to read every file. Otherwise a listing shows which are missing or have another
    size, and only suspects are read: those in the note, and those written after the `manifest`.
    """
    wanted = sorted(snapshot.all_files(), key=lambda file: file.path)
    folders = {f"{root}/{file.path.rpartition('/')[0]}" for file in wanted}
    there = {
        path: entry for found in files.each(files.listing, folders) for path, entry in found.items()
    }
    damage, whole = {}, {}
    for file in wanted:
        if (entry := there.get(f"{root}/{file.path}")) is None or not entry.is_file:
            damage[file.path] = "is missing"
        elif entry.size != file.size:
            damage[file.path] = f"has {entry.size:,} bytes, not {file.size:,}"
        else:
            whole[file] = entry.mtime_ns
    suspects = list(whole) if verify or not whole else _suspects(root, whole, manifest)
    intact = overlapped(lambda file: _is_intact(root, file), suspects)
    failed = (file.path for file, good in zip(suspects, intact, strict=True) if not good)
    return damage | dict.fromkeys(failed, "fails its checksum")


def describe(root: str, damage: dict[str, str]) -> str:
    path, cause = min(damage.items())
    others = f", and {len(damage) - 1:,} more files are damaged" if len(damage) > 1 else ""
    return f"{root}/{path} {cause}{others}"


def leave_note(root: str, damage: Collection[str]) -> bool:
    """Record what a full check found. False if the store cannot be written to."""
    try:
        if damage:
            files.write_text(f"{root}/{NOTE}", json.dumps(sorted(damage)))
        else:
            files.delete(f"{root}/{NOTE}")
    except OSError:
        return False
    return True


def noted(root: str) -> set[str]:
    with suppress(OSError, ValueError, TypeError):
        return set(json.loads(files.read_bytes(f"{root}/{NOTE}")))
    return set()


def _suspects(root: str, times: dict[File, int], manifest: str) -> list[File]:
    published = files.info(manifest).mtime_ns or 0
    published += 0 if published % 10**9 else 10**9  # A server may have rounded it down.
    later = {file for file, written in times.items() if written > published}
    if 2 * len(later) > len(times):  # The store has been copied, manifests first.
        later = set()
    known = noted(root)
    return [file for file in times if file in later or file.path in known]


def _is_intact(root: str, file: File) -> bool:
    system, path = files.resolve(f"{root}/{file.path}")
    with system.open_input_file(path) as stream:
        if file.checksum is not None:
            checksum = 0
            while chunk := stream.read_buffer(1 << 22):
                checksum = zlib.crc32(chunk, checksum)
            return checksum == file.checksum
        try:  # Format 1 has checksums only for pages.
            parquet = pq.ParquetFile(stream, page_checksum_verification=True)
            groups = range(parquet.num_row_groups)
            return file.rows == sum(
                len(parquet.read_row_group(i, use_threads=False)) for i in groups
            )
        except (pa.ArrowException, OSError, UnicodeError):
            return False
