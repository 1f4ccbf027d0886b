"""Print the parser's accuracy and speed. Set OMP_NUM_THREADS=1, so that it uses one core."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from parsing.conllu import read_trees

from ccds_spark.syntax.english.annotator import annotate
from ccds_spark.syntax.english.parser import parse, parse_tokens
from ccds_spark.syntax.trees import Tree

_COLUMNS = {
    "Labelled attachment": ("heads", "labels"),
    "Unlabelled attachment": ("heads",),
    "Tags": ("tags",),
    "Fine tags": ("fine_tags",),
    "Lemmas": ("lemmas",),
}


def accuracy(gold: Sequence[Tree]) -> dict[str, float]:
    """With gold tokens and the parser's own tags. Punctuation and labels' subtypes count."""
    forms = pa.array([form for tree in gold for form in tree.forms]).dictionary_encode()
    lengths = np.array([len(tree.forms) for tree in gold])
    found = parse_tokens(forms.dictionary.to_pylist(), forms.indices.to_numpy(), lengths)

    def agrees(column: str) -> np.ndarray:
        ours, theirs = (np.concatenate([getattr(t, column) for t in ts]) for ts in (found, gold))
        return ours == theirs

    return {
        title: np.all([agrees(column) for column in columns], axis=0).mean()
        for title, columns in _COLUMNS.items()
    }


def agreement(texts: Sequence[str]) -> float:
    """The share of tokens to which the parser and `ingest` give the same lemma and tag."""
    stored = annotate(texts)
    trees = [tree for found in parse(texts) if isinstance(found, list) for tree in found]
    words = np.array([word for tree in trees for word in tree.words()])
    return np.mean(words == np.array(stored.vocabulary.take(stored.tokens).to_pylist()))


def seconds(texts: Sequence[str]) -> float:
    """Processor time for each text, from raw text to trees: the best of three runs."""
    times = []
    for _ in range(3):
        started = time.process_time()
        parse(texts)
        times.append(time.process_time() - started)
    return min(times) / len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", type=Path, required=True, help="in CoNLL-U")
    gold = read_trees(parser.parse_args().treebank)
    for title, share in accuracy(gold).items():
        print(f"{title:44}{share:8.4f}")
    texts = [" ".join(tree.forms) for tree in gold]
    print(f"{'Same word as ingest':44}{agreement(texts):8.4f}")

    words = [form for tree in gold for form in tree.forms if form.isalpha()]
    for length in 10, 50, 200:
        starts = range(0, len(words) - length, length)
        runs = [" ".join(words[start : start + length]) for start in starts]
        print(f"{f'Microseconds for any {length} words in a row':44}{1e6 * seconds(runs):8.0f}")
    short = [text for text, tree in zip(texts, gold, strict=True) if 8 <= len(tree.forms) <= 12]
    print(f"{'Microseconds for a sentence of 8-12 tokens':44}{1e6 * seconds(short * 10):8.0f}")
    print(f"{'Microseconds for one of them alone':44}{1e6 * seconds(short[:1]):8.0f}")


if __name__ == "__main__":
    main()
