import json
import subprocess
import sys

import numpy as np
import pyarrow.parquet as pq
import pyspark
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from ccds_spark import CcdsError, Model, TextScorer, Unscorable
from ccds_spark.scoring.selection import select
from ccds_spark.stages import score
from ccds_spark.stages.pipeline import Pipeline
from tests.texts import ANIMALS, PEOPLE, VERB_OBJECT


@pytest.fixture(scope="module")
def out(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored")
    (folder / "mine-vo.txt").write_text(VERB_OBJECT)
    (folder / "mine-svo.txt").write_text(
        "dog chase cat,animal follow animal,T\nanimal follow animal,dog chase cat,F\n"
    )
    words = "".join(f"{a},{b}\n" for a in PEOPLE + ANIMALS for b in ANIMALS + PEOPLE)
    (folder / "words.csv").write_text("premise,hypothesis\n" + words)
    Pipeline(built).score(sorted(folder.iterdir()), folder / "out")
    return folder / "out"


def test_the_job_and_the_model_give_the_same_scores(built, out):
    model = Model.open(built)
    scores = pq.read_table(out / "scores.parquet").to_pandas()
    found = {
        name: set(zip(g.model, g.measure, strict=True)) for name, g in scores.groupby("dataset")
    }
    shortlist = {scorer.info[:2] for scorer in select()}
    assert len(shortlist) == 14
    assert found == {
        "mine-vo": shortlist,
        "mine-svo": shortlist,
        "words": {("aligned", "probability")},
    }
    for (_, name, measure), rows in scores.groupby(["dataset", "model", "measure"]):
        expected = model.score_pairs(zip(rows.premise, rows.hypothesis, strict=True), name, measure)
        assert np.isfinite(expected).any()
        assert rows.score.to_numpy() == pytest.approx(expected, nan_ok=True)
        assert rows.row.tolist() == list(range(len(rows)))


def test_a_large_job_runs_on_spark_and_gives_the_same_results(built, out, tmp_path, monkeypatch):
    monkeypatch.setattr(score, "SMALL_SECONDS", 0.01)
    monkeypatch.setattr(score, "SMALL_METRICS", 0)
    on_spark = TextScorer("on-spark", lambda *_: pyspark.TaskContext.get() is not None)
    found = Pipeline(built).score(out.parent / "mine-vo.txt", tmp_path, ["aligned", on_spark])
    expected = json.loads((out / "metrics.json").read_text())
    there, here = (each["datasets"]["mine-vo"]["scorers"][0] for each in (found, expected))
    # The threshold is a score, whose last bits vary with the size of its batch.
    assert there.pop("tuned") == pytest.approx(here.pop("tuned"), rel=1e-9)
    assert there == here
    assert found["recast"] == expected["recast"]
    rows = pq.read_table(tmp_path / "scores.parquet", filters=[("model", "=", "on-spark")])
    assert rows["score"].to_pylist() == [1] * 10


def test_a_small_job_needs_no_java_and_no_pyspark(built, tmp_path):
    (tmp_path / "p.csv").write_text("dog,animal,yes\nanimal,dog,no\n")
    program = (
        "import sys; from ccds_spark.cli import main;"
        f"code = main('score --store {built} --dataset p.csv --out . --models aligned'.split());"
        "sys.exit(code or len({'pyspark', 'py4j', 'numba'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], env={"PATH": ""}, cwd=tmp_path, check=True)
    assert pq.read_table(tmp_path / "scores.parquet")["score"].null_count == 0


def test_a_scorers_own_lost_connection_is_not_blamed_on_spark(built, out, tmp_path):
    def ask_a_server(*_):
        raise ConnectionRefusedError("my server is down")

    with pytest.raises(ConnectionRefusedError, match="my server"):
        Pipeline(built).score(out.parent / "words.csv", tmp_path, [TextScorer("x", ask_a_server)])


def test_metrics_match_the_scores_and_state_their_coverage(built, out):
    metrics = json.loads((out / "metrics.json").read_text())
    scores = pq.read_table(out / "scores.parquet").to_pandas().query("dataset == 'mine-vo'")
    assert (scores.score.isna() == scores.reason.notna()).all()
    assert scores[scores.premise == "sign zyzzyva"].reason.str.contains("zyzzyva").all()
    for row in metrics["datasets"]["mine-vo"]["scorers"]:
        own = scores[(scores.model == row["model"]) & (scores.measure == row["measure"])].dropna(
            subset="score"
        )
        assert (row["coverage"]["scored"], row["coverage"]["total"]) == (len(own), 10)
        assert row["scored_only"]["auc"] == pytest.approx(
            roc_auc_score(own.label.astype(bool), own.score)
        )
    named = json.loads(pq.read_schema(out / "scores.parquet").metadata[b"ccds_spark"])
    assert named == Model.open(built).provenance == {key: metrics[key] for key in named}
    assert "mine-svo" in (out / "report.html").read_text()


def test_only_the_verb_object_set_is_recast(out):
    [(name, recast)] = json.loads((out / "metrics.json").read_text())["recast"].items()
    assert (name, recast["entries"]) == ("mine-vo", 2 * 4 * 3)
    assert (recast["sources"]["used"], recast["sources"]["total"]) == (4, 5)
    assert set(pq.read_table(out / "recast.parquet")["entry"].to_pylist()) == set(range(24))


def test_the_job_says_which_evidence_is_thin(built, tmp_path):
    (tmp_path / "p.csv").write_text("yak,animal\nzyzzyva,dog\nsign contract,write contract\n")
    Pipeline(built).score(tmp_path / "p.csv", tmp_path)
    assert pq.read_table(tmp_path / "scores.parquet")["thin"].to_pylist() == [True, None, False]


def test_a_set_of_relations_is_judged_by_what_relate_says(built, tmp_path):
    pairs = [(a, b) for a in ANIMALS[:4] for b in ["animal", *ANIMALS[:4], "zyzzyva"]]
    gold = ["synonym" if a == b else "hypernym" if b == "animal" else "unrelated" for a, b in pairs]
    rows = [",".join([*pair, relation]) for pair, relation in zip(pairs, gold, strict=True)]
    (tmp_path / "r.csv").write_text("\n".join(["word1,word2,relation", *rows]))
    metrics = Pipeline(built).score(tmp_path / "r.csv", tmp_path, ["aligned"])
    said = Model.open(built).relate_pairs(pairs)
    written = pq.read_table(tmp_path / "scores.parquet")["verdict_relation"].to_pylist()
    assert written[: len(pairs)] == said and None in said
    f1 = f1_score(gold, list(map(str, said)), labels=["synonym", "hypernym"], average="weighted")
    found = metrics["datasets"]["r"]["scorers"][0]["metrics"]["relation_f1"]
    assert 0 < found["value"] == pytest.approx(f1)
    assert "F1 by relation" in (tmp_path / "report.html").read_text()


def test_entails_gives_its_reading_or_its_reason(built):
    model = Model.open(built)
    found = model.entails("The farmers signed a contract", "person/NOUN write agreement")
    assert found.premise == "farmer/NOUN sign/VERB contract/NOUN"
    assert model.entails("dog", "dog").score == 1
    with pytest.raises(Unscorable, match="zyzzyva"):
        model.entails("sign zyzzyva", "write agreement")
    assert model.score_pairs([]).shape == (0,)
    with pytest.raises(CcdsError, match="pair 0 must be two strings"):
        model.score_pairs(["dog", "animal"])
    with pytest.raises(CcdsError, match=r"made with count\.window=5"):
        Model.open(built, {"count.window": 2})
