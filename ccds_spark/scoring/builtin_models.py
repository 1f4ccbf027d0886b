"""The baselines and the papers' models, by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ccds_spark.algebra import closed_forms, updates
from ccds_spark.algebra.closed_forms import Transitive
from ccds_spark.composition import baselines, categorical, logical, operators
from ccds_spark.composition.lexical_function import lexical_function
from ccds_spark.lexicon.interface import DensityKind
from ccds_spark.scoring.composed import Kind, Meaning, PhraseModel

Compose = Callable[..., Meaning]

_INCLUSION = ("sapinc", "sbapinc", "apinc", "bapinc", "inclusion")

_FORMS: dict[str, Transitive] = {
    "copy-subject": closed_forms.copy_subject,
    "copy-object": closed_forms.copy_object,
    "copy-product": closed_forms.copy_product,
}


def _model(
    name: str, description: str, compose: Compose, *measures: str, kind: Kind = "vector"
) -> PhraseModel:
    return PhraseModel(name, compose, measures, kind, description)


def _for_sentences(model: PhraseModel) -> PhraseModel:
    return replace(model, sentences=True)


def _family(
    name: str,
    description: str,
    compose: Compose,
    kind: Kind = "vector",
    forms: dict[str, Transitive] = _FORMS,
) -> list[PhraseModel]:
    """A categorical model, which adds copy-subject to copy-object, and its other forms."""
    measure = "r-n" if kind == "density" else "r-kl"
    summed = partial(compose, transitive=closed_forms.copy_sum)
    main = _for_sentences(_model(name, description, summed, measure, kind=kind))
    variants = [
        replace(
            main,
            name=f"{name}-{suffix}",
            description=f"{name}, with {suffix} for transitive clauses",
            compose=partial(compose, transitive=form),
            variant_of=main,
        )
        for suffix, form in forms.items()
    ]
    return [main, *variants]


def _density_family(kind: DensityKind, description: str) -> list[PhraseModel]:
    forms = _FORMS | {"merged-arguments": closed_forms.merged_arguments}
    compose = partial(categorical.density, kind=kind)
    return _family(f"density-{kind}", description, compose, "density", forms)


def _hyponym_model(name: str, update: updates.Update) -> PhraseModel:
    compose = partial(categorical.updated, update=update)
    description = f"density matrices that mix what a word covers, composed by {name.title()}"
    return _model(f"hyponym-{name}", description, compose, "k-e", "k-ba", kind="density")


_ALL = [
    _model(
        "frequency", "the words' mean log frequency", baselines.frequency, "difference",
        kind="frequency",
    ),
    _model("verb-only", "the vector of the phrase's head", baselines.verb_only, "r-kl"),
    _for_sentences(
        _model("additive", "the sum of the word vectors", baselines.additive, "sapinc", "r-kl")
    ),
    _model("multiplicative", "their element-wise product", baselines.multiplicative, "r-kl"),
    *_family("relational", "a verb is diag(v) · Σ n nᵀ over its nouns", categorical.relational),
    *_family("original-relational", "a verb is Σ subj objᵀ", categorical.original_relational),
    PhraseModel(
        "lexical-function", lexical_function, ("cosine",), "vector",
        "a sum of unit vectors, in which each verb acts on its arguments", sentences=True,
    ),
    PhraseModel(
        "density", operators.operator, ("covering",), "operator",
        "operators that mix what each word covers, with a block for each role", sentences=True,
    ),
    *_density_family("context", "density matrices that mix a word's sentences"),
    *_density_family("correlation", "density matrices of context pairs, diagonally dominant"),
    *_density_family("gram", "density matrices of context pairs, in Gram form"),
    _hyponym_model("mult", updates.mult),
    _hyponym_model("phaser", updates.phaser),
    _hyponym_model("fuzz", updates.fuzz),
    _model("boolean", "the features that all words have", logical.boolean_vector, *_INCLUSION),
    _model("partial", "words are partial functions", logical.partial_function, *_INCLUSION),
    _model("skew", "words are matrices in a skew lattice", logical.skew_vector, *_INCLUSION),
    _model(
        "skew-weighted", "skew, with real weights on verbs", logical.weighted_skew_vector,
        *_INCLUSION,
    ),
]  # fmt: skip

MODELS = {model.name: model for model in _ALL}
