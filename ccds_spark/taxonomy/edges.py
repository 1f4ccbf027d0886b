"""Find is-a edges, and score each by the classifier and by the edges around it.

Patterns and compounds propose the first edges. Those propose more: a noun may be a kind of what
its hypernyms are, and of what the nouns that it is listed with are.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from ccds_spark._util.arrays import Bools, Floats, Ints, spans
from ccds_spark._util.memory import collector_paused
from ccds_spark.algebra.sparse import row_numbers, strongest, with_values
from ccds_spark.errors import Reason
from ccds_spark.relations.labels import Label
from ccds_spark.relations.profiles import LINKED_BY, Profiles
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.words import TAGS, split

MIN_COUNT = 5

WEIGHTS = {
    "bias": -4.87,
    "classifier": 0.34,  # its log odds for the edge
    "siblings": -0.59,  # its log probability that the two are siblings
    "cosine": 2.92,
    "conjuncts": 0.72,  # how far the nouns listed with the word have this hypernym
    "chains": 0.84,  # how far the word's other hypernyms have it
    "category": 0.72,  # the mean belief in the hypernym's other edges from below
    "anchored": 0.36,  # how much stands above the hypernym, which is little for a vague one
    "rivals": -0.79,  # how many hypernyms the word has
    "head": 1.51,  # whether the word is a compound, and the hypernym its head
    "head_cosine": -1.88,
    "ending": 1.97,  # likewise for a compound written as one word, such as "seabird"
}
"""Of a logistic regression. `scripts/taxonomy_quality.py --fit` fits it to half of the words."""

# Most pattern matches are accidents. Few true edges fail these two tests, which cost far less
# than the classifier.
_MIN_COSINE = 0.1
_MIN_FREQUENCY_RATIO = 0.1  # of the hypernym to the word

_MIN_SUPPORT = 0.05  # for an edge that only other edges propose
_PARENTS = 12  # of each word, that may support other edges

_PATTERNS = {"such_as": "{y} such as {x}", "like": "{y} like {x}", "is_a": "{x} is a(n) {y}"}

PREDICTION = np.dtype([("belief", "f4"), ("siblings", "f4"), ("is_known", "?")])

Classify: TypeAlias = Callable[[Ints, Ints], np.ndarray]
"""Runs `classify` on pairs of rows, perhaps elsewhere."""


class Support(NamedTuple):
    """For each edge from x to y, the paths from x to some z, and from z to y."""

    total: Floats
    best: Ints  # the z of the strongest, or -1


@collector_paused()
def classify(relations: WordRelations, x: Ints, y: Ints) -> np.ndarray:
    """A `PREDICTION` for each pair by itself. `is_known` means that outside knowledge decided."""
    pairs = list(zip(relations.profiles.spell(x), relations.profiles.spell(y), strict=True))
    found = np.zeros(len(pairs), PREDICTION)
    for row, relation in enumerate(relations.relate(pairs)):
        if not isinstance(relation, Reason):
            chances, is_known = relation.probabilities, relation.source != "corpus"
            # The classifier often takes a close hypernym for a synonym.
            belief = chances[Label.HYPERNYM] + (0 if is_known else chances[Label.SYNONYM] / 2)
            found[row] = belief, chances[Label.SIBLING], is_known
    return found


class Nouns:
    """The nouns and compounds that a taxonomy may have, as rows of the profiles."""

    def __init__(self, profiles: Profiles) -> None:
        self.profiles = profiles
        self.mask: Bools = profiles.column("tag") == TAGS.index("NOUN")
        self.mask &= profiles.column("count") >= MIN_COUNT
        self.size = len(self.mask)

    @cached_property
    def lemmas(self) -> list[str]:
        return [split(word)[0] for word in self.profiles.spell(np.arange(self.size))]

    @cached_property
    def conjuncts(self) -> csr_array:
        """The nouns that each is listed with, weighted by likeness. A row sums to less than 1."""
        listed = self._lists("conjuncts")
        rows = row_numbers(listed)
        weights = listed.data * np.exp(6 * (self.profiles.cosines(rows, listed.indices) - 1))
        return with_values(listed, weights / (1 + np.bincount(rows, weights)[rows]))

    def proposed(self) -> tuple[Ints, Ints]:
        """The pairs that a pattern links, and each compound with its head."""
        x, y = self.plausible(self._lists("hyponyms").T.tocsr() + self._lists("hypernyms"))
        heads = self.profiles.column("head")
        compounds = np.flatnonzero(self.mask & (heads >= 0) & self.mask[heads])
        others = heads[x] != y
        return np.append(x[others], compounds), np.append(y[others], heads[compounds])

    def plausible(self, pairs: csr_array) -> tuple[Ints, Ints]:
        x, y = pairs.nonzero()
        counts = self.profiles.column("count")
        kept = (x != y) & (counts[y] > _MIN_FREQUENCY_RATIO * counts[x])
        kept[kept] = self.profiles.cosines(x[kept], y[kept]) > _MIN_COSINE
        return x[kept], y[kept]

    def matrix(self, x: Ints, y: Ints, values: Floats) -> csr_array:
        return csr_array((values.astype(np.float32), (x, y)), shape=(self.size, self.size))

    def _lists(self, name: str) -> csr_array:
        nouns = np.flatnonzero(self.mask)
        owners, others, weights = self.profiles.lists(name).of(nouns)
        kept = self.mask[others]
        return self.matrix(nouns[owners[kept]], others[kept], weights[kept])


class Edges:
    """Edges from words x to hypernyms y, which may have cycles."""

    def __init__(self, nouns: Nouns, x: Ints, y: Ints, predictions: np.ndarray) -> None:
        self.nouns, self.x, self.y, self.predictions = nouns, x, y, predictions
        self._beliefs = predictions["belief"].clip(1e-3, 1 - 1e-3)
        self._is_head = nouns.profiles.column("head")[x] == y
        parents = strongest(nouns.matrix(x, y, self._beliefs**2), _PARENTS)
        self._conjuncts = _support(nouns.conjuncts, parents, x, y)
        self._chains = _support(parents, parents, x, y)

    def features(self) -> dict[str, np.ndarray]:
        """What `WEIGHTS` weighs."""
        x, y, beliefs, size = self.x, self.y, self._beliefs, self.nouns.size
        cosines, lemmas = self.nouns.profiles.cosines(x, y), self.nouns.lemmas
        pairs = zip(x.tolist(), y.tolist(), strict=True)
        return {
            "bias": np.ones(len(x)),
            "classifier": logit(beliefs),
            "siblings": np.log(self.predictions["siblings"] + 0.01),
            "cosine": cosines,
            "conjuncts": np.sqrt(self._conjuncts.total),
            "chains": np.sqrt(self._chains.total),
            "category": (np.bincount(y, beliefs)[y] - beliefs) / (np.bincount(y)[y] + 2),
            "anchored": np.log1p(np.bincount(x, beliefs**2, size)[y]),
            "rivals": np.log1p(np.bincount(x, beliefs)[x]),
            "head": self._is_head,
            "head_cosine": self._is_head * cosines,
            "ending": np.array([_ends_in(lemmas[a], lemmas[b]) for a, b in pairs], bool),
        }

    @cached_property
    def scores(self) -> Floats:
        weighed = expit(sum(WEIGHTS[name] * values for name, values in self.features().items()))
        return np.where(self.predictions["is_known"], self._beliefs, weighed).round(4)

    def proposed(self) -> tuple[Ints, Ints]:
        """The new pairs that the best of these edges lead to."""
        nouns = self.nouns
        parents = strongest(nouns.matrix(self.x, self.y, self.scores**2), 5)
        supported = (nouns.conjuncts @ parents).maximum(parents @ parents) > _MIN_SUPPORT
        return nouns.plausible(supported > nouns.matrix(self.x, self.y, np.ones(len(self.x))))

    def evidence(self, rows: Ints) -> Iterator[str]:
        """For some edges, what the corpus shows."""
        lemmas = self.nouns.lemmas
        counts = self.nouns.profiles.counts(self.x[rows], self.y[rows]).astype(int)
        matches = counts[:, [LINKED_BY.index(name) for name in _PATTERNS]].tolist()
        for row, own in zip(rows.tolist(), matches, strict=True):
            x, y = lemmas[self.x[row]], lemmas[self.y[row]]
            patterns = zip(_PATTERNS.values(), own, strict=True)
            facts = [
                f'"{wording.format(x=x, y=y)}" {count}' for wording, count in patterns if count
            ]
            if self._is_head[row] or _ends_in(x, y):
                facts.append(f"ends in {y}")
            for wording, support in ("listed with", self._conjuncts), ("a kind of", self._chains):
                if (other := support.best[row]) >= 0:
                    facts.append(f"{wording} {lemmas[other]}, which is a kind of {y}")
            if self.predictions["is_known"][row]:
                facts.append("outside knowledge")
            else:
                facts.append(f"classifier {self._beliefs[row]:.2f}")
            yield "; ".join(facts).replace("_", " ")


def find_edges(nouns: Nouns, classify_pairs: Classify) -> Edges:
    x, y = nouns.proposed()
    first = Edges(nouns, x, y, classify_pairs(x, y))
    more_x, more_y = first.proposed()
    predictions = np.append(first.predictions, classify_pairs(more_x, more_y))
    return Edges(nouns, np.append(x, more_x), np.append(y, more_y), predictions)


def _support(first: csr_array, second: csr_array, x: Ints, y: Ints) -> Support:
    sizes = np.diff(first.indptr)[x]
    entries, edges = spans(first.indptr[x], sizes), np.repeat(np.arange(len(x)), sizes)
    middles = first.indices[entries]
    onward = second[middles, y[edges]] if len(entries) else np.empty(0)
    strengths = first.data[entries] * onward
    # A doubtful step counts for a little, but is not shown as evidence.
    shown = np.flatnonzero((onward > 0.25) & (strengths > _MIN_SUPPORT))
    shown = shown[np.argsort(-strengths[shown], kind="stable")]
    supported, firsts = np.unique(edges[shown], return_index=True)
    best = np.full(len(x), -1)
    best[supported] = middles[shown[firsts]]
    return Support(np.bincount(edges, strengths, len(x)).astype(float), best)


def _ends_in(word: str, ending: str) -> bool:
    """Whether one word is another after at least three more letters, and so not after "un"."""
    return "_" not in word and word.endswith(ending) and len(word) >= len(ending) + 3 >= 6
