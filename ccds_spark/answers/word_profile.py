"""All that a store knows of one word."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ccds_spark._util.display import Grid, Row
from ccds_spark.algebra.density import Density
from ccds_spark.answers.contexts import ContextPair, Weighted, WordContexts
from ccds_spark.answers.shown import Shown, lemmas, listing, quoted
from ccds_spark.answers.suggestions import suggestion
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.measures.entropy import shannon_entropy
from ccds_spark.measures.quantum import von_neumann_entropy
from ccds_spark.relations.classifier import RARE
from ccds_spark.relations.labels import Label, WordRelation
from ccds_spark.relations.profiles import unit
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.search.index import Sentence, SentenceIndex
from ccds_spark.search.quotations import quote
from ccds_spark.syntax.words import TAGS, split

EIGENVECTORS = 4
CANDIDATES = 300
"""Related words are sought among this many neighbours, and as many that patterns link it to."""

LEAST_PROBABILITY = 0.25


class Eigenvector(NamedTuple):
    """Its sign is arbitrary, so it has two ends: the word's own contexts that lie towards each."""

    eigenvalue: float
    words: list[str]
    opposite: list[str]


@dataclass(frozen=True, repr=False)
class WordProfile(Shown):
    """Lists go from the strongest. `notes` says why any part is missing."""

    word: str
    frequency: int
    contexts: list[Weighted] = field(default_factory=list)  # by PPMI · ln(1 + count)
    context_pairs: list[ContextPair] = field(default_factory=list)
    entropy: float | None = None  # Shannon's, of its counts over the basis, in nats
    density_entropy: float | None = None  # von Neumann's, of its context density
    eigenvectors: list[Eigenvector] = field(default_factory=list)
    neighbours: list[Weighted] = field(default_factory=list)  # by cosine
    synonyms: list[Weighted] = field(default_factory=list)  # by the relation's probability
    opposites: list[Weighted] = field(default_factory=list)
    hypernyms: list[Weighted] = field(default_factory=list)
    hyponyms: list[Weighted] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Sentences of the corpus, by the other word that each shows it with, or else by itself.
    quotes: dict[str, Sentence] = field(default_factory=dict)

    def grids(self) -> list[Grid]:
        entropies = {"contexts": self.entropy, "density matrix": self.density_entropy}
        pairs = (
            f"{split(a)[0]} + {split(b)[0]} {together:,}" for a, b, together in self.context_pairs
        )
        facts = {
            "frequency": f"{self.frequency:,}",
            "contexts": lemmas(each.word for each in self.contexts),
            "context pairs": ", ".join(pairs),
            "entropy": ", ".join(f"{v:.2f} ({k})" for k, v in entropies.items() if v is not None),
            "neighbours": _scored(self.neighbours),
            "synonyms": _scored(self.synonyms),
            "opposites": _scored(self.opposites),
            "hypernyms": _scored(self.hypernyms),
            "hyponyms": _scored(self.hyponyms),
            "missing": "; ".join(self.notes),
        }
        rows = [Row([f"{v:.3f}", lemmas(a), lemmas(b)]) for v, a, b in self.eigenvectors]
        spectrum = Grid("Leading eigenvectors", ["Eigenvalue", "One end", "The other"], rows)
        quotes = [row for word, each in self.quotes.items() for row in quoted(split(word)[0], each)]
        others = spectrum, Grid("In the corpus", [], quotes)
        return [listing(self.word, facts), *(grid for grid in others if grid.rows)]


def profile(
    lexicon: StoredLexicon, relations: WordRelations, index: SentenceIndex, word: str, size: int
) -> WordProfile:
    """`size` is the length of each list. A rare word has only some of them."""
    if len(word.split()) != 1:
        raise Unscorable(Cause.UNREADABLE, shape="one word", text=word)
    # Text that has no reading as a content word may still be in the corpus, as "the" is.
    word = max([word, *(f"{word.lower()}/{tag}" for tag in TAGS)], key=lexicon.frequency)
    if not lexicon.frequency(word):
        raise Unscorable(Cause.UNKNOWN_WORD, word=word)
    found: dict[str, Any] = {}
    notes = []
    parts = _contexts, _context_pairs, _spectrum, partial(_relatives, relations=relations)
    for part in parts:
        try:
            found |= part(lexicon, word, size)
        except Unscorable as reason:
            notes.append(str(reason))
    if not found and (question := suggestion(lexicon, word)):
        notes.append(question)
    found["quotes"] = _quotes(lexicon, index, word, found)
    return WordProfile(word, lexicon.frequency(word), **found, notes=list(dict.fromkeys(notes)))


def _quotes(
    lexicon: StoredLexicon, index: SentenceIndex, word: str, found: dict[str, Any]
) -> dict[str, Sentence]:
    """A sentence for the first word of each list."""
    ask = partial(quote, index, lexicon.vocabulary, size=1)
    quotes: dict[str, Sentence] = {}
    for name in "contexts", "synonyms", "opposites", "hypernyms", "hyponyms":
        for other, _ in found.get(name, [])[:1]:
            for sentence in ask([word, other], kinds=name.startswith("hyp")):
                if sentence not in quotes.values():
                    quotes[other] = sentence
    return quotes or dict(zip([word], ask([word], kinds=False), strict=False))


def _contexts(lexicon: StoredLexicon, word: str, size: int) -> dict[str, Any]:
    contexts = WordContexts(lexicon, word)
    entropy = float(shannon_entropy(contexts.counts)) if contexts.counts.any() else None
    return {"contexts": contexts.strongest(size), "entropy": entropy}


def _context_pairs(lexicon: StoredLexicon, word: str, size: int) -> dict[str, Any]:
    return {"context_pairs": WordContexts(lexicon, word).correlated(size)}


def _spectrum(lexicon: StoredLexicon, word: str, size: int) -> dict[str, Any]:
    matrix = lexicon.density(word, "context")
    if not matrix.any():
        raise Unscorable(Cause.NEVER_SEEN_WITH, word=word, what="a context")
    density, contexts, found = Density(matrix), WordContexts(lexicon, word), []
    leading = list(zip(density.eigenvalues, density.eigenvectors.T, strict=True))[::-1]
    for value, vector in leading[: min(EIGENVECTORS, density.rank)]:
        # Unweighted, every word's list would be the same few words that occur everywhere.
        along = contexts.salience * (unit(lexicon.projection) @ vector)
        along *= np.sign(along[np.abs(along).argmax()])
        ends = (contexts.strongest((size + 1) // 2, sign * along) for sign in (1, -1))
        found.append(Eigenvector(float(value), *([each.word for each in end] for end in ends)))
    return {"density_entropy": von_neumann_entropy(density), "eigenvectors": found}


def _relatives(
    lexicon: StoredLexicon, word: str, size: int, relations: WordRelations
) -> dict[str, Any]:
    """Among the words of its class that are common enough to be targets."""
    profiles = relations.profiles
    if (row := profiles.find(word)) is None:
        raise Unscorable(Cause.NO_PROFILE, word=word, seen=lexicon.frequency(word))
    tag = TAGS.index("NOUN" if word.endswith("/PROPN") else str(split(word)[1]))
    ids, counts = profiles.column("id"), profiles.column("count")
    is_target = np.where(ids >= 0, lexicon.vocabulary.targets[ids], counts >= RARE)
    rows = np.flatnonzero(is_target & (profiles.column("tag") == tag))
    rows = rows[rows != row]
    own = np.full(len(rows), row)
    cosines = profiles.vectors("meaning", rows) @ profiles.vectors("meaning", np.array([row]))[0]
    nearest = np.argsort(-cosines, kind="stable")
    links = (profiles.counts(own, rows) + profiles.counts(rows, own)).sum(axis=1)
    linked = np.argsort(-links, kind="stable")[: min(CANDIDATES, np.count_nonzero(links))]
    chosen = np.union1d(nearest[:CANDIDATES], linked)
    others = profiles.spell(rows[chosen])
    related = relations.relate([(word, other) for other in others])
    known = [
        (other, cosine, each.probabilities)
        for other, cosine, each in zip(others, cosines[chosen], related, strict=True)
        if isinstance(each, WordRelation)
    ]

    def best(label: Label, least_cosine: float = -1, least: float = 0) -> list[Weighted]:
        found = [Weighted(w, float(p[label])) for w, cosine, p in known if cosine >= least_cosine]
        return sorted((each for each in found if each.weight >= least), key=lambda e: -e.weight)[
            :size
        ]

    # Many words have no synonym or opposite, and of so many candidates some would pass by chance.
    likely = 0.75 * cosines.max(initial=0), LEAST_PROBABILITY
    neighbours = profiles.spell(rows[nearest[:size]]), cosines[nearest[:size]].tolist()
    return {
        "neighbours": list(map(Weighted, *neighbours)),
        "synonyms": best(Label.SYNONYM, *likely),
        "opposites": best(Label.ANTONYM, *likely),
        "hypernyms": best(Label.HYPERNYM),
        "hyponyms": best(Label.HYPONYM),
    }


def _scored(words: list[Weighted]) -> str:
    return ", ".join(f"{split(word)[0]} {weight:.2f}" for word, weight in words)
