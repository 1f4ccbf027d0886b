import contextlib
import io
import json
import random
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from ccds_spark import Model
from ccds_spark.cli import main
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.experiments import conjunctions, printed, tables
from ccds_spark.experiments.report import render_text
from ccds_spark.measures.inclusion import sapinc
from ccds_spark.stages.pipeline import Pipeline
from tests.texts import FOODS, PEOPLE, VERB_OBJECT, conllu

RANDOM = random.Random(0)
SHORT = [(f"eat {a}", f"want {b}") for a, b in permutations(FOODS[:4], 2)]
LONG = [(f"{a} sign letter", f"{b} write book") for a, b in permutations(PEOPLE[:3], 2)]
RATERS = {pair: [RANDOM.randint(1, 7) for _ in range(3)] for pair in SHORT + LONG}
QUICK = ["--set", "score.resamples=20", "--set", "score.recast_resamples=5"]


def reproduce(store, out, *options):
    """The results, and what the command printed."""
    with contextlib.redirect_stdout(io.StringIO()) as text:
        arguments = ["reproduce", "--store", store, "--out", out, *QUICK, *options]
        assert main(list(map(str, arguments))) == 0
    return json.loads((out / "reproduction.json").read_text()), text.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reproduce")


@pytest.fixture(scope="module")
def run(built, folder):
    (folder / "mine-vo.txt").write_text(VERB_OBJECT)
    rows = [",".join([*pair, *map(str, scores)]) for pair, scores in RATERS.items()]
    (folder / "rated.csv").write_text("\n".join(["premise,hypothesis,rater1,rater2,rater3", *rows]))
    return reproduce(
        built, folder,
        "--dataset", folder / "mine-vo.txt", folder / "rated.csv",
        "--word-pair", "dog", "<b>cat", "old", "garden",
        "--case-study", "eat", "apple", "want", "cake", "small", "large",
    )  # fmt: skip


def test_a_rated_file_is_split_between_the_tables_and_judged_like_the_papers(built, run):
    model = Model.open(built)
    found = {each["table"]: each for each in run[0]["tables"] if each["dataset"] == "rated"}
    for table, pairs in (1, SHORT), (3, LONG):
        raters = np.array([RATERS[pair] for pair in pairs])
        others = [spearmanr(own, raters.sum(axis=1) - own).statistic for own in raters.T]
        assert found[table]["pairs"] == len(pairs)
        assert found[table]["rater_agreement"] == pytest.approx(np.mean(others))
        for row in found[table]["scorers"]:
            if row["model"] in ("frequency", "additive", "density-context", "density-correlation"):
                scores = model.score_pairs(pairs, row["model"], row["measure"])
                expected = spearmanr(scores, raters.mean(axis=1), nan_policy="omit").statistic
                assert row["scored_only"]["spearman"] == pytest.approx(expected)
    rows = {row["model"]: row for row in found[3]["scorers"]}
    assert rows["relational"]["paper"]["spearman"] == 0.72
    assert "tuned" not in rows["relational"]  # Only the paper's own scale is known.
    assert run[0]["tables"][0]["positive_above"] == 4


def test_every_table_has_the_frequency_baseline(run):
    assert len(run[0]["tables"]) == 5
    assert all(each["scorers"][0]["model"] == "frequency" for each in run[0]["tables"])
    assert run[0]["tables"][0]["table_2"]["scorers"][0]["model"] == "frequency"


def test_the_verb_object_set_is_recast_in_every_variant(built, run):
    recasts = run[0]["recast"]
    assert [(each["dataset"], each["variant"]) for each in recasts] == [
        ("mine-vo", variant) for variant in conjunctions.VARIANTS
    ]
    model = Model.open(built)
    positives = [line.split(",")[:2] for line in VERB_OBJECT.splitlines()[:8:2]]

    def features(first, second):
        verbs, nouns = zip(first.split(), second.split(), strict=True)
        words = [f"{verb}/VERB" for verb in verbs] + [f"{nouns[1]}/NOUN"]
        return set.intersection(*(set(np.flatnonzero(model.weights(w, "ratio"))) for w in words))

    labels, scores = [], []
    for (p, q), (r, s) in permutations(positives, 2):
        labels += [True, False]
        scores += [features(p, r) <= features(q, s), features(q, s) <= features(p, r)]
    results = {(r["weighting"], r["operation"], r["measure"]): r for r in recasts[0]["results"]}
    found = results["ratio", "skew", "inclusion"]["aligned"]
    assert found["value"] == pytest.approx(roc_auc_score(labels, scores))
    assert results["ratio", "skew", "apinc"]["swapped"]["paper"] == [0.60, 0.60]
    assert results["ppmi", "skew", "sapinc"]["swapped"]["paper"] == [None, 0.79]


def test_the_shifted_reading_clips_lower_and_frequency_is_held_apart(built):
    model = Model.open(built)
    verbs, nouns = ["eat", "want", "chase", "sign"], ["apple", "letter", "dog", "city", "farmer"]
    phrases = [(f"{verb}/VERB", f"{noun}/NOUN") for verb in verbs for noun in nouns]
    random.Random(0).shuffle(phrases)
    positives = list(zip(phrases[::2], phrases[1::2], strict=True))
    sides = ([" ".join(pair[side]) for pair in positives] for side in (0, 1))
    dataset = Dataset("mine", *sides, labels=np.ones(len(positives), bool))

    def b(first, second):
        ratios = np.array([model.weights(word, "ratio") for word in (first[0], *second)])
        return np.log(np.maximum(10 * ratios[2], 1)) * (ratios > 0.1).all(axis=0)

    def frequency(*phrases):
        return np.prod([model.frequency(word) for phrase in phrases for word in phrase])

    scores = []
    for (p, q), (r, s) in permutations(positives, 2):
        if frequency(q, s) < frequency(p, r) and b(p, r).any() and b(q, s).any():
            scores += [sapinc(b(p, r), b(q, s)), sapinc(b(q, s), b(p, r))]
    settings = ScoreSettings(recast_resamples=1)
    found = conjunctions.run(WordMeanings(model.lexicon, settings), conjunctions.SHIFTED, dataset)
    result = next(result for result in found["results"] if result["measure"] == "sapinc")
    expected = roc_auc_score([True, False] * (len(scores) // 2), scores)
    assert result["where_frequency_errs"] == pytest.approx(expected)


def test_the_users_words_follow_the_papers_and_agree_with_the_store(built, run):
    model = Model.open(built)
    *papers, own = run[0]["word_pairs"]
    assert len(papers) == 6 and own["paper"]["shares"] is None
    assert own["matrices"][0] == model.correlations("dog", ["old", "garden"]).tolist()
    hypotheses = [study["hypothesis"] for study in run[0]["case_studies"]]
    assert hypotheses == ["full glass", "large cake"]


def test_every_output_names_its_snapshot_and_frame_and_the_page_is_escaped(built, folder, run):
    results, text = run
    page, named = (folder / "reproduction.html").read_text(), Model.open(built).provenance
    assert named == {key: results[key] for key in named}
    for output in text.lower(), page.lower():
        assert f"snapshot {named['snapshot']}" in output and f"frame {named['frame']}" in output
    assert "&lt;b&gt;cat" in page and "<b>" not in page and "://" not in page
    assert render_text(results) in text
    assert "(n/a)" in text and "no evidence" in text


def test_with_no_dataset_the_rest_runs(built, tmp_path):
    results, text = reproduce(built, tmp_path)
    assert [(each["table"], each["pairs"]) for each in results["tables"]] == [(1, 12), (3, 6)]
    assert results["recast"] == [] and "make-dataset" in text


def test_the_printed_pairs_fill_table_2(spark, tmp_path):
    dataset = printed.rated_pairs()
    assert (len(dataset), (dataset.ratings > 4).sum()) == (18, 7)
    verbs = "strike attack advertise announce clarify explain recommend suggest arrange organize "
    verbs += "confirm approve recall cancel threaten predict"
    nouns = "people group notice sign rule process development improvement task work number "
    nouns += "performance time term editor application"
    choose = random.Random(0).choice
    sentences = [
        [
            (f"{choose(nouns.split())}/NOUN", 2, "nsubj"),
            f"{choose(verbs.split())}/VERB",
            (f"{choose(nouns.split())}/NOUN", 2, "obj"),
        ]
        for _ in range(600)
    ]
    (tmp_path / "text.conllu").write_text(conllu(sentences))
    settings = {"space.dimensions": 8, "density.min_count": 10}
    Pipeline(tmp_path / "store", settings).run(tmp_path / "text.conllu")
    model = Model.open(tmp_path / "store")

    (_, short), _ = tables.split(model.lexicon, dataset)
    found = tables.run(WordMeanings(model.lexicon, ScoreSettings(resamples=5)), 1, short)["table_2"]
    assert found["ratings"] == [5.5, 5.375, 5.375, 1.813, 1.63, 1.125]
    for column in found["scorers"]:
        expected = model.score_pairs(found["pairs"], column["model"], column["measure"])
        assert np.array(column["scores"], float) == pytest.approx(expected, nan_ok=True)
        assert np.isfinite(expected).any()
        assert column["entails"] == [
            None if np.isnan(score) else score >= column["threshold"] for score in expected
        ]
    for column in found["scorers"][1:]:  # This would catch a cell that was copied wrongly.
        paper = column["paper"]
        assert paper["entails"] == [score > paper["threshold"] for score in paper["scores"]]


def test_an_unjudged_dataset_is_refused(built, tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text("premise,hypothesis\ndog,animal\n")
    options = ["--store", built, "--out", tmp_path / "out", "--dataset", tmp_path / "pairs.csv"]
    assert main(["reproduce", *map(str, options)]) == 1
    assert "pairs has no labels or ratings" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
