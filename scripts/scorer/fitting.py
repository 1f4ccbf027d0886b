"""Fit the weights by maximum likelihood, then calibrate them."""

from collections.abc import Collection

import numpy as np
from scipy.optimize import minimize

from ccds_spark._util.arrays import Bools, Floats
from ccds_spark.relations.weights import GATES, Weights, conjunction, sigmoid
from scorer.examples import ASIDE, FOLDS, SHARES, Examples

LAYOUT = {
    "noun": {
        "relatedness": "bias topic syntax syntax_squared neighbours matches low_rank_cosine "
        "y_as_example y_after_of",
        "direction": "bias match_lead low_rank siblings inclusion frequency specificity breadth "
        "as_category as_head as_modifier after_of subjects x_crowding y_crowding x_as_example "
        "y_as_example x_name y_name",
    },
    "predicate": {
        "relatedness": "bias topic syntax conjuncts",
        "direction": "bias inclusion specificity subjects objects as_end as_means",
    },
}
"""The features that get a weight."""

RIDGE = 0.005  # on the weights of standardised features
SET_RIDGES = (0.05, 0.002)  # on each set's own log scale and offset


def fit(examples: Examples, used: Bools, without: Collection[str] = ()) -> Weights:
    """Weights from some of the pairs, leaving out some features."""
    used = used & (np.bincount(examples.owners, minlength=len(used)) > 0)
    slots = [
        (word_class, gate, name)
        for word_class, gates in LAYOUT.items()
        for gate in GATES
        for name in gates[gate].split()
        if name not in without
    ]
    columns, means, spreads = _standardised(examples, slots, used)
    in_gate = np.array([[gate == each for _, gate, _ in slots] for each in GATES])
    found = _optimise(examples, used, columns, in_gate)

    classes: dict = {word_class: {gate: {} for gate in GATES} for word_class in LAYOUT}
    for (word_class, gate, name), weight, mean in zip(slots, found / spreads, means, strict=True):
        classes[word_class][gate][name] = float(weight)
        classes[word_class][gate]["bias"] -= float(weight * mean)
    relatedness, direction = (in_gate * found) @ columns.T
    odds = conjunction(relatedness, direction, examples.owners, len(used))
    return Weights(classes, *_calibrate(examples, used, odds))


def predict(examples: Examples, weights: Weights) -> Floats:
    """Every pair's score, or NaN."""
    odds = np.zeros((len(GATES), len(examples.owners)))
    for word_class in weights.classes:
        odds += weights.log_odds(word_class, examples.features) * (examples.classes == word_class)
    scores = weights.probability(odds[0], odds[1], examples.owners, len(examples.sets))
    return np.where(examples.scorable, scores, np.nan)


def fold_weights(examples: Examples, without: Collection[str] = ()) -> list[Weights]:
    """For each fold, weights from the other folds. The part set aside is in none of them."""
    kept = examples.folds != ASIDE
    return [
        fit(examples, kept & examples.apart_from(examples.folds == fold), without)
        for fold in range(FOLDS)
    ]


def cross_validated(examples: Examples, weights: list[Weights]) -> Floats:
    scores = np.full(len(examples.sets), np.nan)
    for fold, each in enumerate(weights):
        scores = np.where(examples.folds == fold, predict(examples, each), scores)
    return scores


def _standardised(
    examples: Examples, slots: list[tuple[str, str, str]], used: Bools
) -> tuple[Floats, Floats, Floats]:
    """A column for each slot, which is 0 outside its class; and their means and spreads."""
    columns, means, spreads = [], [], []
    for word_class, _, name in slots:
        own, values = examples.classes == word_class, examples.features[name]
        seen = values[own & used[examples.owners]]
        constant = not len(seen) or seen.min() == seen.max()
        means.append(0.0 if constant else seen.mean())
        spreads.append(1.0 if constant else seen.std())
        columns.append(own * (values - means[-1]) / spreads[-1])
    return np.array(columns).T, np.array(means), np.array(spreads)


def _optimise(examples: Examples, used: Bools, columns: Floats, in_gate: Bools) -> Floats:
    """Each set has a scale and an offset of its own, which absorb its make-up and are dropped."""
    owners, sets, targets, size = examples.owners, examples.sets, examples.targets, len(used)
    counts = [columns.shape[1], len(examples.names), len(examples.names)]
    ridge = np.repeat([RIDGE, *SET_RIDGES], counts)
    mass = _shares(examples)[sets] * used / np.maximum(np.bincount(sets, used), 1)[sets]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, scales, offsets = np.split(parameters, np.cumsum(counts)[:-1])
        relatedness, direction = (in_gate * weights) @ columns.T
        odds, scale = conjunction(relatedness, direction, owners, size), np.exp(scales)[sets]
        value, slope = _log_loss(scale * odds + offsets[sets], targets, mass)
        gates = np.array([relatedness, np.bincount(owners, direction)[owners]])
        by_gate = (slope * scale / sigmoid(-odds))[owners] * sigmoid(-gates)
        gradient = [
            (in_gate * (by_gate @ columns)).sum(axis=0),
            np.bincount(sets, slope * scale * odds),
            np.bincount(sets, slope),
        ]
        return value + ridge @ parameters**2 / 2, np.concatenate(gradient) + ridge * parameters

    best = minimize(loss, np.zeros(len(ridge)), jac=True, method="L-BFGS-B", tol=1e-7)
    return best.x[: counts[0]]


def even_odds(examples: Examples, used: Bools) -> Floats:
    """Each pair's weight if, in every labelled set, positives and negatives weigh the same."""
    labelled = np.array([not examples.graded(n) for n in range(len(examples.names))])
    groups = 2 * examples.sets + (examples.targets > 0.5)
    sizes = np.maximum(np.bincount(groups, used), 1)[groups]
    return (labelled * _shares(examples))[examples.sets] * used / sizes


def _calibrate(examples: Examples, used: Bools, odds: Floats) -> list[float]:
    """Platt scaling, with a term for the number of steps."""
    steps = np.maximum(np.bincount(examples.owners, minlength=len(used)), 1)
    columns, mass = np.array([odds, np.ones(len(odds)), np.log(steps)]), even_odds(examples, used)

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slope = _log_loss(weights @ columns, examples.targets, mass)
        return value, columns @ slope

    return minimize(loss, np.array([1.0, 0, 0]), jac=True, method="L-BFGS-B").x.tolist()


def _log_loss(odds: Floats, targets: Floats, mass: Floats) -> tuple[float, Floats]:
    losses = np.logaddexp(0, odds) - targets * odds
    return float(mass @ losses), mass * (sigmoid(odds) - targets)


def _shares(examples: Examples) -> Floats:
    return np.array([SHARES.get(name, 1.0) for name in examples.names])
