"""docs/python.md shows gensim, DuckDB and DisCoPy reading these files, and runs as a test too."""

import csv
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import load_npz

from ccds_spark import Model
from ccds_spark.cli import main
from ccds_spark.export import count_matrix
from tests import slow


def export(built, out, *words):
    assert main(["export", *words, "--store", str(built), "--out", str(out)]) == 0
    return out


def entries(path):
    names, counts = np.load(path), load_npz(path).tocoo()
    keys = zip(names["rows"][counts.row], names["columns"][counts.col], strict=True)
    return dict(zip(keys, counts.data, strict=True))


def test_sparse_and_long_counts_agree_with_a_slow_count(built, tmp_path):
    model = Model.open(built)
    sentences = model.table("tokens")["words"].to_pylist()
    pairs, triples = slow.windows(sentences, set(model.basis), 5)
    targets = set(model.targets)
    found = entries(export(built, tmp_path / "pairs.npz", "pairs"))
    assert found == {key: count for key, count in pairs.items() if key[0] in targets}
    with export(built, tmp_path / "pairs.csv", "pairs").open() as file:
        assert {(r["word"], r["context"]): int(r["count"]) for r in csv.DictReader(file)} == pairs
    found = entries(export(built, tmp_path / "triples.npz", "triples", "--words", "dogs"))
    expected = {(w, *sorted(rest)): n for (w, *rest), n in triples.items() if w == "dog/NOUN"}
    assert {(w, *sorted(rest.split())): n for (w, rest), n in found.items()} == expected


def test_looking_words_up_gives_what_reading_the_whole_table_does(built, monkeypatch):
    model = Model.open(built)
    looked_up = count_matrix(model, "triples", model.targets[5::-1])
    monkeypatch.setattr("ccds_spark.export._FEW_WORDS", 0)
    read = count_matrix(model, "triples", model.targets[5::-1])
    assert looked_up.counts.nnz and not (looked_up.counts != read.counts).nnz
    assert looked_up[1:] == read[1:]


@pytest.mark.parametrize("kind", ["context", "correlation", "gram", "hyponym"])
def test_densities_are_written_in_single_precision(built, tmp_path, kind):
    path = export(built, tmp_path / "d.npz", "densities", "--words", "dogs", "--kind", kind)
    found = np.load(path)["dogs"]
    assert found.dtype == np.float32
    assert np.array_equal(found, Model.open(built).density("dog", kind, normalise=False))


def test_a_tensor_is_the_sum_over_the_exported_arguments(built, tmp_path):
    vectors = np.load(export(built, tmp_path / "v.npz", "vectors"))
    nouns = Counter()
    arguments = export(built, tmp_path / "a.npz", "arguments", "--words", "sign/VERB")
    for (_, column), count in entries(arguments).items():
        relation, noun = column.split()
        assert relation in ("SUBJECT", "OBJECT")
        nouns[noun] += count
    with export(built, tmp_path / "a.csv", "arguments").open() as file:
        rows = [row for row in csv.DictReader(file) if row["predicate"] == "sign/VERB"]
    named = {("sign/VERB", f"{r['relation']} {r['noun']}"): int(r["count"]) for r in rows}
    assert named == entries(arguments)
    total = sum(count * np.outer(vectors[noun], vectors[noun]) for noun, count in nouns.items())
    tensors = np.load(export(built, tmp_path / "t.npz", "tensors", "--words", "sign"))
    assert tensors["sign"] == pytest.approx(np.diag(vectors["sign/VERB"]) @ total, rel=1e-4)


@pytest.mark.parametrize(
    ("words", "name", "message"),
    [
        ("tensors", "x.npz", "--words"),
        ("tensors --words sign", "x.csv", "only as .npz"),
        ("arguments", "x.tsv", "cannot write arguments as .tsv"),
        ("vectors", "x.txt.gz", "cannot write vectors as .gz"),
        ("triples", "x.npz", "--words"),
        ("tokens", "x.csv", "CSV cannot hold"),
        ("words", "x.npz", "not a table of counts"),
        ("pairs --words dog", "x.parquet", "--words is for"),
        ("densities --words dog contarct", "x.npz", "did you mean contract"),
    ],
)
def test_a_refused_export_leaves_no_file(built, tmp_path, capsys, words, name, message):
    assert main(["export", *words.split(), f"--store={built}", f"--out={tmp_path / name}"]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
