import random
import subprocess
import sys

import numpy as np
import pytest

from ccds_spark.errors import Unscorable
from ccds_spark.syntax.english.annotator import annotate
from ccds_spark.syntax.english.parser import load_network, parse
from ccds_spark.syntax.projective import is_projective_tree
from ccds_spark.syntax.trees import MAX_TREE_TOKENS

TREES = {
    "companies sign contracts": "(nsubj companies) sign (obj contracts)",
    "dog runs in park": "(nsubj dog) runs (obl (case in) park)",
    "Two dogs running on a beach": "(nummod Two) dogs (acl running (obl (case on) (det a) beach))",
    "A man in a red shirt is playing a guitar": (
        "(nsubj (det A) man (nmod (case in) (det a) (amod red) shirt))"
        " (aux is) playing (obj (det a) guitar)"
    ),
    "the dog that chased the cat barked": (
        "(nsubj (det the) dog (acl:relcl (nsubj that) chased (obj (det the) cat))) barked"
    ),
    "No student didn’t pass.": "(nsubj (det No) student) (aux did) (advmod n't) pass (punct .)",
    "There is no cat": "(expl There) is (nsubj (det no) cat)",
    "Ann gave the boy a book": "(nsubj Ann) gave (iobj (det the) boy) (obj (det a) book)",
    "It was signed by the bank": (
        "(nsubj:pass It) (aux:pass was) signed (obl:agent (case by) (det the) bank)"
    ),
    "If it rains, dogs and cats are wet": (
        "(advcl (mark If) (nsubj it) rains (punct ,))"
        " (nsubj dogs (conj (cc and) cats)) (cop are) wet"
    ),
    "THE BANK SIGNED A CONTRACT": "(nsubj (det THE) BANK) SIGNED (obj (det A) CONTRACT)",
}


def word_salad(count, longest):
    generator = random.Random(0)
    words = [*" ".join(TREES).split(), "猫", "🙂", "3.14", "-", "zxqv", "(", "\ud800"]
    return [
        " ".join(generator.choices(words, k=generator.randint(1, longest))) for _ in range(count)
    ]


@pytest.mark.parametrize("text", TREES)
def test_trees(text):
    [[tree]] = parse([text])
    assert str(tree) == TREES[text]


def test_tense_number_and_degree_are_kept():
    [[tree]] = parse(["The bigger geese ate the smallest fly"])
    assert tree.lemmas == ["the", "big", "goose", "eat", "the", "small", "fly"]
    assert tree.fine_tags == ["DT", "JJR", "NNS", "VBD", "DT", "JJS", "NN"]


def test_words_are_spelled_as_ingest_spells_them():
    text = "Dr. Lee’s children didn't buy the cafés in Paris. They were running quickly."
    stored = annotate([text])
    words = [word for tree in parse([text])[0] for word in tree.words()]
    assert words == stored.vocabulary.take(stored.tokens).to_pylist()


def test_any_text_gets_projective_trees():
    for trees in parse(word_salad(200, 40)):
        assert trees
        for tree in trees:
            heads = [i if head < 0 else head for i, head in enumerate(tree.heads)]
            assert is_projective_tree(np.array([heads])).all()
            assert [label == "root" for label in tree.labels] == [head < 0 for head in tree.heads]


def test_a_tree_does_not_depend_on_its_batch():
    texts = word_salad(1500, 6)
    assert parse(texts)[:60] == [parse([text])[0] for text in texts[:60]]


def test_arc_scores_are_the_same_to_the_bit_in_any_batch(monkeypatch):
    scores = []

    def record(found):
        scores.append(found)
        return found.argmax(axis=2)

    monkeypatch.setattr("ccds_spark.syntax.english.network.best_heads", record)
    network = load_network()
    vectors = network.embed(" ".join(TREES).split())
    batch = vectors[np.random.default_rng(0).integers(len(vectors), size=(12, 150))]
    for count in 150, 7, 1:
        network(batch[:, :count])
    assert np.array_equal(scores[0][:7], scores[1])
    assert np.array_equal(scores[0][:1], scores[2])


def test_texts_keep_their_own_sentences():
    found = parse(["", "Dogs bark. Cats sleep\nBirds sing", " \n", "Yes"])
    assert [[tree.forms[0] for tree in trees] for trees in found] == [
        [], ["Dogs", "Cats", "Birds"], [], ["Yes"],
    ]  # fmt: skip
    assert parse([]) == []
    assert parse([""]) == [[]]


def test_too_long_a_sentence_is_refused_alone():
    longest = "dog " * MAX_TREE_TOKENS
    [tree], refusal, after = parse([longest, f"Yes. {longest} barks", "Dogs bark"])
    assert len(tree.forms) == MAX_TREE_TOKENS
    assert isinstance(refusal, Unscorable)
    assert str(MAX_TREE_TOKENS) in str(refusal)
    assert after == parse(["Dogs bark"])[0]


def test_parsing_imports_nothing_slow():
    code = (
        "import sys; from ccds_spark.syntax.parsers import load_parser;"
        "load_parser('fast')(['Dr. Lee can’t come. Why?', '']);"
        "print(sorted({'numba', 'pandas', 'scipy', 'spacy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
