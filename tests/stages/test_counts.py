"""Counts through real Spark, against the slow counter."""

import random
from collections import Counter

import duckdb
import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.corpus import sources
from ccds_spark.counting import counter
from ccds_spark.stages.pipeline import Pipeline
from tests import slow
from tests.texts import conllu

WORDS = [f"w{i}/{tag}" for i in range(8) for tag in ("NOUN", "VERB", "ADJ", "ADV")]
WORDS += ["é/NOUN", "and/or/NOUN", "be/AUX", "the/DET", "ann/PROPN", ",/PUNCT"]


def random_sentences(seed, size=300):
    chance = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
    chance.shuffle(weights)
    sentences = [chance.choices(WORDS, weights, k=chance.randint(1, 18)) for _ in range(size)]
    return sentences + [["w0/NOUN", "have/VERB", "w1/NOUN"]] * 9


def counts_of(model):
    pairs = {(w, c): n for w, c, n in rows(model, "pairs")}
    triples = {(w, *sorted(two)): n for w, *two, n in rows(model, "triples")}
    assert len(pairs) == len(model.table("pairs")) and len(triples) == len(model.table("triples"))
    return pairs, triples


def rows(model, table):
    return [tuple(row.values()) for row in model.table(table).to_pylist()]


def write(folder, name, sentences):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.conllu").write_text(conllu(sentences))


@pytest.mark.parametrize(("seed", "window", "basis"), [(0, 5, 10), (1, 1, "all"), (2, 9, 3)])
def test_counts_are_exact_for_any_number_of_partitions(
    spark, tmp_path, monkeypatch, seed, window, basis
):
    sentences = random_sentences(seed)
    for part in range(4):
        write(tmp_path / "corpus", part, sentences[part::4])
    chosen = slow.commonest(sentences)[: None if basis == "all" else basis]
    layouts = set()
    for name, task_bytes, max_keys in ("few", 10**9, 10**9), ("many", 10_000, window**2 * 800):
        monkeypatch.setattr(sources, "TASK_BYTES", task_bytes)
        monkeypatch.setattr(sources, "MIN_TASK_BYTES", task_bytes)
        monkeypatch.setattr(counter, "MAX_KEYS", max_keys)
        stages = Pipeline(tmp_path / name, {"count.window": window, "count.basis_size": basis})
        stages.ingest(tmp_path / "corpus")
        model = stages.count()
        assert list(model.basis) == chosen
        assert counts_of(model) == slow.windows(sentences, chosen, window)
        layouts.add((len(model.files("tokens")) > 2, len(model.files("pairs")) > 2))
    assert layouts == {(False, False), (True, True)}


@pytest.fixture(scope="module")
def counted(spark, tmp_path_factory):
    """A store of two segments, which has been counted and not built."""
    folder = tmp_path_factory.mktemp("counted")
    first, second = random_sentences(3), [*random_sentences(4), ["late/NOUN", "w0/NOUN"]]
    write(folder, "first", first)
    write(folder, "second", second)
    Pipeline(folder / "store", {"count.basis_size": 12, "count.min_count": 60}).ingest(
        folder / "first.conllu"
    )
    Pipeline(folder / "store").ingest(folder / "second.conllu")
    Pipeline(folder / "store").count()
    return Model.open(folder / "store"), first + second


def test_the_count_methods_work_as_soon_as_count_has_run(counted):
    model, sentences = counted
    seen, order = slow.frequencies(sentences), slow.commonest(sentences)
    pairs, triples = slow.windows(sentences, order[:12], 5)
    assert len(model.snapshot.segments) == 2
    assert counts_of(model) == (pairs, triples)
    assert list(model.targets) == [word for word in order if seen[word] >= 60] != order
    assert {word: model.frequency(word) for word in seen} == seen
    for word in order[0], order[-2], "late/NOUN", "unseen/NOUN":
        for a in model.basis:
            assert model.pair_count(word, a) == pairs[word, a]
            for b in model.basis[:4]:
                assert model.triple_count(word, a, b) == triples[word, *sorted([a, b])]
    with pytest.raises(CcdsError, match="run `ccds-spark build`"):
        model.vector(order[0])


def test_a_count_that_was_not_taken_is_an_error_and_not_zero(counted):
    model, _ = counted
    with pytest.raises(CcdsError, match="late/NOUN is not in the basis"):
        model.pair_count(model.basis[0], "late/NOUN")
    with pytest.raises(CcdsError, match="the/DET is not a content word"):
        model.pair_count("the/DET", model.basis[0])


def test_spark_and_duckdb_query_the_tables(spark, counted):
    model, sentences = counted
    query = """
        SELECT w.word, c.word AS context, sum(p.count) AS n
        FROM pairs p JOIN words w ON p.word = w.id JOIN words c ON p.context = c.id GROUP BY 1, 2"""
    connection = duckdb.connect()
    for table in "pairs", "words", "triples", "tokens":
        spark.read.parquet(*model.files(table)).createOrReplaceTempView(table)
        connection.read_parquet(model.files(table)).create_view(table)
    pairs, triples = slow.windows(sentences, model.basis, 5)
    for ask in lambda q: spark.sql(q).collect(), lambda q: connection.sql(q).fetchall():
        assert {(w, c): n for w, c, n in ask(query)} == pairs
        assert ask("SELECT sum(count) FROM triples")[0][0] == triples.total()
        assert ask("SELECT count(words) FROM tokens")[0][0] == len(sentences)


def test_argument_counts_and_the_users_own_word_lists(spark, tmp_path):
    active = [
        ("old/ADJ", 2, "amod"), ("dog/NOUN", 3, "nsubj"), ("chase/VERB", 0, "root"),
        ("cat/NOUN", 3, "obj"), ("./PUNCT", 3, "punct"),
    ]  # fmt: skip
    passive = [("ann/PROPN", 3, "nsubj:pass"), ("be/AUX", 3, "aux:pass"), ("chase/VERB", 0, "root")]
    write(tmp_path, "text", [active, passive, active])
    own = {"count.basis": "be/AUX,chase/VERB", "count.targets": ["ann/PROPN", "dog/NOUN"]}
    stages = Pipeline(tmp_path / "store", own)
    stages.ingest(tmp_path / "text.conllu")
    model = stages.count()
    assert Counter({row[:3]: row[3] for row in rows(model, "arguments")}) == {
        ("chase/VERB", 0, "dog/NOUN"): 2,
        ("chase/VERB", 1, "cat/NOUN"): 2,
        ("chase/VERB", 1, "ann/PROPN"): 1,
        ("old/ADJ", 2, "dog/NOUN"): 2,
    }
    assert rows(model, "clauses") == [("chase/VERB", "dog/NOUN", "cat/NOUN", 2)]
    assert (model.basis, model.targets) == (("chase/VERB", "be/AUX"), ("dog/NOUN", "ann/PROPN"))
    assert model.triple_count("ann/PROPN", "chase/VERB", "be/AUX") == 1


def test_no_file_is_counted_twice_when_files_repeat_change_move_or_go(spark, tmp_path):
    corpus = tmp_path / "corpus"
    a, b, c, new = (random_sentences(seed, 40) for seed in range(4))
    stages = Pipeline(tmp_path / "store", allow_removal=True)

    def check(location, sentences):
        stages.ingest(location)
        model = stages.count()
        assert counts_of(model) == slow.windows(sentences, slow.commonest(sentences), 5)
        assert {w: n for w, _, n in rows(model, "words") if n} == slow.frequencies(sentences)
        return {word: number for word, number, _ in rows(model, "words")}, model.snapshot.number

    for name, sentences in ("a", a), ("b", [*b, ["gone/NOUN"]]), ("c", c):
        write(corpus, name, sentences)
    ids, number = check([corpus, corpus / "a.conllu"], [*a, *b, ["gone/NOUN"], *c])
    assert check(corpus, [*a, *b, ["gone/NOUN"], *c]) == (ids, number)
    write(corpus, "b", [*new, ["fresh/NOUN"]])
    (corpus / "c.conllu").unlink()
    later, _ = check(corpus, [*a, *new, ["fresh/NOUN"]])
    assert ids.items() < later.items()
    check(corpus.rename(tmp_path / "moved"), [*a, *new, ["fresh/NOUN"]])
