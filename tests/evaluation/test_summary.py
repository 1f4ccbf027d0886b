import json
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Unscorable
from ccds_spark.evaluation.recast_results import Recast
from ccds_spark.evaluation.scored import Scored
from ccds_spark.evaluation.summary import summarise
from ccds_spark.report.render import render_text, report_files
from ccds_spark.scoring.scores import Scores
from ccds_spark.scoring.selection import BASELINE, DEFAULT

pytestmark = pytest.mark.filterwarnings("error")

SIZE = 60
LABELS = np.arange(SIZE) % 2 == 0
GOOD, CHANCE = np.random.default_rng(0).normal(size=(2, SIZE))
GOOD += 2 * LABELS
GOOD[:4], CHANCE[-6:] = np.nan, np.nan
ALL_GOOD, ALL_CHANCE = np.nan_to_num([GOOD, CHANCE], nan=-99)  # Unscored pairs rank last.
MARKUP = "<script>alert(1)</script>\x1b[2J"


def summary(good=GOOD, **judgements):
    # Each pair is followed by its reversal.
    dataset = Dataset(
        "d", [f"w{i}" for i in range(SIZE)], [f"w{i ^ 1}" for i in range(SIZE)], **judgements
    )
    scores = {
        scorer.info: Scores.of(
            [Unscorable(MARKUP).reason if np.isnan(value) else value for value in values]
        )
        for scorer, values in ((DEFAULT, good), (BASELINE, CHANCE))
    }
    result = summarise(dataset, Scored([], scores, {}), ScoreSettings(resamples=200))
    return json.loads(json.dumps(result, allow_nan=False))


def test_labelled():
    result = summary(labels=LABELS)
    assert result == summary(labels=LABELS)
    ours, baseline = result["scorers"]
    assert ours["coverage"] == {
        "scored": 56,
        "total": 60,
        "reasons": [{"reason": MARKUP, "pairs": 4}],
    }
    auc = ours["metrics"]["auc"]
    assert auc["low"] < auc["value"] == pytest.approx(roc_auc_score(LABELS, ALL_GOOD))
    assert ours["scored_only"]["auc"] == pytest.approx(roc_auc_score(LABELS[4:], GOOD[4:]))
    right = ((DEFAULT.threshold <= GOOD) == LABELS)[4:].sum()
    assert ours["metrics"]["accuracy"]["value"] == pytest.approx(right / SIZE)
    right = ((ours["tuned"]["threshold"] <= GOOD) == LABELS)[4:].sum()
    assert ours["tuned"]["accuracy"] == pytest.approx(right / SIZE)
    assert baseline["baseline"] and "against_baseline" not in baseline

    test = ours["against_baseline"]
    gain = roc_auc_score(LABELS, ALL_GOOD) - roc_auc_score(LABELS, ALL_CHANCE)
    assert (test["pairs"], test["difference"]["value"]) == (60, pytest.approx(gain))
    assert test["p"] < 0.05 and test["difference"]["low"] > 0


def test_a_scorer_that_equals_the_baseline_gains_nothing():
    test = summary(CHANCE, labels=LABELS)["scorers"][0]["against_baseline"]
    assert (test["p"], test["difference"]) == (1, {"value": 0, "low": 0, "high": 0})


def test_two_pairs_give_no_interval_and_no_test():
    dataset = Dataset("two", ["a", "b"], ["c", "d"], np.array([True, False]))
    right, wrong = Scores.of([1.0, 0.0]), Scores.of([0.0, 1.0])
    scored = Scored([], {DEFAULT.info: right, BASELINE.info: wrong}, {})
    ours = summarise(dataset, scored, ScoreSettings())["scorers"][0]
    assert ours["metrics"]["auc"] == {"value": 1, "low": None, "high": None}
    assert ours["against_baseline"]["p"] is None


def test_reversals_are_resampled_together():
    # Every draw of whole groups is half positive, so tied scores have a fixed precision.
    result = summary(np.ones(SIZE), labels=LABELS)["scorers"][0]
    assert result["metrics"]["average_precision"] == {"value": 0.5, "low": 0.5, "high": 0.5}


def test_ratings_give_no_labels():
    ratings = 1.0 + np.arange(SIZE) % 7
    result = summary(ratings=ratings, raters=np.c_[ratings, ratings])
    assert "positives" not in result and result["rater_agreement"] == 1
    rho = result["scorers"][0]["metrics"]["spearman"]["value"]
    assert rho == pytest.approx(spearmanr(ALL_GOOD, ratings)[0])
    assert list(result["scorers"][0]["metrics"]) == ["spearman"]


@pytest.mark.parametrize("scored", [0, 1, 2, 3])
@pytest.mark.parametrize("labels", [LABELS, np.ones(SIZE, bool)])
def test_too_few_pairs_give_nulls_that_the_report_can_show(scored, labels):
    result = summary(np.where(np.arange(SIZE) < scored, 1.0, np.nan), labels=labels)
    auc = result["scorers"][0]["scored_only"]["auc"]
    assert auc == (0.5 if scored > 1 and not labels.all() else None)
    for render in render_text, render_report:
        assert "None" not in render(metrics_of(few=result))


def render_report(metrics):
    return report_files(metrics, {})["report.html"].decode()


def metrics_of(recast=None, **datasets):
    settings = {"score": {"seed": 0, "note": MARKUP}}
    run = {"snapshot": 3, "frame": "abc", "version": "1", "settings": settings}
    return {**run, "datasets": datasets, "recast": recast or {}}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_reports_show_the_figures_and_keep_text_as_text():
    results = {MARKUP: summary(labels=LABELS), "rated": summary(ratings=LABELS * 9.0)}
    metrics = metrics_of(**results, plain=summary())
    page, text = Page(render_report(metrics)), render_text(metrics)
    assert not page.tags & {"script", "link", "img"}
    assert MARKUP in page.texts and "score.seed" in page.texts
    assert "\x1b" not in text
    for shown in "".join(page.texts), text:
        for part in f"{roc_auc_score(LABELS, ALL_GOOD):.3f} [", "56/60", BASELINE.name:
            assert part in shown


def test_reports_show_the_recast():
    draws = np.array([[0, 1], [1, 2], [2, 0]])
    scores = np.tile([3.0, 2, 5, 4, 1, 0], (2, 5, 1))  # Six of nine comparisons are right.
    recast = Recast(
        options={"connective": "and"},
        settings=ScoreSettings(recast_resamples=20),
        sources=[("a", "b")] * 3,
        left_out=[("c", "d", "too rare")],
        draws=draws,
        scores={("ppmi", "skew"): scores, ("ppmi", "control"): scores},
        frequency=np.zeros(6),
    )
    for render in render_text, render_report:
        shown = render(metrics_of(recast={"mine": recast.summary()}))
        for part in "mine, recast", "3 of 4", "0.667", "frequency", "too rare (1)":
            assert part in shown
