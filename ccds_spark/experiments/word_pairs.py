"""The first paper's word pairs: two words, seen over the two halves of a compound.

As vectors each word includes the other. Their matrices differ off the diagonal, where only one
of them should meet both halves at once.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats
from ccds_spark._util.plain import Json
from ccds_spark.algebra.density import Density
from ccds_spark.experiments import printed
from ccds_spark.experiments.cells import NO_EVIDENCE, beside, figure
from ccds_spark.experiments.recount import Recount
from ccds_spark.lexicon.densities import correlation
from ccds_spark.measures.entropy import kl_divergence, representativeness
from ccds_spark.measures.quantum import off_diagonal_shares, relative_entropy
from ccds_spark.report.sections import Grid, Row, Section


def run(recount: Recount, names: Sequence[str]) -> Json:
    """`names` has the two words, and then the two basis words."""
    words, basis = names[:2], names[2:]
    vectors = np.array([[recount.count(word, base) for base in basis] for word in words])
    matrices = [
        _matrix(vector, recount.count(word, *basis))
        for word, vector in zip(words, vectors, strict=True)
    ]
    shares = off_diagonal_shares(*matrices)
    seen = vectors.any(axis=1).all()
    return {
        "words": list(words),
        "basis": list(basis),
        "stand_for": recount.words(names),
        "vectors": vectors.tolist(),
        "matrices": np.array(matrices, int).tolist(),
        "shares": shares and list(shares),
        "r_kl": _both_ways(kl_divergence, *vectors) if seen else None,
        "r_n": _both_ways(relative_entropy, *map(Density, matrices)) if seen else None,
        "paper": {
            "shares": printed.SHARES.get(tuple(names)),
            "matrices": printed.MATRICES.get(tuple(names)),
        },
    }


def sections(studies: list[Json]) -> list[Section]:
    headings = ["Words", "Basis", "First matrix", "Second matrix", "First word's share"]
    papers = [study for study in studies if study["paper"]["matrices"]]
    grids = [
        Grid("Matrices of counts, and off-diagonal shares", headings, list(map(_counts, studies))),
        Grid(
            "The paper's matrices",
            headings[:4],
            [Row([*_names(study), *map(str, study["paper"]["matrices"])]) for study in papers],
        ),
        Grid(
            "Exact representativeness, as vectors and as matrices",
            ["Words", "Basis", "R_KL", "R_KL reversed", "R_N", "R_N reversed"],
            list(map(_entailment, studies)),
        ),
        names_grid(studies),
    ]
    facts = "Sadrzadeh et al., correlation of basis words; recounted from the tokens"
    return [Section("Word pairs", facts, grids, [])]


def names_grid(studies: list[Json]) -> Grid:
    names = {name: words for study in studies for name, words in study["stand_for"].items()}
    rows = [
        Row([name, ", ".join(f"{word} {n:,}" for word, n in words.items()) or "not in the corpus"])
        for name, words in names.items()
    ]
    return Grid("What each name stands for", ["Name", "Words, with their frequencies"], rows)


def _matrix(pairs: Floats, together: int) -> Floats:
    return correlation(pairs, (np.array([0]), np.array([1]), np.array([together])), "correlation")


def _both_ways(divergence: Callable[[Any, Any], Any], first: Any, second: Any) -> list[float]:
    divergences = np.array([divergence(first, second), divergence(second, first)])
    return representativeness(divergences).tolist()


def _names(study: Json) -> list[str]:
    return [", ".join(study["words"]), " ".join(study["basis"])]


def _counts(study: Json) -> Row:
    ours = figure(study["shares"][0]) if study["shares"] else NO_EVIDENCE
    share = beside(ours, (study["paper"]["shares"] or [])[:1])
    return Row([*_names(study), *map(str, study["matrices"]), share])


def _entailment(study: Json) -> Row:
    values = [*study["r_kl"], *study["r_n"]] if study["r_kl"] else [None] * 4
    return Row([*_names(study), *(figure(value, ".3f", NO_EVIDENCE) for value in values)])
