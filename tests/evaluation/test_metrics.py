import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from ccds_spark.evaluation import bootstrap, metrics, thresholds

seeds = st.integers(0, 10_000)


def sample(seed, size=40):
    """Scores with many ties, and labels of both kinds."""
    random = np.random.default_rng(seed)
    labels = np.r_[True, False, random.random(size - 2) < 0.4]
    return random.integers(0, 8, size) + 2.0 * labels, labels, random


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (metrics.auc, reference.roc_auc_score),
        (metrics.average_precision, reference.average_precision_score),
    ],
)
@given(seed=seeds)
def test_ranking_metrics_equal_scikit_learn(ours, theirs, seed):
    scores, labels, random = sample(seed)
    weights = random.integers(0, 4, (2, len(scores)))
    weights[:, :2] = 1
    assert ours(scores, labels) == pytest.approx(theirs(labels, scores))
    expected = [theirs(labels, scores, sample_weight=row) for row in weights]
    assert ours(scores, labels, weights) == pytest.approx(expected)


@given(seeds)
def test_a_weight_in_spearman_repeats_a_pair(seed):
    scores, _, random = sample(seed)
    ratings = random.integers(1, 8, len(scores))
    weights = random.integers(0, 4, (2, len(scores)))
    assert metrics.spearman(scores, ratings) == pytest.approx(stats.spearmanr(scores, ratings)[0])
    expected = [stats.spearmanr(scores.repeat(row), ratings.repeat(row))[0] for row in weights]
    assert metrics.spearman(scores, ratings, weights) == pytest.approx(expected)


@given(seeds)
def test_decision_metrics_equal_scikit_learn(seed):
    scores, labels, _ = sample(seed)
    said = scores >= 5
    ours = metrics.confusion(said, labels)
    assert ours.f1 == pytest.approx(reference.f1_score(labels, said))
    assert ours.accuracy == pytest.approx(reference.accuracy_score(labels, said))
    informedness = reference.balanced_accuracy_score(labels, said, adjusted=True)
    assert ours.informedness == pytest.approx(informedness)


@pytest.mark.filterwarnings("error")
def test_undefined_values_are_nan():
    assert np.isnan(metrics.auc([1, 2], [True, True]))
    assert np.isnan(metrics.auc([], []))
    assert np.isnan(metrics.average_precision([1, 2], [False, False]))
    assert np.isnan(metrics.spearman([1, 1, 1], [1, 2, 3]))


@given(seeds)
def test_the_best_threshold_reaches_the_top_of_the_roc_curve(seed):
    scores, labels, _ = sample(seed)
    false_rate, true_rate, _ = reference.roc_curve(labels, scores)
    said = scores >= thresholds.best_threshold(scores, labels)
    assert metrics.confusion(said, labels).informedness == pytest.approx(
        max(true_rate - false_rate)
    )


def test_cross_validation_removes_the_optimism_of_tuning():
    tuned, held_out = [], []
    for seed in range(100):
        scores, labels = np.random.default_rng(seed).random(40), np.arange(40) % 2 == 0
        said = scores >= thresholds.best_threshold(scores, labels)
        tuned.append(metrics.confusion(said, labels).informedness)
        said = thresholds.held_out_decisions(scores, labels, np.arange(40) // 2, seed)
        held_out.append(metrics.confusion(said, labels).informedness)
    assert np.mean(tuned) > 0.1
    assert abs(np.mean(held_out)) < 0.05


def test_rater_agreement_leaves_each_rater_out():
    random = np.random.default_rng(0)
    raters = random.integers(1, 5, (30, 4)) + np.arange(30)[:, None] / 8
    raters[:5, 0] = np.nan
    expected = [
        stats.spearmanr(raters[:, j], np.nanmean(np.delete(raters, j, 1), 1), nan_policy="omit")[0]
        for j in range(4)
    ]
    assert metrics.rater_agreement(raters) == pytest.approx(np.mean(expected))


def test_resampling_keeps_groups_together_and_repeats_with_its_seed():
    groups = np.array([7, 7, 3, 3, 9, 9, 1, 1, 4, 4])
    weights = bootstrap.resample(np.transpose, groups, 200, seed=1)
    assert weights.shape == (10, 200)
    assert (weights[0::2] == weights[1::2]).all()
    assert (weights.sum(0) == 10).all()
    assert (weights == bootstrap.resample(np.transpose, groups, 200, seed=1)).all()
    assert (weights != bootstrap.resample(np.transpose, groups, 200, seed=2)).any()


def test_interval_and_p_value_of_a_mean_are_near_the_t_test():
    values = np.random.default_rng(0).normal(0.1, 1, 400)
    means = bootstrap.resample(lambda weights: weights @ values / 400, np.arange(400), 4000, 0)
    exact = stats.ttest_1samp(values, 0)
    assert bootstrap.interval(means) == pytest.approx(tuple(exact.confidence_interval()), abs=0.01)
    assert bootstrap.p_value(means) == pytest.approx(exact.pvalue, abs=0.03)
