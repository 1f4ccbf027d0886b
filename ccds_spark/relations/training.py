"""Fit the network by maximum likelihood, with Adam and weight decay."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.relations.features import STATISTICS
from ccds_spark.relations.labels import CONVERSE, Label
from ccds_spark.relations.network import Network, softmax

MEMBERS = 4
HIDDEN = (64, 32)
STEPS = 8000

_BATCH = 256
_DECAY = 0.45
_NOISE, _WORD_NOISE = 0.05, 0.3
"""In standard deviations. A word's statistics are blurred most, or they would identify the word."""


class Examples(NamedTuple):
    """A row for each pair of words."""

    forward: Floats  # features
    backward: Floats  # the features of the pair reversed
    allowed: Bools  # the relations that its label leaves open: "entails" leaves two

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in self))


def train(names: list[str], examples: Examples, seed: int) -> Network:
    """A new network, for features with these names. It is the mean of a few, which err apart."""
    random = np.random.default_rng(seed)
    features = np.vstack([examples.forward[::10], examples.backward[::10]])
    scaled = Network(names, features.mean(axis=0), features.std(axis=0) + 0.01, [])
    members = []
    for _ in range(MEMBERS):
        sizes = pairwise([len(names), *HIDDEN, len(Label)])
        layers = [random.normal(0, m**-0.5, (m + 1, n)).astype(np.float32) for m, n in sizes]
        zeros = [np.zeros_like(layer) for layer in layers]
        _descend(replace(scaled, layers=layers), zeros, examples, STEPS, 4e-3, random)
        members.append(layers)

    # Side by side they make one network, whose last layer takes the mean of their logits.
    first, middle, last = zip(*members, strict=True)
    biases = [np.hstack([each[-1] for each in middle]), sum(each[-1] for each in last)]
    weights = [block_diag(*(each[:-1] for each in middle)), np.vstack([each[:-1] for each in last])]
    middles, lasts = (np.vstack(pair) for pair in zip(weights, biases, strict=True))
    return replace(scaled, layers=[np.hstack(first), middles, lasts / MEMBERS])


def refit(start: Network, examples: Examples, seed: int) -> Network:
    """A network that starts from another, and strays from it only as far as the examples lead."""
    network = replace(start, layers=[layer.copy() for layer in start.layers])
    steps = int(np.clip(10 * len(examples.allowed) / _BATCH, 20, STEPS))
    _descend(network, start.layers, examples, steps, 1e-3, np.random.default_rng(seed))
    return network


def _descend(
    network: Network,
    anchors: list[Floats],
    examples: Examples,
    steps: int,
    rate: float,
    random: np.random.Generator,
) -> None:
    """Change the layers in place. They decay towards the anchors, and the rate falls to zero."""
    blurred = [name.removeprefix("reverse_") in STATISTICS for name in network.features]
    noises = random.standard_normal((8192, len(blurred)), np.float32)
    noises *= network.spreads * np.where(blurred, _WORD_NOISE, _NOISE).astype(np.float32)
    twins = np.array(network.twins())
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in network.layers]
    for step in range(1, steps + 1):
        batch = examples.take(random.integers(len(examples.allowed), size=_BATCH))
        noise = noises[random.integers(len(noises), size=_BATCH)]
        # Each pair is also an example of its converse.
        features = np.vstack([batch.forward + noise, batch.backward + noise[:, twins]])
        gradients = _gradients(
            network, features, np.vstack([batch.allowed, batch.allowed[:, CONVERSE]])
        )
        unbiased = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, anchor, gradient, (mean, square) in zip(
            network.layers, anchors, gradients, moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            change = unbiased * mean / (np.sqrt(square) + 1e-8) + _DECAY * (layer - anchor)
            layer -= rate * (1 - step / steps) * change


def _gradients(network: Network, features: Floats, allowed: Bools) -> list[Floats]:
    """For each layer, of the mean of -ln P(an allowed relation)."""
    *inputs, logits = activations = network.activations(features)
    errors = softmax(logits) - softmax(np.where(allowed, logits, -np.inf))
    outputs = network.gradients(activations, errors / len(errors))[1:]
    return [np.vstack([a.T @ b, b.sum(axis=0)]) for a, b in zip(inputs, outputs, strict=True)]
