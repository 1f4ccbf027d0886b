"""Compile a loop with Numba."""

import hashlib
import os
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code for later processes.

    Numba is slow to import. So a module that a question loads has `kernel(loop)(...)` where it
    calls its loop, in place of the decorator.
    """
    return cast(F, _compiled(function))


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    import numba

    if Path(function.__code__.co_filename).is_file():
        with suppress(RuntimeError):  # Numba found no folder that it could write to.
            return numba.njit(function, nogil=True, cache=True)
    # Numba keeps machine code beside the source. On an executor that may be read-only, or a zip
    # with a new path in every run, so Numba is shown a copy of the source that stays in one place.
    for folder in _cache_folders():
        with suppress(OSError, RuntimeError):
            copy = _copy_source(function.__module__, folder)
            function.__code__ = function.__code__.replace(co_filename=str(copy))
            return numba.njit(function, nogil=True, cache=True)
    return numba.njit(function, nogil=True)


def _cache_folders() -> Iterator[Path]:
    for variable in "NUMBA_CACHE_DIR", "XDG_CACHE_HOME":
        if named := os.environ.get(variable):
            yield Path(named, "ccds-spark")
    with suppress(RuntimeError):  # A container's user may have no home.
        yield Path.home() / ".cache" / "ccds-spark"
    if hasattr(os, "getuid"):
        with suppress(OSError):
            shared = Path(tempfile.gettempdir(), f"ccds-spark-{os.getuid()}")
            shared.mkdir(0o700, exist_ok=True)
            # What is kept here is run, so no one else may have made the folder, or write to it.
            if shared.lstat().st_uid == os.getuid() and not shared.lstat().st_mode & 0o022:
                yield shared


def _copy_source(module: str, folder: Path) -> Path:
    copy = folder / _package_digest() / f"{module}.py"
    if not copy.is_file():
        package, _, name = module.rpartition(".")
        copy.parent.mkdir(parents=True, exist_ok=True)
        draft = copy.with_name(uuid.uuid4().hex)
        draft.write_bytes(resources.files(package).joinpath(f"{name}.py").read_bytes())
        draft.replace(copy)
    return copy


@cache
def _package_digest() -> str:
    """Of every module, because a loop's machine code holds the loops that it calls."""

    def sources(folder: Traversable) -> Iterator[bytes]:
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
            if entry.is_dir():
                yield from sources(entry)
            elif entry.name.endswith(".py"):
                yield entry.read_bytes()

    return hashlib.sha256(b"".join(sources(resources.files("ccds_spark")))).hexdigest()[:16]
