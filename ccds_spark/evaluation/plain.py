"""Results as the plain values that JSON holds."""

import math
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


def number(value: float) -> float | None:
    """JSON has no NaN or infinity, so an undefined figure is None."""
    return float(value) if math.isfinite(value) else None
