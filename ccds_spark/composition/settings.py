"""The `score.*` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScoreSettings:
    seed: int = 0
