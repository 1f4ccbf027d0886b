"""The named models. Each takes a phrase to a meaning of one kind."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra import closed_forms, updates
from ccds_spark.algebra.closed_forms import Transitive
from ccds_spark.algebra.density import Density
from ccds_spark.composition import baselines, categorical, logical
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.syntax.phrases.tree import Phrase

Kind: TypeAlias = Literal["frequency", "vector", "density", "alignment"]
Compose: TypeAlias = Callable[[WordMeanings, Phrase], Floats | Density]


class PhraseModel(NamedTuple):
    description: str
    compose: Compose | None  # None if it compares two phrases word by word
    measures: tuple[str, ...]  # its usual ones, the first being its default
    kind: Kind = "vector"
    variant_of: str | None = None  # a model that differs from it only on transitive clauses


_KL = ("r-kl",)
_INCLUSION = ("sapinc", "sbapinc", "apinc", "bapinc", "inclusion")

_FORMS: dict[str, Transitive] = {
    "copy-subject": closed_forms.copy_subject,
    "copy-object": closed_forms.copy_object,
    "copy-product": closed_forms.copy_product,
}


def _family(
    name: str,
    description: str,
    model: Callable[[WordMeanings, Phrase, Transitive], Floats | Density],
    kind: Kind = "vector",
    forms: dict[str, Transitive] = _FORMS,
) -> dict[str, PhraseModel]:
    """A categorical model, which adds copy-subject to copy-object, and its other forms."""

    def compose(form: Transitive) -> Compose:
        return lambda words, phrase: model(words, phrase, form)

    measures = ("r-n",) if kind == "density" else _KL
    models = {name: PhraseModel(description, compose(closed_forms.copy_sum), measures, kind)}
    for suffix, form in forms.items():
        variant = f"{name}, with {suffix} for transitive clauses"
        models[f"{name}-{suffix}"] = PhraseModel(variant, compose(form), measures, kind, name)
    return models


def _density_family(kind: DensityKind, description: str) -> dict[str, PhraseModel]:
    forms = _FORMS | {"merged-arguments": closed_forms.merged_arguments}
    model = partial(categorical.density, kind=kind)
    return _family(f"density-{kind}", description, model, "density", forms)


def _hyponym_model(name: str, update: updates.Update) -> dict[str, PhraseModel]:
    compose = partial(categorical.updated, update=update)
    description = f"density matrices that mix what a word covers, composed by {name.title()}"
    return {f"hyponym-{name}": PhraseModel(description, compose, ("k-e", "k-ba"), "density")}


MODELS: dict[str, PhraseModel] = {
    "frequency": PhraseModel(
        "the words' mean log frequency", baselines.frequency, ("difference",), "frequency"
    ),
    "aligned": PhraseModel(
        "each word entails its counterpart, by patterns and contexts",
        None,
        ("probability",),
        "alignment",
    ),
    "verb-only": PhraseModel("the vector of the phrase's head", baselines.verb_only, _KL),
    "additive": PhraseModel("the sum of the word vectors", baselines.additive, ("sapinc", *_KL)),
    "multiplicative": PhraseModel("their element-wise product", baselines.multiplicative, _KL),
    **_family("relational", "a verb is diag(v) · Σ n nᵀ over its nouns", categorical.relational),
    **_family("original-relational", "a verb is Σ subj objᵀ", categorical.original_relational),
    **_density_family("context", "density matrices that mix a word's sentences"),
    **_density_family("correlation", "density matrices of context pairs, diagonally dominant"),
    **_density_family("gram", "density matrices of context pairs, in Gram form"),
    **_hyponym_model("mult", updates.mult),
    **_hyponym_model("phaser", updates.phaser),
    **_hyponym_model("fuzz", updates.fuzz),
    "boolean": PhraseModel("the features that all words have", logical.boolean_vector, _INCLUSION),
    "partial": PhraseModel("words are partial functions", logical.partial_function, _INCLUSION),
    "skew": PhraseModel("words are matrices in a skew lattice", logical.skew_vector, _INCLUSION),
    "skew-weighted": PhraseModel(
        "skew, with real weights on verbs", logical.weighted_skew_vector, _INCLUSION
    ),
}
