"""Compounds, names and particle verbs have evidence of their own."""

import random

import numpy as np
import pytest

from ccds_spark import Model, Pipeline, Unscorable
from ccds_spark.errors import Cause
from ccds_spark.relations.profiles import LINKED_BY
from tests import slow
from tests.conftest import SMALL
from tests.stages.test_counts import counts_of
from tests.texts import conllu

KINDS = {
    "food": ("eat", ["hot/ADJ dog/NOUN", *(f"{w}/NOUN" for w in ("bun", "pie", "soup", "rice"))]),
    "animal": ("stroke", [f"{word}/NOUN" for word in ("dog", "cat", "fox", "goat", "wolf")]),
    "city": ("visit", ["new/ADJ york/PROPN", "rome/PROPN", "san/PROPN luis/PROPN rey/PROPN"]),
}


def sentences():
    choice = random.Random(0)
    for _ in range(120):
        for kind, (verb, members) in KINDS.items():
            a, b = choice.sample(members, 2)
            yield f"{kind}/NOUN such/ADJ as/ADP {a} and/CCONJ {b}".split()
            *modifiers, noun = choice.choice(members).split()
            yield [f"{verb}/VERB", *modifiers, (noun, 1, "obj")]
        yield ["they/PRON", "give/VERB", "it/PRON", "up/ADP"]
        yield [f"filler{choice.randrange(500)}/NUM" for _ in range(150)]


@pytest.fixture(scope="module")
def models(spark, tmp_path_factory):
    """One corpus, built at once, and in two halves by way of a file that was then removed."""
    folder, text = tmp_path_factory.mktemp("compounds"), list(sentences())
    (folder / "corpus").mkdir()
    (folder / "corpus" / "a.conllu").write_text(conllu(text[:500]))
    (folder / "corpus" / "x.conllu").write_text(conllu([["cold/ADJ", "cat/NOUN"]] * 30))
    settings = SMALL | {"count.triples": False, "space.reduction": "svd"}
    Pipeline(folder / "twice", settings).run(folder / "corpus")
    (folder / "corpus" / "x.conllu").unlink()
    (folder / "corpus" / "b.conllu").write_text(conllu(text[500:]))
    Pipeline(folder / "twice").refresh()
    Pipeline(folder / "once", settings).run(folder / "corpus")
    return Model.open(folder / "once"), Model.open(folder / "twice")


def times(*words):
    texts = (" ".join(w if isinstance(w, str) else w[0] for w in each) for each in sentences())
    return sum(text.count(" ".join(words)) for text in texts)


def test_each_kind_is_learnt_with_its_exact_counts_however_the_store_was_made(models):
    expected = {
        "hot_dog/NOUN": times("hot/ADJ dog/NOUN"),
        "new_york/PROPN": times("york/PROPN"),
        "san_luis_rey/PROPN": times("rey/PROPN"),
        "give_up/VERB": 120,
    }
    for model in models:
        profiles = model.lexicon.profiles
        assert {word: count for word, (_, count) in profiles.compounds.items()} == expected
        x, y = (np.array([profiles.find(word)]) for word in ("hot_dog/NOUN", "food/NOUN"))
        listed = sum(each[0] == "food/NOUN" and "hot/ADJ" in each for each in sentences())
        assert profiles.counts(x, y)[0, LINKED_BY.index("such_as")] == listed
    for table in "cooccurrences", "compounds":
        once, twice = (sorted(map(str, model.table(table).to_pylist())) for model in models)
        assert once == twice != []


def test_the_words_of_a_compound_keep_their_windows(models):
    tokens = models[0].table("tokens")["words"].to_pylist()
    assert counts_of(models[0])[0] == slow.windows(tokens, models[0].basis, 5)[0]
    assert models[0].frequency("dog/NOUN") == times("dog/NOUN")


def test_a_compound_is_read_as_one_word_and_has_its_own_hypernym(models):
    model = models[0]
    food, animal = model.score_pairs([("hot dog", "food"), ("hot dog", "animal")])
    assert food > animal < model.entails("dog", "animal").score
    assert model.relate("New York", "city").first == "new_york/PROPN"
    assert model.read_word("gives up") == "give_up/VERB"
    assert model.word("hot dogs").frequency == times("hot/ADJ dog/NOUN")
    with pytest.raises(Unscorable) as error:
        model.entails("New York", "city", "additive")
    assert error.value.reason.cause is Cause.COMPOUND


def test_an_unseen_compound_is_a_kind_of_its_head(models):
    model = models[0]
    assert model.relate("goat soup", "soup").label == "hypernym"
    assert model.relate("soup", "goat soup").label == "hyponym"
    through, direct = (model.relate(word, "food") for word in ("goat soup", "soup"))
    assert through.entailment == pytest.approx(0.95 * direct.entailment)
    assert through.evidence[0] == "goat soup is taken to be a kind of soup"
    assert model.relate("goat soup", "fox soup").entailment < 0.1


def test_verbs_with_opposite_particles_are_opposites(models):
    [found] = models[0].meanings().relations.relate([("go_up/VERB", "go_down/VERB")])
    assert (str(found.label), found.entails, found.source) == ("antonym", 0, "spelling")
