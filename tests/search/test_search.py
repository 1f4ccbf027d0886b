"""Search, against the scorer run on every sentence."""

import csv
import io
import json
import sys
from dataclasses import replace
from functools import partial

import pyarrow.parquet as pq
import pytest

from ccds_spark import CcdsError, Model
from ccds_spark.cli import main
from ccds_spark.search import index
from ccds_spark.search.index import SentenceIndex
from ccds_spark.search.quotations import quote
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.stages.search import read_claims
from tests.conftest import SMALL
from tests.texts import prose

NEWS = {
    "a": "In 1993, after long talks, the firm purchased the daily. It was sold in 1999.",
    "b": "The firm refused to buy the newspaper.\nThe company never bought a newspaper.",
    "c": "A newspaper bought the company. The company hopes to buy a newspaper.",
    "d": "No animal barked. An old dog barked at pets such as cats. A dog barked.",
    "e": "A dog barked. None of the dogs barked.",
}
KNOWLEDGE = ["firm company synonym", "purchase buy synonym", "daily newspaper hypernym"]
KNOWLEDGE += ["dog animal hypernym"]


@pytest.fixture(scope="module")
def store(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    # A word needs a few occurrences to have a profile.
    filler = "The firm, the company, the daily and the newspaper purchased and bought things.\n"
    texts = NEWS | {"prose": prose(300), "filler": filler * 20}
    lines = (json.dumps({"id": name, "text": text}) for name, text in texts.items())
    (folder / "news.jsonl").write_text("\n".join(lines))
    rows = ["word1 word2 relation", *KNOWLEDGE]
    (folder / "known.tsv").write_text("\n".join(row.replace(" ", "\t") for row in rows))
    settings = SMALL | {"score.knowledge": str(folder / "known.tsv")}
    Pipeline(folder / "store", settings).run(folder / "news.jsonl")
    return folder / "store"


@pytest.fixture(scope="module")
def model(store):
    return Model.open(store)


def test_a_paraphrase_is_support_and_a_refusal_is_not(model):
    hits = {hit.text: hit for hit in model.search("A company bought a newspaper")}
    found = hits["In 1993, after long talks, the firm purchased the daily."]
    assert (found.label, found.document) == ("entailment", "a")
    assert found.source.endswith("/news.jsonl") and "purchase -> buy" in map(str, found.proof)
    assert found.score == pytest.approx(
        model.entails(found.text, "A company bought a newspaper").score
    )
    assert hits["The company never bought a newspaper."].label == "contradiction"
    supporting = " ".join(text for text, hit in hits.items() if hit.label == "entailment")
    assert not any(words in supporting for words in ("refused", "hopes", "A newspaper bought"))


@pytest.mark.parametrize(
    "claim", ["An animal chased a cat.", "No old dog barked.", "A farmer signed a letter."]
)
def test_it_finds_what_scoring_every_sentence_finds(model, claim):
    texts = sorted(set(model.table("text")["text"].to_pylist()))
    labels = model.label_pairs([(text, claim) for text in texts])
    expected = {text for text, label in zip(texts, labels, strict=True) if label == "entailment"}
    hits = model.search(claim, top=1000, label="entailment")
    assert expected and sorted(hit.text for hit in hits) == sorted(expected)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert not hits.stopped_early


def test_a_negative_claim_is_contradicted_by_a_case(model):
    hits = model.search("No animal barked.", label="contradiction")
    assert [hit.text for hit in hits].count("A dog barked.") == 1
    assert {hit.label for hit in hits} == {"contradiction"}


def test_it_says_when_it_stopped_early(model, monkeypatch):
    hits = model.search("An animal ate.", limit=3)
    assert (hits.scored, hits.stopped_early) == (3, True) and "stopped early" in str(hits)
    monkeypatch.setattr(index, "MAX_ENTRIES", -1)
    assert model.search("A dog barked.").stopped_early


def test_an_unseen_word_gets_a_note(model):
    hits = model.search("A teacher signed a contarct.")
    assert not hits and "contarct is not in the corpus; did you mean contract?" in str(hits)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "empty"),
        (["Did a dog bark? "], "not a question"),
        (["It is."], "needs a noun"),
        (["dog " * 600], "over 2,000 characters"),
        (["sign/VERB contract"], "no tags"),
        ([["A dog ran."]], "one string"),
        (["A dog ran.", 0], "top must be"),
        (["A dog ran.", 5, "neutral"], "label must be"),
    ],
)
def test_a_bad_search_is_refused(model, arguments, message):
    with pytest.raises(CcdsError, match=message):
        model.search(*arguments)


@pytest.mark.parametrize(
    ("reading", "advice"), [({}, "refresh`"), ({"ingest.keep_text": False}, "keep_text=true`")]
)
def test_a_store_with_no_text_says_how_to_get_it(model, reading, advice):
    [segment] = model.snapshot.segments
    tables = segment.text.tables | {"text": [], "index": []}
    text = replace(segment.text, inputs={"reading": reading}, tables=tables)
    snapshot = replace(model.snapshot, segments=[replace(segment, text=text)])
    bare = Model(model.root, snapshot, model.settings)
    with pytest.raises(CcdsError, match=f"has no text to search.*{advice}"):
        bare.search("A dog barked.")
    assert not bare.word("dog").quotes


def test_explanations_and_profiles_quote_the_corpus(model):
    first, _ = model.explain("cat", "dog").observed[0].quotes
    assert "cat" in first.text and "dog" in first.text
    [sentence] = model.word("pet").quotes.values()
    assert sentence[1:3] == ("d", "An old dog barked at pets such as cats.")
    assert all(x.partition("/")[0][:3] in y.text for x, y in model.word("farmer").quotes.items())


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_hits_follow_a_refresh_and_tell_namesakes_apart(spark, tmp_path):
    texts = {"a.txt": prose(100), "x/a.txt": "A yak ran.", "y/a.txt": "An old yak ran."}
    texts |= {"gone.txt": "A yak ran to a gnu.", "b.csv": "id,text\nb.csv2,A big yak ran."}
    for name, text in texts.items():
        (path := tmp_path / "texts" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    stages = Pipeline(tmp_path / "store", SMALL)
    stages.run(tmp_path / "texts")
    (tmp_path / "texts/gone.txt").unlink()
    (tmp_path / "texts/y").rename(tmp_path / "texts/z")
    stages.refresh()
    hits = Model.open(stages.store).search("A yak ran.")
    assert [hit.citation for hit in hits] == ["x/a.txt", "b.csv, b.csv2", "z/a.txt"]
    assert "(z/a.txt)" in str(hits) and hits[2].source == f"{tmp_path}/texts/z/a.txt"


def test_a_quotation_has_both_words(model):
    """One sentence has "pets such as", and others have "firm", but none has both."""
    ask = partial(quote, SentenceIndex(model.root, model.snapshot), model.lexicon.vocabulary)
    assert ask(["firm/NOUN", "pet/NOUN"], 5, kinds=True) == []
    assert len(ask(["cat/NOUN", "pet/NOUN"], 5, kinds=True)) == 1
    [sentence] = ask(["old_dog/NOUN", "pet/NOUN"], 5, kinds=False)
    assert sentence.document == "d" and not ask(["old_pet/NOUN"], 5, kinds=False)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("excel.csv", '\ufeffClaims\r\n"Sadly, it fell."\r\nThey claim it.\r\n'),
        ("typed.csv", "claim\nSadly, it fell.\n\nThey claim it."),
        ("pandas.csv", ',claim\n0,"Sadly, it fell."\n1,They claim it.\n'),
        ("spare.csv", "claim;\nSadly, it fell.;\nThey claim it.;\n"),
        ("title.tsv", "Text to check\nid\tclaim\n1\tSadly, it fell.\n2\tThey claim it.\n"),
        ("lines.jsonl", '{"claim": "Sadly, it fell."}\n{"claim": "They claim it.", "id": 2}'),
        ("mac.txt", "Sadly, it fell. \rThey claim it.\r"),
    ],
)
def test_claims_are_read_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_claims(tmp_path / name, "utf-8") == ["Sadly, it fell.", "They claim it."]


@pytest.mark.parametrize("text", ["They claim it fell.\nA big dog ran.", "It ran.\nIt fell down."])
def test_a_table_of_claims_needs_a_heading(tmp_path, text):
    (tmp_path / "c.csv").write_text(text)
    with pytest.raises(CcdsError, match=r"c\.csv: no column is named claim"):
        read_claims(tmp_path / "c.csv", "utf-8")


def test_a_report_quotes_nothing(store, model, tmp_path):
    (tmp_path / "pairs.csv").write_text("premise,hypothesis,label\ncat,dog,yes\ndog,animal,no\n")
    Pipeline(store).score(tmp_path / "pairs.csv", tmp_path / "out", models=["aligned"])
    report = (tmp_path / "out" / "report.html").read_text()
    assert "in the corpus  " in repr(model.explain("cat", "dog"))
    assert "shared contexts" in report and "in the corpus  " not in report


def test_a_file_of_claims_gets_what_each_gets_alone(store, model, tmp_path):
    claims = ["A dog barked.", "It is.", "=A teacher, or a cat, ate.", "A dog barked."]
    (tmp_path / "claims.txt").write_text("\r\n".join(["", *claims]), "utf-8-sig")
    command = ["search", "--store", str(store), "--top", "2", "--claims"]
    assert main([*command, f"{tmp_path}/claims.txt", "--out", f"{tmp_path}/hits.jsonl"]) == 0
    found = list(map(json.loads, (tmp_path / "hits.jsonl").read_text().splitlines()))
    assert [each["claim"] for each in found] == claims and "needs a noun" in found[1]["notes"][0]
    assert found[0] == model.search(claims[0], top=2).to_dict() | model.provenance

    Pipeline(store).search(tmp_path / "hits.jsonl", tmp_path / "hits.parquet", top=2)
    rows = pq.read_table(tmp_path / "hits.parquet").to_pylist()
    assert [row["text"] for row in rows[:3]] == [*(x["text"] for x in found[0]["hits"]), None]
    Pipeline(store).search(tmp_path / "claims.txt", tmp_path / "hits.csv", top=2)
    with (tmp_path / "hits.csv").open() as file:
        assert [row["claim"] for row in csv.DictReader(file)][3] == f"'{claims[2]}"


def test_entails_answers_each_line_before_it_reads_the_next(store, monkeypatch, capsys):
    questions = [
        b'\xef\xbb\xbf{"id": 7, "premise": "A dog ran.", "hypothesis": "No dog ran."}\r\n',
        b"An old dog ran.\tA dog ran.\n",
        b"sign contarct\twrite agreement\n",
        b'{"premise": "dog"}\n',
        b"caf\xe9\tdog\n",
        b"dog",
    ]
    answers = []

    def lines():
        for line in questions:
            yield line
            answers.append(json.loads(capsys.readouterr().out))

    monkeypatch.setattr(sys, "stdin", type("Pipe", (io.StringIO,), {"buffer": lines()})())
    assert main(["entails", "--store", str(store)]) == 0
    outcomes = [each.get("label") or each["cause"] for each in answers]
    assert outcomes == ["contradiction", "entailment", "unknown_word", *["bad_line"] * 3]
    assert answers[0]["id"] == 7 and "line 4: Object missing" in answers[3]["error"]


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        (["entails", "dgo", "animal"], 1, {"cause": "unknown_word"}),
        (["search", "A dog ran.", "--top", "0"], 1, {}),
        (["search"], 2, {}),
    ],
)
def test_under_json_a_refusal_is_json(store, capsys, arguments, code, expected):
    assert main([*arguments, "--json", "--store", str(store)]) == code
    printed = capsys.readouterr()
    found = json.loads(printed.out)
    assert found.pop("error") in printed.err and found == expected
