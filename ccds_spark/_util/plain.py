"""The plain values that JSON holds."""

import math
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


def number(value: float) -> float | None:
    """JSON has no NaN or infinity, so an undefined figure is None."""
    return float(value) if math.isfinite(value) else None


def dotted(tree: Json, prefix: str = "") -> Json:
    """The values of nested dictionaries, by their paths.

    >>> dotted({"count": {"window": 5}, "seed": 0})
    {'count.window': 5, 'seed': 0}
    """
    flat: Json = {}
    for key, value in tree.items():
        path = prefix + key
        flat |= dotted(value, f"{path}.") if isinstance(value, dict) else {path: value}
    return flat
