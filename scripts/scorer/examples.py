"""Labelled pairs as arrays: the features of their steps, and the part that each belongs to."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ccds_spark import Model
from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark.datasets.dataset import Dataset, read_dataset
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.inference.alignment import alignments
from ccds_spark.lexicon.interface import Lexicon
from ccds_spark.relations.classifier import Comparison, compare
from ccds_spark.relations.features import FEATURES, WordPairs
from ccds_spark.scoring.interface import Reading
from ccds_spark.scoring.selection import BASELINE

FOLDS = 5
ASIDE = -1
"""The fold of the quarter that is set aside."""

SHARES = {
    "wordnet-sv": 0.7, "wordnet-vo": 2.0, "wordnet-svo": 0.5, "wordnet-mixed": 6.0, "bless": 3.0,
    "eval": 0.7, "leds": 0.6, "wbless": 0.8, "hyperlex nouns": 2.0, "hyperlex verbs": 0.4,
    "shwartz": 1.0, "lenci-benotto": 0.3,
}  # fmt: skip
"""Each set's weight in the loss. Any other set gets 1."""


@dataclass(frozen=True)
class Examples:
    names: list[str]  # of the sets
    # For each pair
    texts: list[tuple[str, str]]
    sets: Ints
    targets: Floats  # 0 or 1, or a rating scaled to that range
    folds: Ints
    scorable: Bools
    thin: Bools
    baseline: Floats  # the score by frequency alone
    # For each step
    owners: Ints
    classes: np.ndarray
    words: Ints  # numbers the unordered pairs of words
    features: dict[str, Floats]

    def apart_from(self, held_out: Bools) -> Bools:
        """The other pairs, less those that share a pair of words with one that is held out."""
        shared = np.isin(self.words, self.words[held_out[self.owners]])
        return ~held_out & (np.bincount(self.owners, shared, len(held_out)) == 0)

    def graded(self, number: int) -> bool:
        return len(np.unique(self.targets[self.sets == number])) > 2


def read_examples(model: Model, paths: Sequence[Path]) -> Examples:
    datasets = [part for path in paths for part in _parts(read_dataset(path))]
    read = [score_dataset(model.meanings(), dataset).readings for dataset in datasets]
    steps = [_steps(model.lexicon, pair) for pairs in read for pair in pairs]
    every = [step for each in steps for step in each or ()]
    pairs = WordPairs(model.lexicon.profiles, *np.array([step.rows for step in every]).T)
    return Examples(
        names=[dataset.name for dataset in datasets],
        texts=[pair for d in datasets for pair in zip(d.premises, d.hypotheses, strict=True)],
        sets=np.repeat(np.arange(len(datasets)), [len(dataset) for dataset in datasets]),
        targets=np.concatenate([_targets(dataset) for dataset in datasets]),
        folds=np.concatenate([_folds(*each) for each in zip(datasets, read, strict=True)]),
        scorable=np.array([each is not None for each in steps]),
        thin=np.array([any(s.thin for s in each or ()) for each in steps]),
        baseline=np.concatenate([_baseline(model, dataset) for dataset in datasets]),
        owners=np.repeat(np.arange(len(steps)), [len(each or ()) for each in steps]),
        classes=np.array([step.word_class for step in every]),
        words=np.unique(np.sort([pairs.x, pairs.y], axis=0), axis=1, return_inverse=True)[1],
        features={name: feature.of(pairs).astype(float) for name, feature in FEATURES.items()},
    )


def _parts(dataset: Dataset) -> Iterator[Dataset]:
    """A rated set is split into its nouns and its verbs, which are reported apart."""
    name = dataset.name.removesuffix("-val").removesuffix("-train")
    if dataset.ratings is None or dataset.shapes is None:
        yield replace(dataset, name=name)
        return
    for shape in sorted(set(filter(None, dataset.shapes))):
        rows = [row for row, each in enumerate(dataset.shapes) if each == shape]
        yield replace(dataset.take(rows), name=f"{name} {shape}s")


def _targets(dataset: Dataset) -> Floats:
    if dataset.ratings is not None:
        return dataset.ratings / dataset.ratings.max()
    if dataset.labels is None:
        raise SystemExit(f"{dataset.name} has neither labels nor ratings")
    return dataset.labels.astype(float)


def _folds(dataset: Dataset, pairs: list[Reading]) -> Ints:
    """By a hash of a phrase's premise verb, or of two words. A reversal goes with its positive."""
    verbs: dict[frozenset[str], str] = {}
    sides = [frozenset(pair) for pair in zip(dataset.premises, dataset.hypotheses, strict=True)]
    for row in np.argsort(-_targets(dataset), kind="stable"):
        if not isinstance(pair := pairs[row], Reason) and hasattr(pair[0], "verb"):
            verbs.setdefault(sides[row], pair[0].verb)
    texts = zip(sides, dataset.premises, dataset.hypotheses, strict=True)
    keys = (verbs.get(both, " ".join(sorted(pair))) for both, *pair in texts)
    hashes = np.array([zlib.crc32(key.encode()) for key in keys])
    return np.where(hashes % 4, hashes // 4 % FOLDS, ASIDE)


def _steps(lexicon: Lexicon, pair: Reading) -> list[Comparison] | None:
    """None unless the pair can be scored and its two sides have one shape."""
    if isinstance(pair, Reason):
        return None
    steps, *others = alignments(*pair)
    try:
        found = [compare(lexicon.profiles, x, y) for x, y in steps if x]
    except Unscorable:
        return None
    return None if others or len(found) < len(steps) else found


def _baseline(model: Model, dataset: Dataset) -> Floats:
    scored = score_dataset(model.meanings(), dataset, [BASELINE])
    return scored.scores[BASELINE.info].values
