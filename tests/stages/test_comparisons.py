import csv
import json

import pyarrow.parquet as pq
import pytest

from ccds_spark import CcdsError, Model, Scorer, score_frame
from ccds_spark.cli import main
from ccds_spark.scoring.interface import Score
from ccds_spark.stages.comparisons import open_variants
from ccds_spark.stages.pipeline import Pipeline
from tests.texts import ANIMALS, PEOPLE

PAIRS = [(f"eat {a}", f"chase {b}") for a in ANIMALS[:3] for b in PEOPLE[:3]]
PAIRS += [("man", "people"), ("people", "man")]


@pytest.fixture
def pairs(tmp_path):
    rows = [f"{h};{p};{'ab'[i % 2]};{i / 10};test" for i, (p, h) in enumerate(PAIRS)]
    (tmp_path / "p.csv").write_text("\n".join(["h;p;answer;net;part", "x;y;a;1;train", *rows]))
    options = "--columns premise=p hypothesis=h label=answer --positive a --rows part=test"
    return f"--dataset {tmp_path}/p.csv {options} --out {tmp_path}/out --set score.resamples=50"


def test_the_values_of_a_setting_share_one_stores_caches(built, real):
    variants = open_variants([built, real], {}, {"score.smoothing": [0.01, 0.5]})
    first, second, other, _ = (model.meanings().lexicon for model in variants.values())
    assert first is second and first is not other


def test_stores_settings_and_a_column_meet_in_one_report(built, real, pairs, tmp_path, capsys):
    command = f"score --store {built} --compare {real} --vary score.smoothing=0.01,0.5 {pairs}"
    assert main([*command.split(), "--models", "additive:r-kl", "--score-columns", "net"]) == 0
    metrics = json.loads((tmp_path / "out" / "metrics.json").read_text())
    scores = pq.read_table(tmp_path / "out" / "scores.parquet").to_pandas()
    assert len(metrics["variants"]) == 4
    for name, variant in metrics["variants"].items():
        model = Model.open(variant["store"], {"score.smoothing": name.rpartition("=")[2]})
        own = scores.score[(scores.variant == name) & (scores.model == "additive")]
        expected = model.score_pairs(PAIRS, "additive", "r-kl")
        assert own.tolist() == pytest.approx(expected.tolist(), nan_ok=True) and own.notna().any()
    assert scores.score[scores.model == "net"].tolist() == [i / 10 for i in range(len(PAIRS))]

    rows = metrics["datasets"]["p"]["scorers"]
    assert [row["model"] for row in rows] == ["additive", "frequency", *["additive"] * 3, "net"]
    first, test = rows[0], rows[2]["against_baseline"]
    assert test["reference"] == f"additive:r-kl@{first['variant']}"
    gain = rows[2]["metrics"]["auc"]["value"] - first["metrics"]["auc"]["value"]
    assert (test["pairs"], test["difference"]["value"]) == (len(PAIRS), pytest.approx(gain))
    assert "premise from column 2 (p), hypothesis from column 1 (h)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--reference bert", "--reference bert is not in this run; choose from aligned:"),
        ("--vary count.window=2,3", "--vary takes a score.* setting"),
        ("--vary score.alpha=0.5", "two or more different values"),
        ("--vary score.alpha=0.5,2", "score.alpha must be"),
        ("--rows part", "--rows takes NAME=VALUE"),
        ("--metric spearman", "p cannot be judged by spearman"),
    ],
)
def test_a_wrong_comparison_is_refused(built, pairs, options, message, capsys):
    assert main(f"score --store {built} {pairs} {options}".split()) == 1
    assert message in capsys.readouterr().err


def test_a_file_of_which_almost_nothing_is_read_fails_after_writing(built, tmp_path):
    (tmp_path / "odd.csv").write_text("zzyx,qqwv,T\nqqwv,zzyx,F\n" * 10)
    with pytest.raises(CcdsError, match=r"almost nothing could be read of odd \(0 of 20 pairs"):
        Pipeline(built).score(tmp_path / "odd.csv", tmp_path / "out", ["additive"])
    assert (tmp_path / "out" / "report.html").exists()


def test_a_scorers_labels_reach_every_table(spark, built, tmp_path):
    class Labeller(Scorer):
        def score_pair(self, pair, words):
            return Score(0.1, label=pair.premise)

    rows = "contradiction,b,contradiction\nneutral,d,entailment\n"
    (tmp_path / "p.csv").write_text("premise,hypothesis,label\n" + rows)
    metrics = Pipeline(built).score(tmp_path / "p.csv", tmp_path / "out", [Labeller()])
    assert metrics["datasets"]["p"]["scorers"][0]["metrics"]["accuracy"]["value"] == 0.5
    table = pq.read_table(tmp_path / "out" / "scores.parquet").to_pylist()[:2]
    sheet = csv.DictReader((tmp_path / "out" / "tables" / "p.scores.csv").read_text().splitlines())
    for found in table, sheet:
        labels = [(row["verdict_label"], row["gold_label"]) for row in found]
        assert labels == [("contradiction", "contradiction"), ("neutral", "entailment")]
    frame = spark.sql("SELECT 'neutral' AS premise, 'b' AS hypothesis, 7 AS label")
    [row] = score_frame(Model.open(built), frame, model=Labeller()).collect()
    assert (row.label, row.verdict_label) == (7, "neutral")
