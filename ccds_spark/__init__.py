"""Compositional distributional entailment on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ccds_spark.errors import CcdsError, Unscorable

if TYPE_CHECKING:
    from ccds_spark.model import Entailment, Explanation, Model, WordProfile
    from ccds_spark.stages.dataframes import score_frame

__version__ = "0.1.0"
__all__ = [
    "CcdsError",
    "Entailment",
    "Explanation",
    "Model",
    "Unscorable",
    "WordProfile",
    "score_frame",
]


def __getattr__(name: str) -> Any:
    """Import NumPy and Arrow only when they are needed, so that `--help` is quick."""
    if name in __all__:
        module = "stages.dataframes" if name == "score_frame" else "model"
        return getattr(import_module(f"ccds_spark.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
