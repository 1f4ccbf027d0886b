import csv
from functools import partial
from graphlib import TopologicalSorter

import numpy as np
import pyarrow.parquet as pq
import pytest

from ccds_spark import Model, Pipeline
from ccds_spark.cli import main
from ccds_spark.spark.tasks import Tasks
from ccds_spark.taxonomy.edges import PREDICTION, Edges, Nouns, find_edges


@pytest.fixture(scope="module")
def table(real):
    return Pipeline(real).taxonomy(min_score=0.1)


def test_spark_writes_what_the_process_finds(spark, real, table, tmp_path):
    Pipeline(real, spark=spark).taxonomy(tmp_path / "t.parquet", min_score=0.1)
    written = pq.read_table(tmp_path / "t.parquet").to_pydict()
    assert written.pop("score") == pytest.approx(table["score"].to_pylist(), abs=2e-4)
    pairs = set(zip(written["word"], written["hypernym"], strict=True))
    assert pairs == set(zip(*table.select([0, 1]).to_pydict().values(), strict=True))


def test_the_graph_is_of_nouns_and_has_no_cycle(table):
    rows, sorter = table.to_pylist(), TopologicalSorter()
    for row in rows:
        sorter.add(row["word"], row["hypernym"])
    assert all(word.endswith("/NOUN") for word in sorter.static_order())
    scores = [row["score"] for row in rows]
    assert scores == sorted(scores, reverse=True) and 0.1 <= scores[-1] < scores[0] <= 1
    evidence = {(row["word"], row["hypernym"]): row["evidence"] for row in rows}
    assert "ends in weapon" in evidence["nuclear_weapon/NOUN", "weapon/NOUN"]
    assert any(" such as " in each for each in evidence.values())


def test_a_root_is_printed_and_written(real, tmp_path, capsys):
    assert main(f"taxonomy --store {real} --root Weapons --out {tmp_path}/t.csv".split()) == 0
    root, *lines, _ = capsys.readouterr().out.splitlines()
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert root == "weapon" and any("nuclear_weapon" in line for line in lines)
    assert {f"{line.split()[-2]}/NOUN" for line in lines} == {row["word"] for row in rows}


def test_a_root_with_no_kinds_gives_an_empty_table(built):
    assert Pipeline(built).taxonomy(root="yak", min_score=1).num_rows == 0


def test_outside_knowledge_decides(real, tmp_path):
    (tmp_path / "k.csv").write_text("word1,word2,relation\nnuclear_weapon,weapon,sibling\n")
    found = Pipeline(real, {"score.knowledge": str(tmp_path / "k.csv")}).taxonomy(root="weapon")
    assert "nuclear_weapon/NOUN" not in found["word"].to_pylist()


def test_a_chain_proposes_an_edge_and_raises_its_score(real):
    nouns = Nouns(Model.open(real).lexicon.profiles)

    def classify(belief, x, y):
        return np.array([(belief, 0, False)] * len(x), PREDICTION)

    words = [nouns.profiles.find(f"{word}/NOUN") for word in ("teacher", "worker", "people")]
    x, y = np.array(words)[[[0, 0, 1], [2, 1, 2]]]
    alone, chained = (Edges(nouns, x[:n], y[:n], classify(0.9, x[:n], y[:n])) for n in (2, 3))
    assert chained.scores[0] > alone.scores[0]
    assert "a kind of worker, which is a kind of people" in next(chained.evidence(np.arange(1)))

    found = find_edges(nouns, partial(classify, 0.9))
    pairs = set(zip(found.x, found.y, strict=True))
    assert len(pairs) == len(found.x) and pairs > set(zip(*nouns.proposed(), strict=True))


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("", 2, "give --out, --root or both"),
        ("--out t.json", 1, "must end in .parquet or .csv"),
        ("--root=", 1, "the root is empty"),
        ("--root animl", 1, "did you mean animal"),
        ("--root aardvark", 1, "too rare for a taxonomy: seen 1"),
        ("--root dog --min-score nan", 1, "from 0 to 1"),
    ],
)
def test_a_mistake_is_refused_before_spark_starts(
    built, monkeypatch, capsys, options, code, message
):
    monkeypatch.setattr(Tasks, "spark", None)
    assert main(f"taxonomy --store {built} --master local {options}".split()) == code
    assert message in capsys.readouterr().err
