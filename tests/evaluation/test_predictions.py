"""Each kind of dataset's metric, against scikit-learn on the same answers."""

import numpy as np
import pytest
from sklearn import metrics as sk

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation.baselines import storeless_scores
from ccds_spark.evaluation.predictions import metric_names
from ccds_spark.evaluation.references import references
from ccds_spark.evaluation.scored import Scored
from ccds_spark.evaluation.summary import summarise
from ccds_spark.evaluation.thresholds import most_accurate_threshold
from ccds_spark.scoring.interface import LABELS, Score, ScorerInfo
from ccds_spark.scoring.scores import Scores

pytestmark = pytest.mark.filterwarnings("error")

SIZE = 90
RANDOM = np.random.default_rng(0)
PREMISES, HYPOTHESES = [f"a dog saw cat {i}" for i in range(SIZE)], ["a dog ran"] * SIZE
CLASSES = RANDOM.choice(LABELS, SIZE, p=[0.3, 0.2, 0.5])
POSITIVE = CLASSES == "entailment"
VALUES = np.where(np.arange(SIZE) % 9 == 0, np.nan, RANDOM.random(SIZE) + 0.4 * POSITIVE)
RANKS = np.nan_to_num(VALUES, nan=-1)
OURS = ScorerInfo("ours", "score", threshold=0.7)


def summary(dataset, outcomes=VALUES, relations=None):
    """The results of one scorer, and those of the baselines by name."""
    scored = Scored([], {OURS: Scores.of(outcomes)}, {} if relations is None else {OURS: relations})
    scored = scored.beside(storeless_scores(dataset, metric_names(dataset)[0]))
    ours, *others = summarise(dataset, scored, ScoreSettings(resamples=50))["scorers"]
    return ours, {each["model"]: each for each in others}


def three_way(**more):
    return Dataset("d", PREMISES, HYPOTHESES, POSITIVE, classes=CLASSES.tolist(), **more)


def value(scorer, metric):
    return scorer["metrics"][metric]["value"]


def test_three_way_accuracy_counts_an_unscored_pair_as_wrong():
    said = np.where(RANDOM.random(SIZE) < 0.7, CLASSES, "neutral")
    ours, others = summary(
        three_way(), [Score(v, label=s) for v, s in zip(VALUES, said, strict=True)]
    )
    said = np.where(np.isnan(VALUES), "unscored", said)
    assert next(iter(ours["metrics"])) == "accuracy" and ours["decisions"]["by"] == "label"
    assert value(ours, "accuracy") == pytest.approx(sk.accuracy_score(CLASSES, said))
    names = [*LABELS, "unscored"]
    found = [[ours["decisions"]["confusion"][t].get(s, 0) for s in names] for t in LABELS]
    assert found == sk.confusion_matrix(CLASSES, said, labels=names)[:3].tolist()
    assert ours["decisions"]["recall"] == sk.recall_score(POSITIVE, said == "entailment")

    assert value(others["majority"], "accuracy") == pytest.approx((CLASSES == "neutral").mean())
    best = max(value(each, "accuracy") for each in others.values())
    gain = ours["against_baseline"]["difference"]["value"]
    assert others.keys() == {"overlap", "majority"}
    assert gain == pytest.approx(value(ours, "accuracy") - best)


def test_without_labels_a_verdict_of_no_is_the_commonest_other_class():
    ours, _ = summary(three_way())
    said = np.where(np.isnan(VALUES), "", np.where(RANKS >= 0.7, "entailment", "neutral"))
    assert value(ours, "accuracy") == pytest.approx((said == CLASSES).mean())


def test_the_most_accurate_threshold_beats_every_other():
    for seed in range(30):
        random = np.random.default_rng(seed)
        scores, gains = random.integers(5, size=12).astype(float), random.integers(-1, 2, 12)
        best = max(gains[scores >= cut].sum() for cut in range(6))
        assert gains[scores >= most_accurate_threshold(scores, gains)].sum() == best


def test_each_split_and_kind_has_the_figure_of_its_own_pairs():
    splits, kinds = RANDOM.choice(["dev", "test"], SIZE), RANDOM.choice(["up", "down"], SIZE)
    parts = {"splits": splits.tolist(), "kinds": kinds.tolist()}
    ours, _ = summary(Dataset("d", PREMISES, HYPOTHESES, POSITIVE, metric="auc", **parts))
    rows, found = splits == "test", ours["by_split"]["test"]
    assert found["value"] == pytest.approx(sk.roc_auc_score(POSITIVE[rows], RANKS[rows]))
    assert found["low"] < found["value"] < found["high"]
    assert (found["scored"], found["total"]) == ((RANKS[rows] >= 0).sum(), rows.sum())
    right = ((RANKS >= 0.7) == POSITIVE) & (RANKS >= 0)
    assert ours["by_kind"]["up"]["value"] == pytest.approx(right[kinds == "up"].mean())


def test_mean_average_precision_is_over_premises():
    terms = np.arange(SIZE) % 6
    dataset = Dataset("d", [f"t{term}" for term in terms], PREMISES, POSITIVE, ranked=True)
    each = [sk.average_precision_score(POSITIVE[terms == t], RANKS[terms == t]) for t in range(6)]
    found = summary(dataset)[0]["metrics"]["mean_average_precision"]
    assert min(each) <= found["low"] < found["value"] == pytest.approx(np.mean(each))


def test_relation_f1_is_weighted_over_the_datasets_own_relations():
    own = ["hypernym", "synonym", "antonym", "part-of"]
    gold = RANDOM.choice([*own, "unrelated", "attribute"], SIZE)
    said = np.where(RANDOM.random(SIZE) < 0.6, gold, RANDOM.choice([*own, "sibling", ""], SIZE))
    dataset = Dataset("d", PREMISES, HYPOTHESES, relations=gold.tolist())
    ours, _ = summary(dataset, relations=np.array([s or None for s in said.tolist()], object))
    expected = sk.f1_score(gold, said, labels=own, average="weighted")
    assert value(ours, "relation_f1") == pytest.approx(expected)
    each = sk.f1_score(gold, said, labels=own, average=None)
    assert ours["relations"]["f1"] == pytest.approx(dict(zip(own, each, strict=True)))
    assert ours["relations"]["scored"] == (said != "").sum()


def test_a_column_of_scores_or_of_labels_is_a_row():
    numbers = [None if np.isnan(each) else each for each in VALUES]
    ours, others = summary(three_way(scores={"net": numbers, "oracle": CLASSES.tolist()}))
    assert value(others["net"], "auc") == value(ours, "auc")
    assert others["net"]["coverage"]["reasons"] == [{"reason": "the cell is blank", "pairs": 10}]
    assert value(others["oracle"], "accuracy") == 1


def test_a_metric_that_does_not_fit_is_refused():
    with pytest.raises(CcdsError, match="cannot be judged by spearman; choose from accuracy"):
        metric_names(three_way(metric="spearman"))


def test_references():
    old, new = (ScorerInfo("m", "x", variant=name) for name in ("old", "new"))
    weak, strong = (ScorerInfo(name, "x", role="baseline") for name in ("weak", "strong"))
    figures = {old: 0.7, new: 0.8, weak: 0.5, strong: 0.6}
    assert references(figures, None) == {old: strong, new: old}
    assert references(figures, "new") == {old: new, new: strong}
    assert references(figures, "m@new") == {old: new, weak: new, strong: new}
