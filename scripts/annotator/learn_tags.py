"""Train the tagger."""

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotator.treebank import Treebank
from ccds_spark._util.arrays import Ints
from ccds_spark.syntax.english import tagger
from ccds_spark.syntax.english.features import hash_strings
from ccds_spark.syntax.english.tagger import LABEL_COUNT, LABELS, find_features

_EPOCHS = 4
_GOLD_REPEATS = 3  # in each epoch
_CASELESS_SHARE = 0.06
_MIN_COUNT = 3  # Rarer words have no class, and teach the model about unknown words.
_MIN_SHARE = 0.04  # of a word's occurrences, for a label to be in its class
_SURE_COUNT, _SURE_SHARE = 200, 0.995  # for a word to get its label without the model
_MARGIN = 30


def learn_tags(gold: Treebank, silver: Treebank) -> dict[str, Ints]:
    """The arrays of `tagger.npz`."""
    generator = np.random.default_rng(0)
    model = _word_classes(gold + silver)
    data = silver
    for _ in range(_GOLD_REPEATS):
        data += gold
    forms, offsets, _ = _lower_some(data, generator).tokens()
    table, tokens, shapes, positions = tagger.prepare(forms, offsets, model)
    truth = np.zeros(len(tokens), np.int8)
    truth[positions] = _labels(data)
    starts, lengths = positions[offsets[:-1]], np.diff(offsets)
    is_silver = offsets[:-1] < len(silver)

    order = np.concatenate([generator.permutation(len(starts)) for _ in range(_EPOCHS)])
    weights = _perceptron(
        table, tokens, shapes, truth, starts[order], lengths[order], is_silver[order]
    )
    scale = 127 / np.quantile(np.abs(weights[weights != 0]), 0.99999)
    return model | {"weights": np.rint(weights * scale).clip(-127, 127).astype(np.int8)}


def _labels(treebank: Treebank) -> Ints:
    fine = pc.binary_join_element_wise(treebank["tag"], treebank["fine"], " ")
    labels = pa.array(LABELS)
    found = pc.coalesce(pc.index_in(fine, labels), pc.index_in(treebank["tag"], labels))
    return found.fill_null(LABELS.index("X")).to_numpy()


def _word_classes(treebank: Treebank) -> dict[str, Ints]:
    """The sorted hashes of words, each with its class and its sure label, if any."""
    words, inverse = np.unique(hash_strings(pc.utf8_lower(treebank["form"])), return_inverse=True)
    counts = np.zeros((len(words), LABEL_COUNT), np.int32)
    np.add.at(counts, (inverse, _labels(treebank)), 1)
    totals = counts.sum(axis=1)
    sets = (counts >= _MIN_SHARE * totals[:, None]) @ (1 << np.arange(LABEL_COUNT))
    known = totals >= _MIN_COUNT
    _, classes = np.unique((sets * LABEL_COUNT + counts.argmax(axis=1))[known], return_inverse=True)
    is_sure = (totals >= _SURE_COUNT) & (counts.max(axis=1) >= _SURE_SHARE * totals)
    return {
        "words": words[known],
        "classes": (classes + 1).astype(np.int16),
        "sure": np.where(is_sure, counts.argmax(axis=1), -1)[known].astype(np.int8),
    }


def _lower_some(treebank: Treebank, generator: np.random.Generator) -> Treebank:
    lengths = np.diff(treebank.offsets())
    chosen = np.repeat(generator.random(len(lengths)) < _CASELESS_SHARE, lengths)
    forms = treebank["form"]
    return treebank.replace("form", pc.if_else(chosen, pc.utf8_lower(forms), forms))


@numba.njit
def _perceptron(
    table: Ints, tokens: Ints, shapes: Ints, truth: Ints, starts: Ints, lengths: Ints, silver: Ints
) -> np.ndarray:
    """Averaged weights. The history is the model's own, as it will be in use."""
    size = 1 << tagger.BITS
    # spaCy's habits differ from the treebank's. Model-labelled tokens get two extra features, in a
    # second table that soaks up the difference and is thrown away (Daumé, 2007).
    weights = np.zeros((2 * size, LABEL_COUNT), np.int32)
    timed = np.zeros((2 * size, LABEL_COUNT), np.int64)
    labels = table[:, tagger.SURE].astype(np.int8)[tokens]
    atoms = np.empty(tagger.ATOM_COUNT, np.int64)
    features = np.empty(tagger.FEATURE_COUNT + 2, np.uint64)
    scores = np.empty(LABEL_COUNT, np.int32)
    clock = 0
    for sentence in range(len(starts)):
        count = tagger.FEATURE_COUNT + 2 * silver[sentence]
        for i in range(starts[sentence], starts[sentence] + lengths[sentence]):
            if table[tokens[i], tagger.SURE] >= 0:
                continue
            find_features(table, tokens, shapes, labels, i, atoms, features)
            features[-2], features[-1] = size + features[1], size + features[2]
            scores[:] = 0
            for k in range(count):
                for label in range(LABEL_COUNT):
                    scores[label] += weights[features[k], label]
            labels[i] = scores.argmax()
            scores[truth[i]] -= _MARGIN
            rival = scores.argmax()
            clock += 1
            if rival != truth[i]:
                for row in features[:count]:
                    weights[row, truth[i]] += 1
                    timed[row, truth[i]] += clock
                    weights[row, rival] -= 1
                    timed[row, rival] -= clock
    return weights[:size] - timed[:size] / clock
