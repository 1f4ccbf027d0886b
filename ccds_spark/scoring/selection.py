"""A scorer is a model and a measure. This turns the names that users give into scorers."""

from collections.abc import Sequence
from typing import NamedTuple

from ccds_spark.errors import CcdsError
from ccds_spark.scoring.measures import MEASURES
from ccds_spark.scoring.models import MODELS

__all__ = ["BASELINE", "DEFAULT", "MEASURES", "MODELS", "SHORTLIST", "Scorer", "scorer", "select"]


class Scorer(NamedTuple):
    model: str
    measure: str


DEFAULT = Scorer("aligned", "probability")
BASELINE = Scorer("frequency", "difference")
SHORTLIST = (
    DEFAULT,
    BASELINE,
    Scorer("verb-only", "r-kl"),
    Scorer("additive", "sapinc"),
    Scorer("additive", "r-kl"),
    Scorer("relational", "r-kl"),
    Scorer("density-context", "r-n"),
    Scorer("density-correlation", "r-n"),
    *(Scorer("skew", measure) for measure in MODELS["skew"].measures),
)


def scorer(model: str | None = None, measure: str | None = None) -> Scorer:
    """One scorer. A model alone takes its first usual measure; a measure alone, a model it fits.

    >>> scorer("relational"), scorer(measure="r-n")
    (Scorer(model='relational', measure='r-kl'), Scorer(model='density-context', measure='r-n'))
    """
    if model is not None and model not in MODELS:
        raise CcdsError(f"unknown model '{model}'; choose from {', '.join(MODELS)}")
    if measure is None:
        return DEFAULT if model is None else Scorer(model, MODELS[model].measures[0])
    if measure not in MEASURES:
        choices = _measures_for(model) if model else MEASURES
        raise CcdsError(f"unknown measure '{measure}'; choose from {', '.join(choices)}")
    if model is None:
        model = next(name for name in ("additive", *MODELS) if measure in _measures_for(name))
    if measure not in _measures_for(model):
        raise CcdsError(
            f"the measure {measure} does not accept the {MODELS[model].kind} meanings of the model "
            f"{model}; choose from {', '.join(_measures_for(model))}"
        )
    return Scorer(model, measure)


def select(names: Sequence[str]) -> list[Scorer]:
    """The scorers for `all`, `MODEL` and `MODEL:MEASURE`, with the baseline; or the shortlist.

    >>> [":".join(chosen) for chosen in select(["additive", "skew:cosine"])]
    ['additive:sapinc', 'additive:r-kl', 'skew:cosine', 'frequency:difference']
    """
    if not names:
        return list(SHORTLIST)
    chosen = []
    for name in names:
        model, colon, measure = name.partition(":")
        if name == "all":
            chosen += [Scorer(m, usual) for m in MODELS for usual in MODELS[m].measures]
        elif colon:
            chosen.append(scorer(model, measure))
        else:
            chosen += [Scorer(model, usual) for usual in MODELS[scorer(model).model].measures]
    return list(dict.fromkeys([*chosen, BASELINE]))


def _measures_for(model: str) -> list[str]:
    fitting = [name for name, measure in MEASURES.items() if MODELS[model].kind in measure.forms]
    return fitting or list(MODELS[model].measures)
