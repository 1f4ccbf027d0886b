"""From what users choose, by name or as objects, to scorers."""

import pkgutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from ccds_spark.errors import CcdsError
from ccds_spark.scoring import builtin_models
from ccds_spark.scoring.builtin_measures import MEASURES
from ccds_spark.scoring.composed import ComposedScorer, Measure, PhraseModel
from ccds_spark.scoring.default import AlignedScorer
from ccds_spark.scoring.interface import Scorer

ModelChoice: TypeAlias = str | PhraseModel | Scorer
"""An object, a built-in name, or the import path of an object, such as `my_models.centroid`."""

MeasureChoice: TypeAlias = str | Measure

Choice: TypeAlias = ModelChoice | tuple[ModelChoice, MeasureChoice]
"""A string may also be `MODEL:MEASURE`, or `all`."""

Choices: TypeAlias = Sequence[Choice] | ModelChoice

DEFAULT: Scorer = AlignedScorer()
BASELINE = ComposedScorer(builtin_models.MODELS["frequency"], MEASURES["difference"])
BASELINE.role = "baseline"

MODELS: dict[str, PhraseModel | Scorer] = {DEFAULT.name: DEFAULT, **builtin_models.MODELS}
SHORTLIST = (
    "aligned", "frequency", "verb-only", "additive", "relational", "density", "density-context",
    "density-correlation", "skew",
)  # fmt: skip


def scorer(model: ModelChoice | None = None, measure: MeasureChoice | None = None) -> Scorer:
    """One scorer.

    With no measure, the model's first is used. With no model, one is chosen that fits the measure.

    >>> print(scorer("relational").info, scorer(measure="r-n").info)
    relational:r-kl density-context:r-n
    """
    if model is None:
        model = DEFAULT if measure in (None, DEFAULT.measure) else _model_for(measure)
    return next(_scorers(model, measure))


def select(choices: Choices = ()) -> list[Scorer]:
    """The chosen scorers or, if there are none, the shortlist. The baseline is always among them.

    >>> [str(each.info) for each in select(["additive", "skew:cosine"])]
    ['additive:sapinc', 'additive:r-kl', 'skew:cosine', 'frequency:difference']
    """
    if isinstance(choices, str | PhraseModel | Scorer):
        choices = [choices]
    scorers: list[Scorer] = []
    for choice in choices or SHORTLIST:
        if choice == "all":
            scorers += select(list(MODELS))
        else:
            parts: Any = choice.split(":", 1) if isinstance(choice, str) else choice
            scorers += _scorers(*parts) if isinstance(parts, list | tuple) else _scorers(parts)
    named: dict[str, Scorer] = {}
    for each in *scorers, BASELINE:
        if named.setdefault(str(each.info), each) != each:
            raise CcdsError(f"two scorers are called {each.info}; give each a name of its own")
    return list(named.values())


def _scorers(model: ModelChoice, measure: MeasureChoice | None = None) -> Iterator[Scorer]:
    """A model with this measure, or else with each of its usual ones."""
    found = _find(model, "model", MODELS, PhraseModel, Scorer)
    if isinstance(found, Scorer):
        if measure not in (None, found.measure):
            raise CcdsError(f"{found.info.model} has only its own measure, {found.measure}")
        yield found
        return
    fitting = {name: each for name, each in MEASURES.items() if found.kind in each.kinds}
    for choice in found.measures if measure is None else [measure]:
        # The error for an unknown name offers only the measures that fit.
        chosen = _find(choice, "measure", MEASURES if choice in MEASURES else fitting, Measure)
        if found.kind not in chosen.kinds:
            raise CcdsError(
                f"the measure {chosen.name} does not accept the {found.kind} meanings of the model "
                f"{found.name}; choose from {', '.join(fitting)}"
            )
        composed = ComposedScorer(found, chosen)
        yield BASELINE if composed == BASELINE else composed


def _model_for(measure: MeasureChoice | None) -> str:
    kind = _find(measure, "measure", MEASURES, Measure).kinds[0]
    return {"vector": "additive", "density": "density-context", "operator": "density"}.get(
        kind, kind
    )


def _find(choice: Any, what: str, built_in: Mapping[str, Any], *classes: type) -> Any:
    """The object that a choice stands for."""
    found = choice
    if isinstance(choice, str) and "." in choice:
        if "" not in sys.path:  # A command's path lacks the working folder, unlike a notebook's.
            sys.path.append("")
        try:
            found = pkgutil.resolve_name(choice)
        except (ImportError, AttributeError, ValueError) as error:
            raise CcdsError(f"the {what} {choice} cannot be imported: {error}") from None
    elif isinstance(choice, str):
        if choice not in built_in:
            raise CcdsError(f"unknown {what} '{choice}'; choose from {', '.join(built_in)}")
        return built_in[choice]
    if not isinstance(found, classes):
        names = " or ".join(each.__name__ for each in classes)
        raise CcdsError(f"the {what} {choice} must be an instance of {names}")
    return found
