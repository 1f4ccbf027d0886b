"""Outside knowledge, and fitting."""

import json
import warnings

import pyarrow.parquet as pq
import pytest

from ccds_spark import CcdsError, Model, Pipeline
from ccds_spark.cli import main
from ccds_spark.relations import training
from ccds_spark.relations.wordnet import WordNet
from tests.texts import ANIMALS, FOODS, PAPERS, PEOPLE
from tests.wordnets import hierarchy, write_wordnet

NOUNS = hierarchy(
    {
        "entity": None, "animal": "entity", "dog hound": "animal", "cat": "animal",
        "horse": "animal", "pug": "dog hound", "person": "entity", "farmer": "person",
        "teacher": "person", "paw": "entity", "fruit": "entity", "apple": "fruit",
        "Rome": "entity", "guide_dog": "dog hound", "quark": None,
    }
)  # fmt: skip
NOUNS["paw"].append(("#p", "dog hound"))
ADJECTIVES = {"old": [("!", "young")], "young": [("!", "old")]}


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge") / "word net"
    return write_wordnet(folder, noun=NOUNS, adj=ADJECTIVES)


def test_the_reader_agrees_with_nltk(wordnet, monkeypatch):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    (wordnet / "lexnames").write_text("".join(f"{n} topic{n} 0\n" for n in range(4)))
    monkeypatch.setattr(nltk.data, "path", [str(wordnet)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)
    with warnings.catch_warnings(action="ignore"):
        theirs, ours = WordNetCorpusReader(str(wordnet), None), WordNet(wordnet)
        for lemma in "pug", "hound", "paw", "rome", "entity":
            [key], [synset] = ours.senses(f"{lemma}/NOUN"), theirs.synsets(lemma, "n")
            assert key == ("n", synset.offset())
            links = {"@": synset.hypernyms(), "~": synset.hyponyms(), "#p": synset.part_holonyms()}
            for symbol, targets in links.items():
                assert set(ours.follow([key], symbol)) == {("n", t.offset()) for t in targets}


@pytest.mark.parametrize(
    ("first", "second", "label"),
    [
        ("pugs", "animal", "hypernym"),  # The corpus has no pugs.
        ("animal", "dog", "hyponym"),
        ("dog", "hound", "synonym"),
        ("dog", "cat", "sibling"),
        ("old", "young", "antonym"),
        ("paw", "dog", "part-of"),
        ("dog", "paw", "unrelated"),
        ("guide dog", "animal", "hypernym"),
        ("quark", "dog", "unrelated"),
    ],
)
def test_wordnet_decides_where_it_speaks(built, wordnet, first, second, label):
    model = Model.open(built, {"score.knowledge": wordnet})
    found = model.relate(first, second)
    assert (found.label, found.source) == (label, "WordNet")
    assert model.entails(first, second).verdict == (label in ("hypernym", "synonym"))


def test_the_corpus_decides_elsewhere_and_by_default(built, wordnet):
    plain, informed = Model.open(built), Model.open(built, {"score.knowledge": str(wordnet)})
    assert plain.relate("dog", "animal").source == "corpus"
    assert informed.relate("dog", "letter") == plain.relate("dog", "letter")


def test_a_users_table_comes_before_wordnet_on_executors_too(spark, built, wordnet, tmp_path):
    rows = "Dog;cat;synonym\r\ncat;house pet;hypernym\r\nfarmer/NOUN;person;antonym\r\n"
    (tmp_path / "mine.csv").write_text("word1;word2;relation\r\n" + rows, encoding="utf-8-sig")
    settings = {"score.knowledge": f"{wordnet},{tmp_path / 'mine.csv'}"}
    model = Model.open(built, settings)
    pairs = [("dog", "cat"), ("dog", "house pet"), ("person", "farmer"), ("horse", "animal")]
    found = [model.relate(*pair) for pair in pairs]
    assert [each.label for each in found] == ["synonym", "hypernym", "antonym", "hypernym"]
    assert [each.source for each in found] == [*["mine.csv"] * 3, "WordNet"]
    assert model.relate_pairs([*pairs, ("dog chase cat", "dog")]) == [
        *(f.label for f in found),
        None,
    ]

    (tmp_path / "pairs.csv").write_text("premise,hypothesis\ndog,cat\nperson,farmer\n")
    Pipeline(built, settings).score(tmp_path / "pairs.csv", tmp_path / "out")
    scores = pq.read_table(tmp_path / "out" / "scores.parquet")["score"].to_pylist()
    corpus = Model.open(built).score_pairs([("dog", "cat"), ("person", "farmer")])
    assert scores == pytest.approx([0.9, 0] + 0.1 * corpus, abs=1e-5)


@pytest.mark.parametrize(
    ("key", "contents", "message"),
    [
        ("knowledge", None, "no WordNet here"),
        ("knowledge", "premise,hypothesis\ndog,cat\n", "needs a column `relation`"),
        (
            "knowledge",
            "word1,word2,relation\ndog,cat,foe\nox,cow,synonym\n",
            "'dog' to 'cat' is 'foe'",
        ),
        ("weights", None, "no such file"),
        ("weights", "[1, 2]", "has no usable weights"),
        ("weights", '{"profiles": 0}', "another version's profiles"),
    ],
)
def test_a_bad_file_is_refused_when_the_store_is_opened(built, tmp_path, key, contents, message):
    if contents:
        (tmp_path / "file.csv").write_text(contents)
    with pytest.raises(CcdsError, match=message) as error:
        Model.open(built, {f"score.{key}": tmp_path / "file.csv"})
    assert "file.csv" in str(error.value)


def test_refitting_learns_the_users_labels(built, tmp_path, capsys):
    """Here "entails" means "is in the same group", which the shipped weights cannot know."""
    words = [
        (word, n) for n, group in enumerate([ANIMALS, FOODS, PAPERS, PEOPLE]) for word in group
    ]
    pairs = {(f"{x}/NOUN", f"{y}/NOUN"): m == n for x, m in words for y, n in words if x != y}
    lines = (f"{x},{y},{label}\n" for (x, y), label in pairs.items())
    (tmp_path / "groups.csv").write_text("premise,hypothesis,label\n" + "".join(lines))
    weights = tmp_path / "weights.json"
    assert (
        main(["fit", f"--store={built}", f"--dataset={tmp_path}/groups.csv", f"--out={weights}"])
        == 0
    )
    row = next(line for line in capsys.readouterr().out.splitlines() if "groups" in line).split()
    assert row[1] == str(len(pairs)) and float(row[5]) > float(row[3])
    assert json.loads(weights.read_text())["layers"]

    def right(settings):
        scores = Model.open(built, settings).score_pairs(pairs)
        return sum(
            (score >= 0.5) == label for score, label in zip(scores, pairs.values(), strict=True)
        )

    assert right({"score.weights": weights}) > right({})


def test_new_weights_from_wordnet_leave_out_the_pairs_to_be_tested(
    built, wordnet, tmp_path, monkeypatch
):
    monkeypatch.setattr(training, "STEPS", 60)
    monkeypatch.setattr(
        "ccds_spark.relations.wordnet_pairs.MIX", {"NOUN": (0, 1, 0, 1, 0, 1, 1, 0, 0)}
    )

    def fitted(*options):
        weights = tmp_path / "weights.json"
        main(["fit", f"--store={built}", f"--wordnet={wordnet}", f"--out={weights}", *options])
        return Model.open(built, {"score.weights": weights}).relate("apple", "fruit")

    (tmp_path / "test.csv").write_text("premise,hypothesis\nfruit,apple\n")
    seen, unseen = fitted(), fitted(f"--exclude={tmp_path}/test.csv")
    assert seen.label == "hypernym" and seen.entailment > unseen.entailment


def test_too_few_pairs_are_refused(built, tmp_path, capsys):
    (tmp_path / "few.csv").write_text("premise,hypothesis,label\ndog,animal,yes\ndog,cat,no\n")
    assert (
        main(["fit", f"--store={built}", f"--dataset={tmp_path}/few.csv", f"--out={tmp_path}/w"])
        == 1
    )
    assert "give 2 labelled pairs" in capsys.readouterr().err
