"""The parser's network: a small BiLSTM that scores arcs, labels and tags (Dozat and Manning, 2017).

It runs in NumPy, on many sentences of one length at once, so that nothing is compiled.

Weights and activations are multiples of 1/256. Sums of their products are then exact in single
precision, so a tree does not depend on the order in which BLAS adds, which changes with the batch.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ccds_spark._util.arrays import Floats, Ints
from ccds_spark.syntax.projective import best_heads

STEP = 1 / 256
VECTOR_STEP = 1 / 32  # of the features' vectors, which are stored as bytes

_DISTANCE_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])
DISTANCE_COUNT = 2 * len(_DISTANCE_EDGES) + 1


def form_features(form: str) -> list[str]:
    """The names of the vectors that are summed for a form. Only the first has no space.

    >>> form_features("Dogs")
    ['dogs', 'shape Xx', 'start dog', 'end s', 'end gs', 'end ogs', 'end dogs']
    """
    word = form.lower()
    shape = "x" if word == form else "X" if form.isupper() else "Xx"
    if not word.isalpha():
        shape += "9" * any(map(str.isdigit, word)) + "a" * any(map(str.isalpha, word)) + "."
    ends = [f"end {word[-length:]}" if length <= len(word) else " " for length in (1, 2, 3, 4)]
    return [word, f"shape {shape}", f"start {word[:3]}", *ends]


def feature_rows(forms: Sequence[str], rows: Mapping[str, int]) -> Ints:
    """For each form, the rows of its features' vectors. Row 0, all zeros, is for unknown ones."""
    return np.array([[rows.get(name, 0) for name in form_features(form)] for form in forms])


@cache
def distance_classes(length: int) -> Ints:
    """The class of each [dependent, head] pair, by its direction and rough length."""
    offsets = np.arange(length) - np.arange(length)[:, None]
    sizes = np.searchsorted(_DISTANCE_EDGES, np.abs(offsets), side="right")
    return (np.sign(offsets) * sizes + len(_DISTANCE_EDGES)).astype(np.int8)


class Network:
    """The arrays of `parser.npz`, ready to run. The last row of each matrix is its bias."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        def lines(name: str) -> list[str]:
            return arrays[name].tobytes().decode().split("\n")

        self.labels, self.tags = lines("labels"), lines("tags")  # A tag is as in "NOUN NNS".
        self._rows = {name: row for row, name in enumerate(lines("features"))}
        self._vectors = arrays["vectors"]
        self._weights = {
            name: arrays[name] * np.float32(STEP)
            for name in arrays
            if arrays[name].dtype == np.int16
        }

    def embed(self, forms: Sequence[str]) -> Floats:
        """A vector for each form."""
        vectors = self._vectors[feature_rows(forms, self._rows).T]
        return vectors.sum(axis=0, dtype=np.float32) * np.float32(VECTOR_STEP)

    def __call__(self, vectors: Floats) -> tuple[Ints, Ints, Ints]:
        """Heads, labels and tags as [sentence, position], from vectors as [position, sentence]."""
        states = _bilstm(vectors, self._weights["lstm0"])
        for name in sorted(name for name in self._weights if name.startswith("lstm"))[1:]:
            states += _bilstm(states, self._weights[name])
        length, count, _ = states.shape
        states = states.swapaxes(0, 1).reshape(count * length, -1)
        heads = best_heads(self._arc_scores(states, length))

        head_rows = (heads + length * np.arange(count)[:, None]).ravel()
        pairs = np.concatenate([states, states[head_rows]], axis=1)
        scores = self._linear("output", self._hidden("pair", pairs))
        # Label 0 is `root`, which the root alone has.
        labels = 1 + scores[:, 1 : len(self.labels)].argmax(axis=1).reshape(count, length)
        tags = scores[:, len(self.labels) :].argmax(axis=1).reshape(count, length)
        is_root = heads == np.arange(length)
        return np.where(is_root, -1, heads), np.where(is_root, 0, labels), tags

    def _arc_scores(self, states: Floats, length: int) -> Floats:
        keys = self._hidden("head", states)
        queries = _round(self._linear("query", self._hidden("dependent", states)), 8 * STEP)
        keys = keys.reshape(-1, length, keys.shape[1])
        queries = queries.reshape(len(keys), length, -1)
        scores = queries[..., DISTANCE_COUNT:] @ keys.swapaxes(1, 2)
        return scores + queries[:, np.arange(length)[:, None], distance_classes(length)]

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._weights[name][:-1]
        outputs += self._weights[name][-1]
        return outputs

    def _hidden(self, name: str, inputs: Floats) -> Floats:
        outputs = self._linear(name, inputs)
        return _round(np.maximum(outputs, 0, out=outputs), 4 * STEP)


def _bilstm(inputs: Floats, weights: Floats) -> Floats:
    """Run both directions together. `weights` is [gate, direction, input + state + 1, state].

    The gates are input, forget, output and candidate. The weights of the first three are halved,
    since sigmoid(x) = (1 + tanh(x / 2)) / 2, and NumPy's tanh is much the quicker.
    """
    length, count, width = inputs.shape
    size = weights.shape[-1]
    outputs = np.empty((length, count, 2 * size), np.float32)
    joined = np.zeros((2, count, width + size + 1), np.float32)
    joined[..., -1] = 1
    gates = np.empty((4, 2, count, size), np.float32)
    sigmoids, (admit, keep, show, candidate) = gates[:3], gates
    cell, state = np.zeros((2, 2, count, size), np.float32)
    for step in range(length):
        joined[0, :, :width], joined[1, :, :width] = inputs[step], inputs[~step]
        np.tanh(np.matmul(joined, weights, out=gates), out=gates)
        sigmoids += 1
        sigmoids *= 0.5
        cell *= keep
        candidate *= admit
        cell += candidate
        np.tanh(cell, out=state)
        state *= show
        joined[..., width:-1] = _round(state, STEP)
        outputs[step, :, :size], outputs[~step, :, size:] = state
    return outputs


def _round(values: Floats, step: float) -> Floats:
    """Round in place to multiples of a power of two. Adding `large` leaves no finer bit."""
    large = np.float32(1.5 * 2**23 * step)
    values += large
    values -= large
    return values
