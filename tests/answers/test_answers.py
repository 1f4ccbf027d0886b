import io
import json
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import entropy

from ccds_spark import Entailment, Model, Unscorable
from ccds_spark.cli import main
from ccds_spark.errors import CcdsError
from ccds_spark.scoring.selection import MEASURES, MODELS
from ccds_spark.stages.pipeline import Pipeline
from tests.conftest import SMALL
from tests.texts import prose

PLANTED = {
    "Farmers keep animals such as dogs.\n": 5,
    "Farmers keep dogs and other animals.\n": 3,
    "The dog buried the bone.\n": 40,
    "The aardvark slept.\n": 1,
    "The yak ate fruit.\nThe yak chased the cat.\n": 6,
    "Farmers keep animals such as Rex.\n": 4,
}


@pytest.fixture(scope="module")
def model(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    (folder / "text.txt").write_text(prose(2000) + "".join(s * n for s, n in PLANTED.items()))
    Pipeline(folder / "store", SMALL).run(folder / "text.txt")
    return Model.open(folder / "store")


def printed(capsys, *words):
    assert main(words) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("name", [None, "relational"])
def test_the_reverse_is_the_answer_to_the_reversed_question(model, name):
    forward = model.entails("the dogs ate apples", "animal want fruit", name)
    backward = model.entails("animal want fruit", "the dogs ate apples", name)
    assert forward.reverse_score == pytest.approx(backward.score, abs=1e-6)
    assert forward.reverse_verdict == backward.verdict
    assert (forward.verdict is None) == bool(name)
    reading = "dog/NOUN eat/VERB apple/NOUN" if name else "the dogs ate apples"
    assert f"{forward.score:.3f}  {reading} => animal" in str(forward)


@pytest.mark.parametrize("name", [None, "additive"])
def test_an_explanation_finds_what_was_planted(model, name):
    [seen] = model.explain("chase dog", "chase animal", name).observed
    assert (seen.premise, seen.hypothesis) == ("dog/NOUN", "animal/NOUN")
    assert seen.patterns == {"animal such as dog": 5, "dog and other animal": 3}
    assert seen.reverse_patterns == {}
    assert set(seen.lacking[:2]) == {"bury/VERB", "bone/NOUN"}
    assert "keep/VERB" in seen.shared and not {*seen.shared} & {*seen.lacking}


def test_an_explanation_covers_words_that_stay_or_come_from_nowhere(model):
    assert "the two say the same" in str(model.explain("dog", "dog"))
    assert 'delete "old"' in str(model.explain("old dog", "dog"))
    added = model.explain("dog", "old dog")
    assert 'insert "old"' in str(added)
    assert [(each.premise, each.hypothesis) for each in added.evidence] == [(None, "old/ADJ")]


def test_an_answer_to_sentences_has_a_label_its_probabilities_and_its_proof(model):
    found = model.explain("No animal is sleeping.", "An old dog is not sleeping.")
    assert found.reverse_score < 0.5 and sum(found.probabilities.values()) == pytest.approx(1)
    found = model.explain("No animal is sleeping.", "No old dog is sleeping.")
    [word] = found.evidence
    assert (word.premise, word.hypothesis) == ("dog/NOUN", "animal/NOUN")
    assert found.score == pytest.approx(word.score) == found.probabilities["entailment"]
    assert 'animal -> dog  downward, under "no"' in " ".join(str(found).split("\n"))
    denied = model.entails("A wug is sleeping.", "No wug is sleeping.")
    assert (denied.label, denied.verdict, denied.proof[0].edit) == ("contradiction", False, "deny")
    assert json.loads(json.dumps(denied.to_dict()))["proof"][0]["edit"] == "deny"


def test_an_unknown_word_is_an_obstacle_only_where_it_must_be_compared(model):
    pairs = [("zorbly dog", "dog"), ("wug runs in park", "wug runs"), ("wug", "dog")]
    pairs.append(("The wug is sleeping.", "The dog is sleeping."))
    assert model.label_pairs(pairs) == ["entailment", "entailment", None, "neutral"]
    assert model.entails(*pairs[3]).thin


def test_bare_phrases_keep_their_tense_and_number(model):
    pairs = [("dog chased cat", "dog chases cat"), ("dog chases cat", "dogs chase cat")]
    assert model.label_pairs([*pairs, ("dog chased cat", "dog chase cat")]) == [
        "neutral", "neutral", "entailment"
    ]  # fmt: skip
    owners = "his dog chased her cat", "her dog chased his cat"
    assert model.label_pairs([owners], shape="svo") == ["neutral"]


def test_a_profile_agrees_with_the_text(model):
    found = model.word("Dogs", top=3)
    sentences = model.table("tokens")["words"].to_pylist()
    assert found.frequency == Counter(w for each in sentences for w in each)["dog/NOUN"]
    assert {each.word for each in found.contexts[:2]} == {"bury/VERB", "bone/NOUN"}
    assert {*found.context_pairs[0]} == {"bury/VERB", "bone/NOUN", 40}
    counts = [model.pair_count("dog", context) for context in model.basis]
    assert found.entropy == pytest.approx(entropy(counts))
    spectrum = np.linalg.svd(model.density("dog"), compute_uv=False)
    assert found.density_entropy == pytest.approx(entropy(spectrum), abs=1e-4)
    assert [each.eigenvalue for each in found.eigenvectors] == pytest.approx(spectrum[:4], abs=1e-6)


def test_a_word_with_few_sentences_has_as_few_eigenvectors(model):
    found = model.word("yak")
    assert not found.notes and len(found.eigenvectors) == 2


def test_a_names_hypernyms_are_common_nouns(model):
    best = model.word("rex/PROPN").hypernyms[0]
    assert best.weight == pytest.approx(model.relate("Rex", best.word).probabilities["hypernym"])


def test_hypernyms_and_hyponyms_are_the_best_of_all_nouns(model):
    nouns = [word for word in model.targets if word.endswith("/NOUN") and word != "dog/NOUN"]
    found = model.word("dog", top=3)
    for listed, label in (found.hypernyms, "hypernym"), (found.hyponyms, "hyponym"):
        every = (model.relate("dog/NOUN", noun).probabilities[label] for noun in nouns)
        best = sorted(every, reverse=True)[:3]
        assert [each.weight for each in listed] == pytest.approx(best, abs=1e-5)


def test_a_rare_word_is_not_called_unknown(model):
    with pytest.raises(Unscorable, match=r"^aardvark/NOUN is too rare.*seen 1"):
        model.entails("aardvark", "animal", "additive")
    found = model.word("aardvark")
    assert found.frequency == 1 and "too rare" in str(found)
    assert "the/DET is not a content word" in model.word("The").notes


def test_text_stays_text_in_a_notebook_and_a_terminal():
    answer = Entailment("<script>&", "\x1b[2J", 0.5, "m", "k")
    assert "\x1b" not in repr(answer)
    html = Entailment("<script>&", "b", 0.5, "m", "k")._repr_html_()
    assert "<script>& => b" in ElementTree.fromstring(f"<div>{html}</div>").itertext()


def test_the_commands_print_text_and_json(model, capsys):
    explain = "entails", "--store", model.root, "dog", "animal", "--explain"
    assert '"animal such as dog" 5' in printed(capsys, *explain)
    found = json.loads(printed(capsys, *explain, "--json"))
    assert found["score"] == pytest.approx(model.score_pairs([("dog", "animal")])[0], abs=1e-6)
    assert found["observed"][0]["patterns"]["animal such as dog"] == 5
    found = json.loads(printed(capsys, "word", "--store", model.root, "dog", "--top=1", "--json"))
    assert (found["snapshot"], found["context_pairs"][0]["together"]) == (model.snapshot.number, 40)
    found = json.loads(printed(capsys, "models", "--json"))
    assert (set(found["models"]), set(found["measures"])) == (
        set(MODELS),
        {"probability", *MEASURES},
    )


def test_output_survives_an_encoding_that_lacks_a_character(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["models"]) == 0
    assert b"a verb is ? subj obj?" in sys.stdout.buffer.getvalue()


def test_the_manuals_examples_of_grammar_get_their_labels(model):
    page = (Path(__file__).parents[2] / "docs" / "inference.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([^|]+) ⊢ ([^|]+) \| (\w+) \|", page)
    assert len(rows) > 5
    assert model.label_pairs([row[:2] for row in rows]) == [row[2] for row in rows]


def test_the_parser_is_a_setting(model):
    with pytest.raises(CcdsError, match="fast or spacy:PIPELINE"):
        Model.open(model.root, {"score.parser": "slow"})
    other = Model.open(model.root, {"score.parser": "spacy:no_such_pipeline"})
    assert other.label_pairs([("old dog", "dog")]) == ["entailment"]
    with pytest.raises(CcdsError, match=r"no_such_pipeline|spaCy"):
        other.entails("The dog ran.", "A dog ran.")
