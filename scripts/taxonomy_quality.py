"""How many of a taxonomy's best edges WordNet confirms, over all senses.

    python scripts/taxonomy_quality.py --store STORE --wordnet /usr/share/wordnet [--fit] [--unseen]

The edges' weights are fitted to the words of one half, chosen by a hash. So the figures that count
are those of the other half, on half as many edges.
"""

import argparse
import zlib
from functools import cache, partial

import numpy as np
from benchmarks.bench import markdown
from sklearn.linear_model import LogisticRegression

from ccds_spark import Model
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.fitting import fit_to_wordnet
from ccds_spark.relations.heads import head_of
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.relations.wordnet import Key, WordNet
from ccds_spark.stages.taxonomy import ordered
from ccds_spark.syntax.words import split
from ccds_spark.taxonomy import MIN_SCORE
from ccds_spark.taxonomy.edges import WEIGHTS, Edges, Nouns, classify, find_edges

SIZES = 1_000, 5_000, 20_000
MIN_FITTED_BELIEF = 0.07  # Far more edges lie below this, and would decide the fit.


class Gold:
    def __init__(self, location: str) -> None:
        self._wordnet = WordNet(location)
        self._senses, self._above = cache(self._find_senses), cache(self._find_above)

    def confirms(self, word: str, hypernym: str) -> bool | None:
        """None if it lacks a word. A synonym is not confirmed."""
        below, above = self._senses(word), self._senses(hypernym)
        return any(self._above(key) & above for key in below) if below and above else None

    def _find_senses(self, word: str) -> set[Key]:
        tagged = (f"{split(word)[0]}/{tag}" for tag in ("NOUN", "PROPN"))
        return {key for each in tagged for key in self._wordnet.senses(each)}

    def _find_above(self, key: Key) -> set[Key]:
        parents = self._wordnet.follow([key], "@", "@i")
        return set(parents).union(*map(self._above, parents))


def is_held_out(word: str) -> bool:
    return zlib.crc32(word.encode()) % 2 == 1


def is_trivial(word: str, hypernym: str) -> bool:
    """Whether spelling alone gives the edge, as from "lung cancer" or from "seabird"."""
    return head_of(word) == hypernym or word.endswith(hypernym)


def spelt(edges: Edges) -> list[tuple[str, str]]:
    return list(zip(*map(edges.nouns.profiles.spell, (edges.x, edges.y)), strict=True))


def fit(edges: Edges, gold: Gold) -> dict[str, float]:
    labels = [None if is_held_out(pair[0]) else gold.confirms(*pair) for pair in spelt(edges)]
    features = edges.features()
    kept = (edges.predictions["belief"] > MIN_FITTED_BELIEF) | features["head"]
    kept &= np.array([label is not None for label in labels])
    regression = LogisticRegression(fit_intercept=False, max_iter=1000)
    regression.fit(np.column_stack(list(features.values()))[kept], np.array(labels)[kept] == 1)
    return dict(zip(features, regression.coef_[0].round(2).tolist(), strict=True))


def table(edges: Edges, gold: Gold, min_score: float) -> str:
    found = ordered(edges, None, min_score).to_pydict()
    pairs = zip(found["word"], found["hypernym"], strict=True)
    every = [pair for pair in pairs if gold.confirms(*pair) is not None]
    held_out = [pair for pair in every if is_held_out(pair[0])]
    alone = map(spelt(edges).__getitem__, np.argsort(-edges.predictions["belief"]))
    baseline = [pair for pair in alone if is_held_out(pair[0]) and gold.confirms(*pair) is not None]

    def row(name: str, ranked: list[tuple[str, str]], share: float) -> list[str]:
        cells = [name]
        for size in SIZES:
            best = ranked[: round(size * share)]
            right = np.mean([gold.confirms(*pair) is True for pair in best])
            trivial = np.mean([is_trivial(*pair) for pair in best])
            short = f" of only {len(best):,}" if len(best) < size * share else ""
            cells.append(f"{right:.1%}{short} ({trivial:.0%})")
        return cells

    rows = [
        row("Held-out words", held_out, 0.5),
        row("The same, less trivial edges", [p for p in held_out if not is_trivial(*p)], 0.5),
        row("The same, by the classifier alone", baseline, 0.5),
        row("All words", every, 1),
    ]
    return markdown(["Confirmed (trivial)", *(f"Best {size:,}" for size in SIZES)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--store", required=True)
    parser.add_argument("--wordnet", required=True)
    parser.add_argument("--min-score", type=float, default=MIN_SCORE)
    parser.add_argument("--fit", action="store_true", help="print new weights, and use them")
    parser.add_argument("--unseen", action="store_true",
                        help="refit the classifier too, without the held-out edges")  # fmt: skip
    options = parser.parse_args()
    model, gold = Model.open(options.store), Gold(options.wordnet)
    nouns = Nouns(model.lexicon.profiles)
    edges = find_edges(nouns, partial(classify, model.meanings().relations))
    if options.fit:
        WEIGHTS.update(fit(edges, gold))
        print(WEIGHTS)
    if options.unseen:
        words, hypernyms = zip(*(p for p in spelt(edges) if is_held_out(p[0])), strict=True)
        tested = Dataset("", words, hypernyms)
        network = fit_to_wordnet([model], options.wordnet, [tested])
        edges = find_edges(nouns, partial(classify, WordRelations(lambda: nouns.profiles, network)))
    print(table(edges, gold, options.min_score))


if __name__ == "__main__":
    main()
