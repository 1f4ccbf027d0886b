"""Follow the paths that a store was given, when they move with it or are left behind."""

import posixpath
from collections.abc import Collection, Iterator

from pyarrow import fs

from ccds_spark._util import files
from ccds_spark.corpus.listing import NoSources, is_glob, list_files
from ccds_spark.corpus.sources import Source
from ccds_spark.spark.progress import log
from ccds_spark.store.snapshot import Snapshot


def moved_with_store(
    root: str, snapshot: Snapshot, sources: Collection[Source], fixed: Collection[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Where paths, and their files, now are, if a folder that held them and the store was copied.

    That is so if there are files where a path now leads from the store. `fixed` paths stay.
    """
    if snapshot.location in ("", root) or not files.is_local(root):
        return {}, {}

    def twin(path: str) -> str:
        old, new = snapshot.location, root
        while old not in ("", "/") and not path.startswith(f"{old}/") and path != old:
            old, new = posixpath.dirname(old), posixpath.dirname(new)
        return path if old in ("", "/") else new.rstrip("/") + path[len(old) :]

    def has_files(place: str) -> bool:
        try:
            return bool(list_files(place, [root]))
        except NoSources:
            return False

    free = (old for old in snapshot.corpus if old not in fixed and twin(old) not in snapshot.corpus)
    twins = {old: twin(old) for old in free if has_files(twin(old))}
    if twins:
        log.warning(
            "ingest: the store has moved with its corpus: %s is now %s; if it is not, give the old "
            "path to --corpus",
            *min(twins.items()),
        )
    return twins, {source.path: twin(source.path) for source in sources if source.place in twins}


def vacated(before: Collection[Source], now: Collection[Source]) -> Iterator[str]:
    """The paths that have gone with their files. A folder that is only empty may fill again."""
    used = {source.place for source in now}
    for place, source in {each.place: each for each in before if each.place not in used}.items():
        is_literal = f"{source.path}/".startswith(f"{place}/") or not is_glob(place)
        # On S3 a folder is there only while it has files.
        is_s3_folder = place.startswith("s3:") and source.path != place
        if is_literal and not is_s3_folder and files.info(place).type == fs.FileType.NotFound:
            yield place
