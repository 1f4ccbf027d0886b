"""Compositional distributional entailment on Spark."""

from typing import TYPE_CHECKING, Any

from ccds_spark.errors import CcdsError, Unscorable

if TYPE_CHECKING:
    from ccds_spark.model import Entailment, Model

__version__ = "0.1.0"
__all__ = ["CcdsError", "Entailment", "Model", "Unscorable"]


def __getattr__(name: str) -> Any:
    """Import NumPy and Arrow only when they are needed, so that `--help` is quick."""
    if name in __all__:
        from ccds_spark import model

        return getattr(model, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
