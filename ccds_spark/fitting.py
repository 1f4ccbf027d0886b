"""Fit the classifier of word relations: to WordNet from nothing, or to a user's labelled pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ccds_spark._util import files
from ccds_spark._util.arrays import Bools, Ints, in_blocks
from ccds_spark._util.display import Grid, Row
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError, Reason
from ccds_spark.evaluation.metrics import auc
from ccds_spark.model import Model
from ccds_spark.relations import training
from ccds_spark.relations.classifier import Comparison, compare
from ccds_spark.relations.features import features
from ccds_spark.relations.labels import ENTAILING, SHOWN, Label
from ccds_spark.relations.network import Network, softmax
from ccds_spark.relations.profiles import Profiles
from ccds_spark.relations.training import Examples
from ccds_spark.relations.wordnet import WordNet
from ccds_spark.relations.wordnet_pairs import pair_keys, wordnet_pairs
from ccds_spark.relations.wordnet_relations import WordNetRelations
from ccds_spark.scoring.default import proofs
from ccds_spark.scoring.scores import read_pairs
from ccds_spark.syntax.words import split

FOLDS = 5
MIN_PAIRS = 20

SMALL_STORE_SHARE = 0.15
"""Of the pairs drawn from the main store, how many are drawn from each other one."""

_BLOCK = 2048  # pairs at a time
_ENTAILS = np.isin(np.arange(len(Label)), ENTAILING)


class Fit(NamedTuple):
    network: Network
    figures: Grid  # cross-validated, for each dataset


def fit_to_wordnet(
    models: Sequence[Model], wordnet: files.Location, exclude: Sequence[Dataset] = (), seed: int = 0
) -> Network:
    """Fit new weights to pairs of words that WordNet labels.

    Args:
        models: A large store, and then any smaller ones, which teach it to be cautious.
        wordnet: Its folder or zip.
        exclude: Datasets that the weights will be tested on. No pair of lemmas in them is used.
        seed: Of the draw and of the training.
    """
    relations, random = WordNetRelations(WordNet(wordnet)), np.random.default_rng(seed)
    tested = {key for dataset in exclude for key in _lemma_pairs(dataset)}
    parts = []
    for number, model in enumerate(models):
        profiles = model.lexicon.profiles
        share = SMALL_STORE_SHARE if number else 1
        rows, allowed = wordnet_pairs(profiles, relations, share, random)
        lemmas = ([split(word)[0] for word in profiles.spell(side)] for side in rows.T)
        kept = [frozenset(pair) not in tested for pair in zip(*lemmas, strict=True)]
        if not any(kept):
            raise CcdsError(f"{model.root} has no pair of words that WordNet relates")
        names, examples = _examples(profiles, rows[kept], allowed[kept])
        parts.append(examples)
    return training.train(names, Examples(*map(np.vstack, zip(*parts, strict=True))), seed)


def refit(model: Model, datasets: Sequence[Dataset], start: Network | None = None) -> Fit:
    """Refit weights to labelled pairs, and cross-validate that.

    Args:
        model: The store that gives the evidence. `score.seed` seeds the folds.
        datasets: Pairs with relations or labels. A pair of phrases gives the pairs of words in its
            proof: all of them if it is an entailment, and otherwise only one that stands alone.
        start: The weights to start from; by default, the model's.

    Example:
        refit(Model.open("store"), read_datasets(["pairs.csv"])).network.to_json()
    """
    start, seed = start or model.meanings().relations.network, model.settings.score.seed
    found = [(n, *each) for n, d in enumerate(datasets) for each in _labelled_words(model, d)]
    if len(found) < MIN_PAIRS:
        raise CcdsError(
            f"the datasets give {len(found)} labelled pairs of words that the store knows, and "
            f"fitting needs {MIN_PAIRS}"
        )
    owners, rows, allowed = map(np.array, zip(*found, strict=True))
    _, examples = _examples(model.lexicon.profiles, rows, allowed)

    # A pair, its reversal and its repeats share a fold.
    distinct, pair_of = np.unique(pair_keys(*rows.T), return_inverse=True)
    folds = (np.random.default_rng(seed).permutation(len(distinct)) % FOLDS)[pair_of]
    before = softmax(start.logits(examples.forward, examples.backward))
    after = before.copy()
    for held in (folds == fold for fold in np.unique(folds) if np.ptp(folds)):
        network = training.refit(start, examples.take(~held), seed)
        after[held] = softmax(network.logits(examples.forward[held], examples.backward[held]))

    table = []
    for number, dataset in enumerate(datasets):
        own = owners == number
        cells = [cell for each in (before, after) for cell in _figures(each[own], allowed[own])]
        table.append(Row([dataset.name, f"{own.sum():,}", *cells]))
    headings = ["Dataset", "Word pairs", "AUC before", "Right before", "AUC after", "Right after"]
    caption = f"Entailment between words, before and after refitting ({FOLDS} folds)"
    return Fit(training.refit(start, examples, seed), Grid(caption, headings, table))


def _figures(probabilities: np.ndarray, allowed: Bools) -> list[str]:
    """The AUC of entailment, and the share of pairs whose likeliest relation fits their label."""
    if not len(allowed):
        return ["-", "-"]
    area = auc(probabilities @ _ENTAILS, allowed[:, _ENTAILS].any(axis=1))
    right = allowed[np.arange(len(allowed)), probabilities.argmax(axis=1)].mean()
    return ["-" if np.isnan(area) else f"{area:.3f}", f"{right:.3f}"]


def _labelled_words(model: Model, dataset: Dataset) -> Iterator[tuple[tuple[int, int], Bools]]:
    """Each pair of words as rows of the profiles, with the relations that its label allows."""
    words = model.meanings()
    found_proofs = proofs(read_pairs(words, dataset.texts(), sentences=False), words)
    for proof, allowed in zip(found_proofs, _allowed(dataset), strict=True):
        pairs = [] if isinstance(proof, Reason) else proof.word_entailments()
        if len(pairs) == 1 or not allowed[~_ENTAILS].any():
            for x, y in pairs:
                if isinstance(found := compare(words.relations.profiles, x, y), Comparison):
                    yield found.rows, allowed


def _allowed(dataset: Dataset) -> Bools:
    if dataset.relations is None:
        if dataset.labels is None:
            raise CcdsError(f"{dataset.name} has no labels; for ratings, give --positive-above")
        return np.where(dataset.labels[:, None], _ENTAILS, ~_ENTAILS)
    # A dataset's "unrelated" may hide a relation that it has no name for, but no entailment.
    named = [SHOWN[name] for name in set(dataset.relations) - {"unrelated"} if name in SHOWN]
    other = ~np.isin(np.arange(len(Label)), named) & ~_ENTAILS
    exact = {str(label): np.arange(len(Label)) == label for label in named}
    return np.array([exact.get(name, other) for name in dataset.relations])


def _examples(profiles: Profiles, rows: Ints, allowed: Bools) -> tuple[list[str], Examples]:
    blocks = in_blocks(rows, _BLOCK)
    names, forward, backward = zip(*(features(profiles, *block.T) for block in blocks), strict=True)
    return names[0], Examples(np.vstack(forward), np.vstack(backward), allowed)


def _lemma_pairs(dataset: Dataset) -> Iterator[frozenset[str]]:
    """The words in the same place on the two sides, and the two sides as compounds."""
    for texts in zip(dataset.premises, dataset.hypotheses, strict=True):
        first, second = ([split(word)[0].lower() for word in text.split()] for text in texts)
        if len(first) == len(second):
            yield from map(frozenset, zip(first, second, strict=True))
        yield frozenset(("_".join(first), "_".join(second)))
