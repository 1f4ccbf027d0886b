"""The classifier's weights: a small feed-forward network, from features to relations."""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np

from ccds_spark._util import files
from ccds_spark._util.arrays import Floats
from ccds_spark._util.threads import one_blas_thread
from ccds_spark.errors import CcdsError
from ccds_spark.relations.labels import CONVERSE, Label
from ccds_spark.relations.version import VERSION

_PATH_STEPS = 64


@dataclass(frozen=True)
class Network:
    """Each layer is a matrix whose last row is its bias. All but the last are followed by ReLU."""

    features: list[str]
    means: Floats
    spreads: Floats
    layers: list[Floats]

    @one_blas_thread()
    def logits(self, forward: Floats, backward: Floats) -> Floats:
        """From the features of pairs, and of the same pairs reversed, so that both ways agree."""
        # In single precision, BLAS's rounding would make a score vary with the size of its batch.
        forward, backward = forward.astype(np.float64), backward.astype(np.float64)
        return (self.activations(forward)[-1] + self.activations(backward)[-1][:, CONVERSE]) / 2

    def activations(self, features: Floats) -> list[Floats]:
        """The standardised features, then each hidden layer, and last a logit for each relation."""
        found: list[Floats] = [(features - self.means) / self.spreads]
        for layer in self.layers:
            values = found[-1] @ layer[:-1] + layer[-1]
            found.append(values if layer is self.layers[-1] else np.maximum(values, 0))
        return found

    def gradients(self, activations: list[Floats], last: Floats) -> list[Floats]:
        """Backpropagation: from the gradient at the logits, that at each of `activations`."""
        found = [last]
        for depth in reversed(range(len(self.layers))):
            gradient = found[0] @ self.layers[depth][:-1].T
            found.insert(0, gradient * (activations[depth] > 0) if depth else gradient)
        return found

    @one_blas_thread()
    def contributions(self, forward: Floats, backward: Floats, labels: list[Label]) -> Floats:
        """Each feature's share of one pair's log odds of having one of some relations.

        These are integrated gradients (Sundararajan et al. 2017), from the average pair.
        """
        along = ((np.arange(_PATH_STEPS) + 0.5) / _PATH_STEPS)[:, None]
        ways = [self.means + along * (end - self.means) for end in (forward, backward)]
        logits, chosen = self.logits(*ways), np.isin(np.arange(len(Label)), labels)
        slope = softmax(np.where(chosen, logits, -np.inf)) - softmax(
            np.where(chosen, -np.inf, logits)
        )
        shares = [
            self.gradients(self.activations(way), last / 2)[0].mean(axis=0) * (end - self.means)
            for way, last, end in zip(
                ways, (slope, slope[:, CONVERSE]), (forward, backward), strict=True
            )
        ]
        forward_shares, backward_shares = np.array(shares) / self.spreads
        return forward_shares + backward_shares[self.twins()]

    def twins(self) -> list[int]:
        """For each feature, the one that has its value when the pair is reversed."""
        number = {name: n for n, name in enumerate(self.features)}
        return [
            number.get(f"reverse_{name}", number[name.removeprefix("reverse_")])
            for name in self.features
        ]

    def to_json(self) -> str:
        def plain(values: Floats) -> list:
            return values.astype(float).round(4).tolist()

        arrays = {"means": plain(self.means), "spreads": plain(self.spreads)}
        arrays["layers"] = list(map(plain, self.layers))
        text = json.dumps({"profiles": VERSION, "features": self.features, **arrays})
        return text.replace("], ", "],\n") + "\n"


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@cache
def shipped() -> Network:
    return _parse(resources.files(__package__).joinpath("weights.json").read_bytes())


def load(location: str) -> Network:
    """The weights in a file that `ccds-spark fit` wrote."""
    try:
        network = _parse(files.read_bytes(location))
        if network.features != shipped().features:
            raise ValueError("they are for other features")
        trial = network.means[None]
        if not np.isfinite(network.logits(trial, trial)).all():
            raise ValueError("some are not numbers")
    except FileNotFoundError:
        raise CcdsError(f"score.weights: {location}: no such file") from None
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise CcdsError(
            f"score.weights: {location} has no usable weights ({error}); make it again with "
            "`ccds-spark fit`"
        ) from None
    return network


def _parse(text: bytes) -> Network:
    found = json.loads(text)
    if found["profiles"] != VERSION:
        raise ValueError("they are for another version's profiles")
    means, spreads, *layers = (
        np.array(each, np.float32) for each in (found["means"], found["spreads"], *found["layers"])
    )
    return Network(found["features"], means, spreads, layers)
