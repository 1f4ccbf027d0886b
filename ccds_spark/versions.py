"""The version of the code behind each thing that a store derives from its tokens.

A snapshot records the versions that made it. What another version made is *stale*: no question
reads it, and `refresh` makes it again.
"""

from dataclasses import replace

from ccds_spark.config import Overrides, Settings
from ccds_spark.counting import patterns
from ccds_spark.relations import version
from ccds_spark.store.snapshot import Snapshot
from ccds_spark.store.tables import COUNT_TABLES

VERSIONS = {
    "pairs": 1,
    "triples": 1,
    "arguments": 1,
    "clauses": 1,
    "patterns": patterns.VERSION,
    "cooccurrences": 1,
    "compounds": 1,
    "frame": 1,
    "vectors": 1,
    "contexts": 1,
    "densities": 1,
    "profiles": version.VERSION,
}
"""Each count table, the frame, and each learnt part. Raise one when its contents would change."""

MADE_FROM = {
    "frame": ["pairs"],
    "vectors": ["frame"],
    "contexts": ["frame"],
    "densities": ["frame"],
    "profiles": ["pairs", "arguments", "patterns", "cooccurrences", "compounds"],
}
"""What is made from something stale is stale too."""


def usable(snapshot: Snapshot) -> Snapshot:
    """What this code may use of a snapshot: nothing stale, and no setting that has been retired."""

    def is_current(name: str) -> bool:
        same_code = snapshot.versions.get(name) == VERSIONS[name]
        return same_code and all(map(is_current, MADE_FROM.get(name, ())))

    versions = {name: VERSIONS[name] for name in VERSIONS if is_current(name)}
    return replace(
        snapshot,
        versions=versions,
        learnt={name: tables for name, tables in snapshot.learnt.items() if name in versions},
        settings=_known(snapshot.settings),
        corpus={place: _known(keys) for place, keys in snapshot.corpus.items()},
    )


def stale(snapshot: Snapshot) -> list[str]:
    """The names that `usable` took out of a snapshot, if the stage that makes them has run."""
    lacking = (name for name in VERSIONS if name not in snapshot.versions)
    return [n for n in lacking if (snapshot.counted if n in COUNT_TABLES else snapshot.built)]


def stamped(snapshot: Snapshot, *names: str) -> Snapshot:
    """The snapshot, recording that this code has made these things."""
    return replace(snapshot, versions=snapshot.versions | {name: VERSIONS[name] for name in names})


_KEYS = Settings().flatten().keys()


def _known(settings: Overrides) -> dict[str, object]:
    return {key: value for key, value in settings.items() if key in _KEYS}
