"""The built-in measures, by name."""

from collections.abc import Callable
from typing import Any

from ccds_spark.algebra.density import SINGLE, Density
from ccds_spark.measures import entropy, inclusion, order, quantum
from ccds_spark.measures.similarity import cosine, euclidean_distance, lin
from ccds_spark.scoring.composed import Kind, Measure

Function = Callable[..., Any]


def _on_vectors(name: str, description: str, function: Function, signed: bool = False) -> Measure:
    return Measure(name, function, ("vector",), description, signed, batch=True)


def _representativeness(
    name: str, divergence: str, forms: dict[Kind, Function], setting: str | None = None
) -> Measure:
    def function(u: Any, v: Any, *rest: float) -> Any:
        form = forms["density" if isinstance(u, Density) else "vector"]
        return entropy.representativeness(form(u, v, *rest))

    description = f"1 / (1 + {divergence})"
    return Measure(
        name, function, (*forms,), description, signed=False, batch=True, setting=setting
    )


def _graded_order(name: str, description: str, function: Function) -> Measure:
    return Measure(name, lambda u, v: function(u.operator, v.operator), ("density",), description)


def _entropy_difference(u: Any, v: Any) -> Any:
    of: Function = (
        quantum.von_neumann_entropy if isinstance(u, Density) else entropy.shannon_entropy
    )
    return of(v) - of(u)


_KL: dict[Kind, Function] = {"vector": entropy.kl_divergence}
_RELATIVE: dict[Kind, Function] = {"density": quantum.relative_entropy}
_JS: dict[Kind, Function] = {"vector": entropy.jensen_shannon, "density": quantum.jensen_shannon}
_SKEW: dict[Kind, Function] = {"vector": entropy.alpha_skew, "density": quantum.alpha_skew}

_ALL = [
    Measure(
        "difference", lambda u, v: (v - u)[:, 0], ("frequency",),
        "the hypothesis's number minus the premise's", batch=True,
    ),
    _representativeness("r-kl", "KL divergence, smoothed", _KL, "smoothing"),
    _representativeness("r-kl-exact", "KL divergence", _KL),
    _representativeness("r-n", "quantum relative entropy, smoothed", _RELATIVE, "smoothing"),
    _representativeness("r-n-exact", "quantum relative entropy", _RELATIVE),
    _representativeness("r-js", "Jensen-Shannon divergence", _JS),
    _representativeness("r-alpha-skew", "α-skew divergence", _SKEW, "alpha"),
    Measure(
        "entropy-difference", _entropy_difference, ("vector", "density"),
        "the hypothesis's Shannon or von Neumann entropy minus the premise's",
        signed=False, batch=True,
    ),
    _graded_order("k-e", "1 - the part of the premise that is not covered", order.k_e),
    _graded_order("k-ba", "the balance of the eigenvalues of the difference", order.k_ba),
    _graded_order(
        "k-hyp", "the largest multiple of the premise that is covered",
        lambda a, b: order.k_hyp(a, b, SINGLE),
    ),
    Measure(
        "covering", order.covering, ("operator",),
        "how fully the hypothesis covers the premise, role by role",
    ),
    _on_vectors("inclusion", "1 if the hypothesis has every feature, or 0", inclusion.inclusion),
    _on_vectors("apinc", "average precision of the premise's features", inclusion.apinc),
    _on_vectors("bapinc", "√(lin · apinc)", inclusion.bapinc),
    _on_vectors("bapinc-cosine", "√(cosine · apinc)", lambda u, v: inclusion.bapinc(u, v, cosine)),
    _on_vectors("sapinc", "apinc for dense vectors", inclusion.sapinc, signed=True),
    _on_vectors("sbapinc", "√(lin · sapinc)", inclusion.sbapinc),
    _on_vectors(
        "sbapinc-cosine", "√(cosine · sapinc)", lambda u, v: inclusion.sbapinc(u, v, cosine)
    ),
    _on_vectors("weeds-prec", "the premise's weight on shared features", inclusion.weeds_precision),
    _on_vectors("clarke-de", "the premise's weight that is covered", inclusion.clarke_de),
    _on_vectors("inv-cl", "√(clarke-de · (1 - its reverse))", inclusion.inv_cl),
    _on_vectors("lin", "the share of the weight that is on shared features", lin),
    _on_vectors("cosine", "the cosine of the angle", cosine, signed=True),
    _on_vectors(
        "euclidean", "1 / (1 + Euclidean distance)",
        lambda u, v: 1 / (1 + euclidean_distance(u, v)), signed=True,
    ),
]  # fmt: skip

MEASURES = {measure.name: measure for measure in _ALL}
