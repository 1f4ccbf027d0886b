"""All settings, and how they are read. Each package defines its own keys and defaults."""

import dataclasses
import difflib
import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import msgspec

from ccds_spark._util import files
from ccds_spark._util.plain import dotted
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.counting.settings import CountSettings
from ccds_spark.errors import CcdsError
from ccds_spark.lexicon.settings import DensitySettings, SpaceSettings
from ccds_spark.store.settings import RefreshSettings

Overrides: TypeAlias = Mapping[str, Any]
"""Values by dotted key, such as `{"count.window": 3}`. Text is converted to the key's type."""


@dataclass(frozen=True)
class Settings:
    ingest: IngestSettings = field(default_factory=IngestSettings)
    count: CountSettings = field(default_factory=CountSettings)
    space: SpaceSettings = field(default_factory=SpaceSettings)
    density: DensitySettings = field(default_factory=DensitySettings)
    score: ScoreSettings = field(default_factory=ScoreSettings)
    refresh: RefreshSettings = field(default_factory=RefreshSettings)

    def override(self, overrides: Overrides) -> "Settings":
        """These settings, with the values of some dotted keys changed.

        >>> Settings().override({"count.window": "3"}).count.window
        3
        """
        known = self.flatten()
        changes: dict[str, dict[str, Any]] = {}
        for key, value in overrides.items():
            if key not in known:
                near = difflib.get_close_matches(key, known, n=1)
                hint = f"did you mean {near[0]}?" if near else "`ccds-spark settings` lists them"
                raise CcdsError(f"unknown setting {key!r}; {hint}")
            section, name = key.split(".")
            is_list = isinstance(known[key], list)
            changes.setdefault(section, {})[name] = _items(key, value) if is_list else value
        sections = {s: dataclasses.replace(getattr(self, s), **c) for s, c in changes.items()}
        return dataclasses.replace(self, **sections)

    def flatten(self) -> dict[str, Any]:
        """Every setting by its dotted key, as JSON holds it.

        >>> Settings().flatten()["count.stop_lemmas"]
        ['be', 'have', 'do']
        """
        return dotted(msgspec.json.decode(msgspec.json.encode(self)))


def read_overrides(
    config: files.Location | None, assignments: Sequence[str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Read a TOML file, then `key=value` pairs. Returns our overrides and the `spark.*` ones."""
    found: dict[str, Any] = {}
    if config is not None:
        try:
            found = dotted(tomllib.loads(_read_text(config)))
        except tomllib.TOMLDecodeError as error:
            raise CcdsError(f"{config}: {error}") from None
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise CcdsError(f"--set takes key=value, such as count.window=3, not {assignment!r}")
        found[key.strip()] = value
    spark = {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in found.items()
        if key.startswith("spark.")
    }
    ours = {key: value for key, value in found.items() if key not in spark}
    Settings().override(ours)  # A bad setting fails before any work starts.
    return ours, spark


def _items(key: str, value: Any) -> Any:
    """The words that `a,b,c` or `@FILE` stands for. A set is sorted, so that runs agree."""
    if key == "score.knowledge":  # Paths may hold spaces.
        paths = [value] if isinstance(value, os.PathLike) else value
        paths = filter(None, value.split(",")) if isinstance(value, str) else paths
        return list(map(str, paths)) if isinstance(paths, Iterable) else value
    if not isinstance(value, str):
        return sorted(value) if isinstance(value, set | frozenset) else value
    if value.startswith("@"):
        return _read_text(value[1:]).split()
    return value.replace(",", " ").split()


def _read_text(location: files.Location) -> str:
    try:
        return files.read_bytes(location).decode("utf-8-sig")
    except FileNotFoundError:
        raise CcdsError(f"{location}: no such file") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CcdsError(f"{location}:{line}: not UTF-8 text; save the file as UTF-8") from None
