"""Users' own models, measures and scorers. The manual's page runs the usual cases."""

import threading

import numpy as np
import pyarrow.parquet as pq
import pytest

from ccds_spark import (
    CcdsError,
    Measure,
    Model,
    PhraseModel,
    Pipeline,
    Scorer,
    TextScorer,
    Unscorable,
)
from ccds_spark.composition import meanings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Cause
from ccds_spark.evaluation.scored import score_dataset
from ccds_spark.scoring.selection import select
from ccds_spark.syntax.english.parser import parse
from ccds_spark.syntax.phrases.reader import Reader
from tests.texts import VERB_OBJECT

PAIRS = [("sign contract", "write agreement"), ("dog", "animal"), ("dog", "zyzzyva")]


@pytest.fixture(scope="module")
def model(built):
    return Model.open(built)


def test_a_copy_of_a_built_in_model_and_measure_scores_as_they_do(model):
    summed = PhraseModel("sum", lambda words, phrase: sum(map(words.vector, phrase.words)))
    cosine = Measure("angle", lambda u, v: u @ v / np.sqrt((u @ u) * (v @ v)))
    expected = model.score_pairs(PAIRS, "additive", "cosine")
    assert np.isnan(expected).tolist() == [False, False, True]
    for chosen in (summed, None), (summed, cosine), (None, cosine):
        assert model.score_pairs(PAIRS, *chosen) == pytest.approx(expected, nan_ok=True)


def test_a_density_model_may_return_a_plain_matrix(model):
    head = PhraseModel("head", lambda w, phrase: w.density(phrase.words[-1]), ("r-n",), "density")
    expected = model.entails("dog", "animal", "density-context").score
    assert model.entails("old dog", "animal", head).score == pytest.approx(expected)


def test_a_scorer_of_text_takes_pairs_that_have_no_reading(model):
    longer = TextScorer("longer", lambda p, h: len(p) - len(h), threshold=1)
    found = model.entails("zyzzyvas, 12!", "zyzzyva", longer)
    assert (found.premise, found.score, found.reverse_score) == ("zyzzyvas, 12!", 6, -6)
    assert (found.verdict, found.reverse_verdict, found.model) == (True, False, "longer")


@pytest.mark.parametrize("value", [None, np.nan, -np.inf])
def test_no_number_is_a_reason(model, value):
    with pytest.raises(Unscorable) as error:
        model.entails("dog", "cat", TextScorer("nothing", lambda p, h: value))
    assert error.value.reason.cause is Cause.NO_NUMBER


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda pairs: [0.5], "gave 1 scores for 3 pairs"),
        (lambda pairs: np.ones((len(pairs), 3)), "must be one number"),
        (lambda pairs: ["0.5"] * len(pairs), "must be one number"),
    ],
)
def test_a_wrong_result_is_an_error(model, function, message):
    with pytest.raises(CcdsError, match=message):
        model.score_pairs(PAIRS, TextScorer("wrong", function, batch=True))


def test_a_batch_that_is_refused_loses_only_the_pairs_at_fault(model):
    def totals(u, v):
        if (u == model.vector("cat")).all(axis=1).any():
            raise Unscorable("no cats")
        return u.sum(axis=1)

    def lengths(pairs):
        if any(premise == "cat" for premise, _ in pairs):
            raise Unscorable("no cats")
        return [model.vector(premise).sum() for premise, _ in pairs]

    pairs = [(word, "animal") for word in ("dog", "cat", "farmer", "fruit", "cat")]
    expected = [np.nan if word == "cat" else model.vector(word).sum() for word, _ in pairs]
    measure, scorer = Measure("sum", totals, batch=True), TextScorer("sum", lengths, batch=True)
    for chosen in ("additive", measure), (scorer, None):
        assert model.score_pairs(pairs, *chosen) == pytest.approx(expected, nan_ok=True)
        assert model.entails("dog", "cat", *chosen).reverse_score is None
        with pytest.raises(Unscorable, match="no cats"):
            model.entails("cat", "dog", *chosen)


def test_scorers_share_each_parse(model, monkeypatch):
    parsed = []
    monkeypatch.setattr(meanings, "load_parser", lambda _: lambda x: parsed.extend(x) or parse(x))
    texts = ["The dog that ate fruit chased a cat.", "An animal that chased a cat ate."]
    dataset = Dataset("", texts, texts[::-1])
    scored = score_dataset(model.meanings(), dataset, select(["aligned", "additive"]))
    assert all(np.isfinite(each.values).all() for each in list(scored.scores.values())[:2])
    assert sorted(parsed) == sorted(texts)


def test_two_scorers_may_not_share_a_row():
    with pytest.raises(CcdsError, match="two scorers are called additive:sapinc"):
        select(["additive", PhraseModel("additive", min, ("sapinc",))])


def test_each_way_of_a_question_is_read_once(model, monkeypatch):
    read, pair = [], Reader.pair
    monkeypatch.setattr(Reader, "pair", lambda *given: read.append(given[1:3]) or pair(*given))
    model.explain("dog", "animal")
    assert read == [("dog", "animal"), ("animal", "dog")]


def test_a_scorer_gets_its_rows_and_its_reasons(spark, built, tmp_path):
    class Fussy(Scorer):
        def score_pair(self, pair, words):
            if pair.premise.startswith("eat"):
                raise Unscorable("no eating")
            return words.lexicon.frequency(pair.phrases[1].words[-1])

    (tmp_path / "pairs.txt").write_text(VERB_OBJECT)
    stages = Pipeline(built, {"score.resamples": 10, "score.recast_resamples": 5}, spark)
    metrics = stages.score(tmp_path / "pairs.txt", tmp_path, [Fussy()])
    own, _ = metrics["datasets"]["pairs"]["scorers"]
    assert (own["model"], own["coverage"]["scored"]) == ("Fussy", 7)
    assert {"reason": "no eating", "pairs": 1} in own["coverage"]["reasons"]
    first = pq.read_table(tmp_path / "scores.parquet").to_pylist()[0]
    assert first["score"] == Model.open(built).frequency("agreement/NOUN")
    assert "Fussy" in (tmp_path / "report.html").read_text()

    lock = threading.Lock()
    with pytest.raises(CcdsError, match=r"cannot be sent to Spark: cannot pickle '_thread.lock'"):
        stages.score(
            tmp_path / "pairs.txt", tmp_path, [TextScorer("lock", lambda *_: lock.locked())]
        )


def test_one_model_needs_no_list():
    own = TextScorer("own", min)
    assert select("additive") == select(["additive"])
    assert select(own)[0] is own


def test_a_threshold_from_numpy_gives_plain_verdicts(model):
    own = TextScorer("own", lambda p, h: 1, threshold=np.float32(0.5))
    assert model.entails("dog", "cat", own).verdict is True


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: PhraseModel("own", min, measures="cosine"), "measures must be a tuple"),
        (lambda: PhraseModel("own", min, measures=()), "measures must be a tuple"),
        (lambda: PhraseModel("own", min, kind="matrix"), "kind must be"),
        (lambda: Measure("own", min, kinds="density"), "kinds must be a tuple"),
    ],
)
def test_a_wrong_definition_is_an_error(make, message):
    with pytest.raises(CcdsError, match=f"own: {message}"):
        make()
