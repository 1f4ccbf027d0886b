"""Compositional distributional entailment on Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ccds_spark.errors import CcdsError, Unscorable

if TYPE_CHECKING:
    from ccds_spark.model import Entailment, Explanation, Hits, Model, WordProfile
    from ccds_spark.scoring.composed import Measure, PhraseModel
    from ccds_spark.scoring.interface import Scorer, TextScorer
    from ccds_spark.stages.dataframes import score_frame
    from ccds_spark.stages.pipeline import Pipeline

__version__ = "0.1.0"

_MODULES = {
    "model": ("Entailment", "Explanation", "Hits", "Model", "WordProfile"),
    "scoring.composed": ("Measure", "PhraseModel"),
    "scoring.interface": ("Scorer", "TextScorer"),
    "stages.dataframes": ("score_frame",),
    "stages.pipeline": ("Pipeline",),
}
__all__ = [
    "CcdsError", "Entailment", "Explanation", "Hits", "Measure", "Model", "PhraseModel",
    "Pipeline", "Scorer", "TextScorer", "Unscorable", "WordProfile", "score_frame",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Import NumPy and Arrow only when they are needed, so that `--help` is quick."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"ccds_spark.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
