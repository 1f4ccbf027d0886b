"""Trees as arrays of numbers, in batches of one length, with case and punctuation varied."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark.syntax.english.network import feature_rows, form_features
from ccds_spark.syntax.trees import Tree

SKIPPED = -100  # PyTorch's mark for a target that has no loss
_MIN_FEATURE_COUNT, _MIN_TAG_COUNT, _MIN_LABEL_COUNT = 12, 50, 20
_BATCH_TOKENS = 900
_NO_STOP, _LOWER, _UPPER = 0.25, 0.15, 0.01  # shares of sentences
_UNKNOWN_WORD = 0.04  # share of tokens


class Batch(NamedTuple):
    features: Ints  # [sentence, position, feature]
    targets: Ints  # [sentence, position, (head, label, tag)]; a root is its own head
    is_silver: Bools


class Example(NamedTuple):
    table: Ints  # [position, (form, head, label, tag)]
    has_stop: bool
    is_silver: bool


class Encoder:
    """Numbers the labels and tags of `gold`, the features common in `text`, and `words`."""

    def __init__(self, gold: Sequence[Tree], text: Iterable[Tree], words: Sequence[str]) -> None:
        labels = Counter(label for tree in gold for label in tree.labels if label != "root")
        tags = Counter(tag for tree in gold for tag in _tags(tree))
        self.labels = ["root", *_common(labels, _MIN_LABEL_COUNT)]
        self.tags = _common(tags, _MIN_TAG_COUNT)
        features: Counter[str] = Counter()
        for form, count in Counter(form for tree in text for form in tree.forms).items():
            word, *others = form_features(form)
            # An ending earns its vector by being in many words.
            features.update({word: count} | dict.fromkeys(others, 1))
        learned = list(dict.fromkeys([" ", *_common(features, _MIN_FEATURE_COUNT)]))
        self.learned = len(learned)
        self.features = list(dict.fromkeys([*learned, *words]))
        self.rows = {name: row for row, name in enumerate(self.features)}
        self._forms: dict[str, int] = {}
        self._form_rows = np.empty((0, 3, len(form_features("a"))), np.int64)

    def encode(self, trees: Iterable[Tree], is_silver: bool = False) -> list[Example]:
        labels = {label: i for i, label in enumerate(self.labels)}
        tags = {tag: i for i, tag in enumerate(self.tags)}
        examples = []
        for tree in trees:
            rows = []
            for i, (form, head, label, tag) in enumerate(
                zip(tree.forms, tree.heads, tree.labels, _tags(tree), strict=True)
            ):
                is_known = label in labels and not (is_silver and label == "punct")
                arc = (i if head < 0 else head, labels[label]) if is_known else (SKIPPED, SKIPPED)
                number = self._forms.setdefault(form, len(self._forms))
                rows.append((number, *arc, tags.get(tag, SKIPPED)))
            last = len(rows) - 1
            has_stop = tree.forms[last] == "." and last not in (*tree.heads, tree.root)
            examples.append(Example(np.array(rows), has_stop, is_silver))
        new = list(self._forms)[len(self._form_rows) :]
        if new:
            cases = new, [form.lower() for form in new], [form.upper() for form in new]
            found = np.stack([feature_rows(forms, self.rows) for forms in cases], axis=1)
            self._form_rows = np.concatenate([self._form_rows, found])
        return examples

    def batches(self, examples: Iterable[Example], seed: int) -> list[Batch]:
        generator = np.random.default_rng(seed)
        by_length = defaultdict(list)
        for table, has_stop, is_silver in examples:
            kept = table[:-1] if has_stop and generator.random() < _NO_STOP else table
            by_length[len(kept)].append((kept, is_silver))
        batches = []
        for group in by_length.values():
            tables, are_silver = map(np.array, zip(*group, strict=True))
            cases = generator.choice(3, (len(group), 1), p=[1 - _LOWER - _UPPER, _LOWER, _UPPER])
            features = self._form_rows[tables[..., 0], cases]
            features[generator.random(features.shape[:2]) < _UNKNOWN_WORD, 0] = 0
            parts = -(-tables[..., 0].size // _BATCH_TOKENS)
            for part in np.array_split(generator.permutation(len(group)), parts):
                batches.append(Batch(features[part], tables[part, :, 1:], are_silver[part]))
        random.Random(seed).shuffle(batches)
        return batches


def _tags(tree: Tree) -> list[str]:
    return [f"{tag} {fine}" for tag, fine in zip(tree.tags, tree.fine_tags, strict=True)]


def _common(counts: Counter[str], least: int) -> list[str]:
    return [name for name, count in counts.most_common() if count >= least]
