"""Word vectors that say how a word is used, from its neighbours and the corpus tagger's tags."""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ccds_spark._util.arrays import Floats
from ccds_spark.syntax.english.features import load_weights
from ccds_spark.syntax.english.tagger import tag
from ccds_spark.syntax.english.tokens import tokenise
from ccds_spark.syntax.words import TAGS

_WORDS = 40_000
_NEIGHBOURS = {-2: 300, -1: 1200, 1: 1200, 2: 300}  # how many of the commonest words, by offset
_DIMENSIONS = 160


def word_vectors(files: list[Path]) -> tuple[list[str], Floats]:
    """The commonest words in lower case, and a vector for each."""
    parts = []
    counts: Counter[str] = Counter()
    for file in files:
        texts = [json.loads(line)["text"] for line in pa.input_stream(file).read().splitlines()]
        forms, offsets, _ = tokenise(texts)
        tokens, spellings = forms.indices.to_numpy(), forms.dictionary.to_pylist()
        for form, count in zip(spellings, np.bincount(tokens).tolist(), strict=True):
            # A name's shape says most of what matters, so ordinary words get the room.
            counts[form.lower()] += count * (8 if form.islower() else 1)
        tags = tag(forms, offsets, load_weights("tagger"))
        parts.append((pc.utf8_lower(forms.dictionary), tokens, tags))
    words = [word for word, _ in counts.most_common(_WORDS)]
    rows = np.concatenate(
        [
            pc.index_in(lower, pa.array(words)).fill_null(_WORDS).to_numpy()[i]
            for lower, i, _ in parts
        ]
    )
    tags = np.concatenate([tags for *_, tags in parts])

    def table(rows: np.ndarray, columns: np.ndarray, width: int) -> Floats:
        cells = rows * np.int64(width + 1) + np.minimum(columns, width)
        found = np.bincount(cells, minlength=(_WORDS + 1) * (width + 1))
        return found.reshape(_WORDS + 1, -1)[:-1].astype(np.float32)

    contexts = sparse.hstack(
        [_ppmi(table(rows, np.roll(rows, -offset), width)) for offset, width in _NEIGHBOURS.items()]
    ).toarray()
    contexts /= np.linalg.norm(contexts, axis=1, keepdims=True) + 1e-6
    contexts -= contexts.mean(axis=0)
    variances, axes = np.linalg.eigh(contexts.T @ contexts)
    vectors = contexts @ (axes[:, -_DIMENSIONS:] * variances[-_DIMENSIONS:] ** -0.25)
    vectors *= np.sqrt(_DIMENSIONS) / np.linalg.norm(vectors, axis=1, keepdims=True)
    tag_counts = table(rows, tags, len(TAGS))
    shares = tag_counts / (1 + tag_counts.sum(axis=1, keepdims=True))
    return words, np.hstack([vectors, 6 * np.sqrt(shares)]).astype(np.float32)


def _ppmi(counts: Floats) -> sparse.csr_array:
    """Pointwise mutual information, smoothed so that it is positive and 0 for no evidence."""
    expected = counts.sum(axis=1, keepdims=True) * (counts.sum(axis=0) / counts.sum())
    return sparse.csr_array(np.log1p(counts / (expected + 0.3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="JSON Lines files with a `text` field")
    parser.add_argument("--output", type=Path, required=True, help="an .npz file")
    options = parser.parse_args()
    words, vectors = word_vectors(sorted(options.corpus))
    np.savez(options.output, words="\n".join(words), vectors=vectors)


if __name__ == "__main__":
    main()
