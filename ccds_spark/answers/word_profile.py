"""All that a store knows of one word."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ccds_spark._util.display import Grid, Row
from ccds_spark.algebra.density import Density
from ccds_spark.answers.contexts import ContextPair, Weighted, WordContexts
from ccds_spark.answers.shown import Shown, lemmas, listing
from ccds_spark.answers.suggestions import suggestion
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import Cause, Unscorable
from ccds_spark.lexicon.stored import StoredLexicon
from ccds_spark.measures.entropy import shannon_entropy
from ccds_spark.measures.quantum import von_neumann_entropy
from ccds_spark.relations.profiles import unit
from ccds_spark.scoring.interface import Pair
from ccds_spark.scoring.scores import score_pairs
from ccds_spark.scoring.selection import DEFAULT
from ccds_spark.syntax.phrases.tree import Word
from ccds_spark.syntax.words import TAGS, split

EIGENVECTORS = 4
CANDIDATES = 300
"""Hypernyms and hyponyms are sought among this many neighbours, and the words in its patterns."""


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
    hypernyms: list[Weighted] = field(default_factory=list)  # by the default scorer
    hyponyms: list[Weighted] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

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
            "hypernyms": _scored(self.hypernyms),
            "hyponyms": _scored(self.hyponyms),
            "missing": "; ".join(self.notes),
        }
        rows = [Row([f"{v:.3f}", lemmas(a), lemmas(b)]) for v, a, b in self.eigenvectors]
        spectrum = Grid("Leading eigenvectors", ["Eigenvalue", "One end", "The other"], rows)
        return [listing(self.word, facts), *([spectrum] if rows else [])]


def profile(lexicon: StoredLexicon, word: str, size: int) -> WordProfile:
    """`size` is the length of each list. A rare word has only some of them."""
    if len(word.split()) != 1:
        raise Unscorable(Cause.UNREADABLE, shape="one word", text=word)
    # Text that has no reading as a content word may still be in the corpus, as "the" is.
    word = max([word, *(f"{word.lower()}/{tag}" for tag in TAGS)], key=lexicon.frequency)
    if not lexicon.frequency(word):
        raise Unscorable(Cause.UNKNOWN_WORD, word=word)
    found: dict[str, Any] = {}
    notes = []
    for part in _contexts, _context_pairs, _spectrum, _relatives:
        try:
            found |= part(lexicon, word, size)
        except Unscorable as reason:
            notes.append(str(reason))
    if not found and (question := suggestion(lexicon, word)):
        notes.append(question)
    return WordProfile(word, lexicon.frequency(word), **found, notes=list(dict.fromkeys(notes)))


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


def _relatives(lexicon: StoredLexicon, word: str, size: int) -> dict[str, Any]:
    """Among the targets that have the word's tag. A proper noun's are the common nouns."""
    profiles = lexicon.profiles
    if (row := profiles.find(word)) is None:
        raise Unscorable(Cause.NO_PROFILE, word=word, seen=lexicon.frequency(word))
    rows = np.flatnonzero(lexicon.vocabulary.targets[profiles.ids])
    spelt = np.array(lexicon.vocabulary.spell(profiles.ids[rows]).to_pylist(), str)
    tag = "NOUN" if word.endswith("/PROPN") else split(word)[1]
    kept = np.char.endswith(spelt, f"/{tag}") & (rows != row)
    rows, words = rows[kept], spelt[kept]
    cosines = profiles.meanings(rows) @ profiles.meanings(np.array([row]))[0]
    nearest = np.argsort(-cosines, kind="stable")

    links, own = profiles.links("hyponyms"), np.full(len(rows), row)
    linked = np.flatnonzero(links.between(own, rows) + links.between(rows, own))
    others = words[np.union1d(nearest[:CANDIDATES], linked)].tolist()
    return {
        "neighbours": [Weighted(str(words[i]), float(cosines[i])) for i in nearest[:size]],
        "hypernyms": _best(lexicon, others, [(word, other) for other in others])[:size],
        "hyponyms": _best(lexicon, others, [(other, word) for other in others])[:size],
    }


def _best(lexicon: StoredLexicon, words: list[str], steps: list[tuple[str, str]]) -> list[Weighted]:
    pairs = [Pair(x, y, (Word(x), Word(y))) for x, y in steps]
    [scores] = score_pairs([DEFAULT], pairs, WordMeanings(lexicon, ScoreSettings())).values()
    found = (Weighted(w, float(s)) for w, s in zip(words, scores.values, strict=True) if s >= 0)
    return sorted(found, key=lambda each: -each.weight)


def _scored(words: list[Weighted]) -> str:
    return ", ".join(f"{split(word)[0]} {weight:.2f}" for word, weight in words)
