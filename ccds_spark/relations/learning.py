"""From counts to what the default scorer knows of each word: vectors, traits and links.

Words are numbered from the commonest, so nothing here depends on a store's word ids.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, hstack

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.algebra.sparse import normalised, strongest, with_values
from ccds_spark.algebra.svd import randomised_svd
from ccds_spark.counting.patterns import HYPONYMY, Pattern
from ccds_spark.measures.association import ppmi, salience
from ccds_spark.relations.profiles import SPACES, encode, unit
from ccds_spark.syntax.words import Relation

FIT_WORDS = 10_000
"""The spaces are fitted to this many of the commonest words, and the rest are projected."""

CONTEXTS = 8_000
"""How many of the commonest words are contexts in each grammatical relation."""

MEMBERS = 128
COORDINATES = 64
"""How many of a word's strongest links are kept. These set the cost of scoring a pair."""


class Observations(NamedTuple):
    """Every matrix has a row for each word, and all but `windows` a column for each too."""

    frequencies: Floats
    names: Bools
    windows: csr_array  # word, basis word
    arguments: Mapping[Relation, csr_array]  # predicate, noun
    patterns: Mapping[Pattern, csr_array]  # Y, X

    def matches(self, *patterns: Pattern) -> csr_array:
        return sum((self.patterns[pattern] for pattern in patterns[1:]), self.patterns[patterns[0]])


class Learnt(NamedTuple):
    vectors: dict[str, Floats]
    traits: dict[str, Floats]
    links: dict[str, csr_array]

    def tables(self, ids: Ints) -> Iterator[tuple[str, pa.Table]]:
        """Each table's name and rows, given the words' ids in a store."""
        order = np.argsort(ids)
        columns: dict = {"word": ids[order]}
        columns |= {name: each[order].astype(np.float32) for name, each in self.traits.items()}
        columns |= {f"{name}_vector": encode(each[order]) for name, each in self.vectors.items()}
        yield "profiles", pa.table(columns)
        for table, matrix in self.links.items():
            links = matrix.tocoo()
            words, others = ids[links.row], ids[links.col]
            order = np.argsort(words.astype(np.int64) << 32 | others)
            rows = [words[order], others[order], links.data[order].astype(np.float32)]
            yield table, pa.table(rows, ["word", "other", "weight"])


def learn_profiles(seen: Observations) -> Learnt:
    hyponyms = seen.matches(*HYPONYMY)
    # Names far outnumber nouns in these patterns, and would crowd them out of every summary.
    kinds = _without_columns(hyponyms, seen.names)
    coordinates = (seen.patterns[Pattern.AND] + seen.patterns[Pattern.AND].T).tocsr()

    relations = [*seen.arguments.values(), kinds]
    syntax = _syntax_space([*relations, *(each.T.tocsr() for each in relations), coordinates])
    topic = _topic_space(seen.windows)
    # Names have no windows, so theirs are predicted from their syntax.
    common = np.flatnonzero(~seen.names)[:FIT_WORDS]
    topic[seen.names] = syntax[seen.names] @ np.linalg.lstsq(syntax[common], topic[common], 1e-3)[0]

    # The low-rank smoothing of Roller et al. (2018): PPMI(x, y) ≈ below(x) · above(y).
    _, above = randomised_svd(_without_empty_rows(ppmi(kinds).T.tocsr()), SPACES["above"])
    below = ppmi(hyponyms).T @ above

    predicates = seen.arguments[Relation.SUBJECT] + seen.arguments[Relation.OBJECT]
    predicates = _without_columns(predicates + seen.arguments[Relation.MODIFIED], seen.names)
    links = {
        "hyponyms": hyponyms,
        "associations": ppmi(kinds),
        "members": strongest(salience(kinds) + salience(predicates), MEMBERS),
        "coordinates": strongest(salience(_without_columns(coordinates, seen.names)), COORDINATES),
    }
    traits = _traits(seen, kinds) | {"breadth": np.linalg.norm(above, axis=1)}
    vectors = {"topic": topic, "syntax": syntax, "below": below, "above": above}
    return Learnt(vectors, traits, links)


def _topic_space(windows: csr_array) -> Floats:
    weights = salience(windows).sqrt()
    return _reduce(weights, weights[:FIT_WORDS].toarray(), SPACES["topic"])


def _syntax_space(relations: Sequence[csr_array]) -> Floats:
    weights = ppmi(hstack([each[:, :CONTEXTS] for each in relations], format="csr"), 0.75)
    weights.eliminate_zeros()
    common = weights[:FIT_WORDS]
    # At equal length, the commonest words do not take all the dimensions.
    scaled = normalised(common * common).sqrt()
    return _reduce(weights, scaled, SPACES["syntax"])


def _reduce(weights: csr_array, fitted: csr_array | Floats, rank: int) -> Floats:
    """U√Σ at unit length, which serves similarity better than UΣ (Levy et al. 2015)."""
    values, directions = randomised_svd(fitted, rank)
    return unit(weights @ (directions / np.sqrt(np.maximum(values, 1e-9))))


def _traits(seen: Observations, kinds: csr_array) -> dict[str, Floats]:
    """Signs of how general a word is."""
    surest = _without_columns(seen.matches(Pattern.SUCH_AS, Pattern.AND_OTHER), seen.names)
    subjects, objects = seen.arguments[Relation.SUBJECT], seen.arguments[Relation.OBJECT]
    manners = seen.matches(Pattern.BY, Pattern.THEREBY)
    counts = {
        "frequency": seen.frequencies,
        "matches": kinds.sum(axis=0) + kinds.sum(axis=1),
        "as_category": surest.sum(axis=1),
        "as_example": surest.sum(axis=0),
        "subjects": subjects.sum(axis=0) + subjects.sum(axis=1),
        "objects": objects.sum(axis=0) + objects.sum(axis=1),
        "as_head": (seen.patterns[Pattern.COMPOUND] > 0).sum(axis=1),
        "as_modifier": (seen.patterns[Pattern.COMPOUND] > 0).sum(axis=0),
        "after_of": (seen.patterns[Pattern.OF] > 0).sum(axis=0),
        "as_end": (manners > 0).sum(axis=1),
        "as_means": (manners > 0).sum(axis=0),
    }
    return {
        "rank": np.arange(len(seen.names), dtype=np.float32),
        "name": seen.names.astype(np.float32),
        "specificity": _divergence(seen.windows),
        **{name: np.log1p(count) for name, count in counts.items()},
    }


def _divergence(windows: csr_array) -> Floats:
    """The KL divergence of each word's contexts from everyone's."""
    shares = normalised(windows)
    totals = windows.sum(axis=0)
    overall = totals / max(totals.sum(), 1)
    terms = shares.data * np.log(shares.data / overall[shares.indices])
    return with_values(shares, terms).sum(axis=1)


def _without_columns(matrix: csr_array, dropped: Bools) -> csr_array:
    kept = with_values(matrix, matrix.data * ~dropped[matrix.indices]).copy()
    kept.eliminate_zeros()
    return kept


def _without_empty_rows(matrix: csr_array) -> csr_array:
    return matrix[np.flatnonzero(np.diff(matrix.indptr))]
