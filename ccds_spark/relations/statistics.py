"""Numbers that describe one word: above all, signs of how general it is."""

import numpy as np
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.algebra.sparse import normalised, total, with_values
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.patterns import Pattern
from ccds_spark.relations.observations import Observations
from ccds_spark.relations.profiles import EXPECTED, SHARPNESS
from ccds_spark.syntax.words import Relation

_NEIGHBOURS = 6000  # A word is compared with so many of the commonest of its class,
_SEARCHED = 16_000  # or with a sample of those, if it is not among so many itself.
_SAMPLING = 6
_BLOCK = 500  # The cosines of so many words stay in the processor's cache.


def roles(seen: Observations, kinds: csr_array) -> dict[str, Floats]:
    """How often each word plays each role, as ln(1 + count)."""
    patterns, cues = seen.patterns, seen.cues
    surest = patterns[Pattern.SUCH_AS] + patterns[Pattern.AND_OTHER]
    manners = patterns[Pattern.BY] + patterns[Pattern.THEREBY]
    wholes = cues[Cue.OF_A].T + cues[Cue.HAS] + cues[Cue.POSSESSIVE]
    alternatives = total(cues[cue] for cue in (Cue.OR, Cue.EITHER, Cue.RANGE, Cue.RATHER))
    counts = {
        "frequency": seen.frequencies,
        "rank": np.arange(len(seen.frequencies)),
        "matches": _on_either_side(kinds),
        "as_category": surest.sum(axis=1),
        "as_example": surest.sum(axis=0),
        "subjects": _on_either_side(seen.arguments[Relation.SUBJECT]),
        "objects": _on_either_side(seen.arguments[Relation.OBJECT]),
        "modifiers": _on_either_side(seen.arguments[Relation.MODIFIED]),
        "as_head": (patterns[Pattern.COMPOUND] > 0).sum(axis=1),
        "as_modifier": (patterns[Pattern.COMPOUND] > 0).sum(axis=0),
        "before_of": (patterns[Pattern.OF] > 0).sum(axis=1),
        "after_of": (patterns[Pattern.OF] > 0).sum(axis=0),
        "as_end": (manners > 0).sum(axis=1),
        "as_means": (manners > 0).sum(axis=0),
        "as_part": wholes.sum(axis=0),
        "as_whole": wholes.sum(axis=1),
        "as_place": cues[Cue.IN_A].sum(axis=0),
        "as_conjunct": _on_either_side(cues[Cue.AND] + cues[Cue.COMMA]),
        "as_alternative": _on_either_side(alternatives),
    }
    found = {name: np.log1p(count) for name, count in counts.items()}
    return found | {"specificity": _divergence(seen.windows)}


def neighbourhoods(meaning: Floats, classes: list[Bools]) -> dict[str, Floats]:
    """How close each word is to the others of its class: to most, and to the nearest two."""
    crowding, nearest, next_nearest = np.zeros((3, len(meaning)), np.float32)
    for words in map(np.flatnonzero, classes):
        commonest, sample = (meaning[words[:_NEIGHBOURS:step]] for step in (1, _SAMPLING))
        for start in range(0, len(words), _BLOCK):
            block = words[start : start + _BLOCK]
            cosines = meaning[block] @ (commonest if start < _SEARCHED else sample).T
            np.fill_diagonal(cosines[:, start:], -1)  # A word is not its own neighbour.
            best = np.arange(len(block)), cosines.argmax(axis=1)
            nearest[block], cosines[best] = cosines[best], -1
            next_nearest[block], cosines[best] = cosines.max(axis=1), nearest[block]
            cosines *= SHARPNESS
            crowding[block] = np.log(np.exp(cosines, out=cosines).mean(axis=1) + 1e-3)
    return {"crowding": crowding, "nearest": nearest, "next_nearest": next_nearest}


def expectations(
    statistics: dict[str, Floats], meaning: Floats, classes: list[Bools]
) -> dict[str, Floats]:
    """What words like each word do, by ridge regression. A rare word's own counts say little."""
    values = np.column_stack([statistics[name] for name in EXPECTED]).astype(np.float32)
    found = np.zeros_like(values)
    for words in (np.flatnonzero(own) for own in classes if own.any()):
        vectors, known = meaning[words[:_NEIGHBOURS]], values[words[:_NEIGHBOURS]]
        centre, mean = vectors.mean(axis=0), known.mean(axis=0)
        vectors = vectors - centre
        scatter = vectors.T @ vectors + np.eye(len(centre), dtype=np.float32)
        slopes = np.linalg.solve(scatter, vectors.T @ known)
        found[words] = meaning[words] @ slopes + mean - centre @ slopes
    return {f"expected_{name}": column for name, column in zip(EXPECTED, found.T, strict=True)}


def _on_either_side(matrix: csr_array) -> Floats:
    return matrix.sum(axis=0) + matrix.sum(axis=1)


def _divergence(windows: csr_array) -> Floats:
    """The KL divergence of each word's contexts from everyone's."""
    shares = normalised(windows)
    totals = windows.sum(axis=0)
    overall = totals / max(totals.sum(), 1)
    terms = shares.data * np.log(shares.data / overall[shares.indices])
    return with_values(shares, terms).sum(axis=1)
