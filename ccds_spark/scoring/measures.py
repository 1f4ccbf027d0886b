"""The named measures, and the kinds of meaning that each accepts. Higher always means *entails*."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from ccds_spark._util.arrays import Floats
from ccds_spark.algebra.density import SINGLE
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.measures import entropy, inclusion, order, quantum
from ccds_spark.measures.entropy import representativeness
from ccds_spark.measures.similarity import cosine, euclidean_distance, lin
from ccds_spark.scoring.models import Kind

Form: TypeAlias = Callable[[Any, Any, ScoreSettings], Any]
"""(premise, hypothesis, settings) to score. Vectors come in batches, and densities one by one."""


class Measure(NamedTuple):
    description: str
    forms: dict[Kind, Form]
    signed: bool = False  # whether a vector may have negative entries


def _on_vectors(description: str, function: Callable[..., Any], signed: bool = False) -> Measure:
    return Measure(description, {"vector": lambda u, v, _: function(u, v)}, signed)


def _representativeness(description: str, **divergences: Form) -> Measure:
    def graded(divergence: Form) -> Form:
        return lambda u, v, settings: representativeness(divergence(u, v, settings))

    kinds: tuple[Kind, ...] = ("vector", "density")
    forms = {kind: graded(divergences[kind]) for kind in kinds if kind in divergences}
    return Measure(f"1 / (1 + {description})", forms)


def _graded_order(description: str, function: Callable[[Floats, Floats], float]) -> Measure:
    return Measure(description, {"density": lambda u, v, _: function(u.operator, v.operator)})


MEASURES: dict[str, Measure] = {
    # It has no form, as it belongs to the one model that gives a phrase no meaning of its own.
    "probability": Measure("the calibrated probability of entailment, at even prior odds", {}),
    "difference": Measure(
        "the hypothesis's number minus the premise's",
        {"frequency": lambda u, v, _: (v - u)[:, 0]},
        signed=True,
    ),
    "r-kl": _representativeness(
        "KL divergence, smoothed", vector=lambda u, v, s: entropy.kl_divergence(u, v, s.smoothing)
    ),
    "r-kl-exact": _representativeness(
        "KL divergence", vector=lambda u, v, _: entropy.kl_divergence(u, v)
    ),
    "r-n": _representativeness(
        "quantum relative entropy, smoothed",
        density=lambda u, v, s: quantum.relative_entropy(u, v, s.smoothing),
    ),
    "r-n-exact": _representativeness(
        "quantum relative entropy", density=lambda u, v, _: quantum.relative_entropy(u, v)
    ),
    "r-js": _representativeness(
        "Jensen-Shannon divergence",
        vector=lambda u, v, _: entropy.jensen_shannon(u, v),
        density=lambda u, v, _: quantum.jensen_shannon(u, v),
    ),
    "r-alpha-skew": _representativeness(
        "α-skew divergence",
        vector=lambda u, v, s: entropy.alpha_skew(u, v, s.alpha),
        density=lambda u, v, s: quantum.alpha_skew(u, v, s.alpha),
    ),
    "entropy-difference": Measure(
        "the hypothesis's Shannon or von Neumann entropy minus the premise's",
        {
            "vector": lambda u, v, _: entropy.shannon_entropy(v) - entropy.shannon_entropy(u),
            "density": lambda u, v, _: (
                quantum.von_neumann_entropy(v) - quantum.von_neumann_entropy(u)
            ),
        },
    ),
    "k-e": _graded_order("1 - the part of the premise that is not covered", order.k_e),
    "k-ba": _graded_order("the balance of the eigenvalues of the difference", order.k_ba),
    "k-hyp": _graded_order(
        "the largest multiple of the premise that is covered",
        lambda a, b: order.k_hyp(a, b, SINGLE),
    ),
    "inclusion": _on_vectors("1 if the hypothesis has every feature, or 0", inclusion.inclusion),
    "apinc": _on_vectors("average precision of the premise's features", inclusion.apinc),
    "bapinc": _on_vectors("√(lin · apinc)", inclusion.bapinc),
    "bapinc-cosine": _on_vectors("√(cosine · apinc)", lambda u, v: inclusion.bapinc(u, v, cosine)),
    "sapinc": _on_vectors("apinc for dense vectors", inclusion.sapinc, signed=True),
    "sbapinc": _on_vectors("√(lin · sapinc)", inclusion.sbapinc),
    "sbapinc-cosine": _on_vectors(
        "√(cosine · sapinc)", lambda u, v: inclusion.sbapinc(u, v, cosine)
    ),
    "weeds-prec": _on_vectors("the premise's weight on shared features", inclusion.weeds_precision),
    "clarke-de": _on_vectors("the premise's weight that is covered", inclusion.clarke_de),
    "inv-cl": _on_vectors("√(clarke-de · (1 - its reverse))", inclusion.inv_cl),
    "lin": _on_vectors("the share of the weight that is on shared features", lin),
    "cosine": _on_vectors("the cosine of the angle", cosine, signed=True),
    "euclidean": _on_vectors(
        "1 / (1 + Euclidean distance)", lambda u, v: 1 / (1 + euclidean_distance(u, v)), signed=True
    ),
}
