"""One writer at a time. A lock gives its holder a check to call before it changes anything."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from ccds_spark._util import files
from ccds_spark.errors import Busy, CcdsError


def lock(root: str, lease_seconds: int) -> AbstractContextManager[Callable[[], None]]:
    return _file_lock(root) if files.is_local(root) else lease(root, lease_seconds)


@contextmanager
def _file_lock(root: str) -> Iterator[Callable[[], None]]:
    """The system frees this when its holder dies, so a killed writer blocks no one."""
    from filelock import FileLock, Timeout

    held = FileLock(f"{root}/writer.lock", timeout=0)
    try:
        held.acquire()
    except Timeout:
        raise Busy(f"another job is writing to {root}; wait for it to end") from None
    except OSError as error:
        raise CcdsError(
            f"{root} cannot be written to ({error.strerror}); only questions, `status`, `export` "
            "and `score` work on a store that is read-only"
        ) from None
    try:
        yield lambda: None
    finally:
        held.release()


@contextmanager
def lease(root: str, seconds: int) -> Iterator[Callable[[], None]]:
    """For object stores: write a file of one's own, then go on only if no other is recent.

    Of two writers that start together, at least one sees the other. Ages are by the server's clock.
    """
    own = f"{root}/writers/{uuid.uuid4().hex}-{seconds}"
    renewed = time.time()
    over = threading.Event()

    def check() -> None:
        if time.time() - renewed > seconds:
            raise Busy(f"this job's lease on {root} ran out, so it has published nothing more")

    def renew() -> None:
        nonlocal renewed
        while not over.wait(seconds / 5) and (now := time.time()) - renewed <= seconds:
            try:
                files.open_output(own).close()
                # If it landed late, another writer may have begun meanwhile.
                renewed = now if time.time() - renewed <= seconds else renewed
            except OSError as error:
                logging.getLogger("ccds_spark").warning("the lease was not renewed: %s", error)

    renewer = threading.Thread(target=renew, daemon=True)
    files.open_output(own).close()
    renewer.start()
    try:
        writers = files.listing(f"{root}/writers")
        now = writers.pop(own).mtime_ns
        for other, entry in writers.items():
            # Some servers give times in whole seconds.
            left = int(other.rsplit("-", 1)[1]) + 1 - (now - entry.mtime_ns) / 1e9
            if left > 0:
                raise Busy(
                    f"another job is writing to {root}; if it was killed, its lease ends in "
                    f"{left:.0f} s"
                )
            files.delete(other)
        yield check
    finally:
        over.set()
        renewer.join()
        files.delete(own)
