import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccds_spark.corpus.annotators import annotator_version, load_annotator
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.english import arguments
from ccds_spark.syntax.english.annotator import annotate, annotate_tokens
from ccds_spark.syntax.english.arguments import find_arcs
from ccds_spark.syntax.english.tokens import Tokens
from ccds_spark.syntax.words import TAGS, Relation, split

# Arcs are written subject>verb, verb<object and adjective+noun.
EXAMPLES = {
    "The dog chased the cat.": "dog>chase chase<cat",
    "The contract was signed.": "sign<contract",
    "The houses have been sold by the bank.": "sell<house",
    "The committee will not have approved the plan.": "committee>approve approve<plan",
    "The dog didn't eat the bone.": "dog>eat eat<bone",
    "Did the company sign the contract?": "company>sign sign<contract",
    "The man who bought the car sold the house.": "man>buy buy<car man>sell sell<house",
    "We ate the cake that Mary made.": "eat<cake mary>make make<cake",
    "Dogs and cats eat meat, fish and rice.": "dog>eat cat>eat eat<meat eat<fish eat<rice",
    "The woman opened the door and took a seat.": "woman>open open<door woman>take take<seat",
    "The thief was caught and punished.": "catch<thief punish<thief",
    "The price of oil in the region rose.": "price>rise",
    "The river (the longest in Spain) crosses a plain.": "river>cross cross<plain",
    "The city council built a school bus station.": "council>build build<station",
    "She lives in a big, old and empty house.": "big+house old+house empty+house",
    "The house is big.": "",
}


def words(sentences):
    return sentences.vocabulary.take(sentences.tokens).to_pylist()


def written(lemmas, arcs):
    patterns = {
        Relation.SUBJECT: "{1}>{0}",
        Relation.OBJECT: "{0}<{1}",
        Relation.MODIFIED: "{0}+{1}",
    }
    return {patterns[r].format(lemmas[p], lemmas[n]) for p, n, r in zip(*arcs, strict=True)}


def by_text(sentences, count):
    """For each text, its sentences' words and arcs, with positions inside the sentence."""
    texts, spelled = [[] for _ in range(count)], words(sentences)
    arcs = np.column_stack(sentences.arcs).tolist()
    for i, document in enumerate(sentences.documents):
        start, end = sentences.offsets[i : i + 2]
        inside = [(p - start, n - start, r) for p, n, r in arcs if start <= p < end]
        texts[document].append((spelled[start:end], inside))
    return texts


def test_tags_and_lemmas():
    expected = (
        "the/DET old/ADJ woman/NOUN do/AUX not/PART quickly/ADV sign/VERB the/DET sign/NOUN "
        "in/ADP paris/PROPN ./PUNCT"
    )
    assert (
        words(annotate(["The old women didn't quickly sign the signs in Paris."]))
        == expected.split()
    )


@pytest.mark.parametrize("text", EXAMPLES)
def test_arcs(text):
    sentences = annotate([text])
    lemmas = [split(word)[0] for word in words(sentences)]
    assert written(lemmas, sentences.arcs) == set(EXAMPLES[text].split())


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_letter_case_does_not_matter(change):
    text = "The old dog didn't chase the cat. A farmer bought the horses."
    assert by_text(annotate([change(text)]), 1) == by_text(annotate([text]), 1)


def test_a_text_does_not_depend_on_its_batch(monkeypatch):
    generator = random.Random(0)
    stock = [*" ".join(EXAMPLES).split(), "Dr.", "U.S.", "No.", "5", '"Why?"', "\n", "É", "etc."]
    texts = [" ".join(generator.choices(stock, k=generator.randrange(25))) for _ in range(150)]
    alone = [by_text(annotate([text]), 1)[0] for text in texts]
    monkeypatch.setattr(arguments, "_BLOCK", 17)
    assert by_text(annotate(texts), len(texts)) == alone


@given(st.lists(st.lists(st.sampled_from([*EXAMPLES, " ", "\n"]) | st.text()).map("".join)))
def test_any_text_gives_well_formed_sentences(texts):
    sentences = annotate(texts)
    vocabulary = sentences.vocabulary.to_pylist()
    assert len(set(vocabulary)) == len(vocabulary)
    for lemma, tag in map(split, vocabulary):
        assert tag in TAGS
        assert lemma.split() == [lemma.lower()]
    offsets = sentences.offsets
    assert (offsets[0], offsets[-1]) == (0, len(sentences.tokens))
    assert (np.diff(offsets) > 0).all()
    assert len(sentences.documents) == len(offsets) - 1

    tags = [split(word)[1] for word in words(sentences)]
    assert (np.diff(sentences.arcs.predicates) >= 0).all()
    for predicate, noun, relation in zip(*sentences.arcs, strict=True):
        assert tags[predicate] == ("ADJ" if relation == Relation.MODIFIED else "VERB")
        assert tags[noun] in ("NOUN", "PROPN")
        assert len(set(np.searchsorted(offsets, [predicate, noun], "right"))) == 1


def test_text_that_is_already_tokenised():
    forms = pa.array(["Dogs", "do", "n’t", "visit", "Paris"]).dictionary_encode()
    sentences = annotate_tokens(Tokens(forms, np.array([0, 5]), np.array([0])))
    assert words(sentences) == ["dog/NOUN", "do/AUX", "not/PART", "visit/VERB", "paris/PROPN"]


def test_arcs_from_a_corpus_with_its_own_tags():
    forms = ["Long", "letters", "were", "written", ".", "Clerks", "wrote", "letters", "."]
    lemmas = ["long", "letter", "be", "write", ".", "clerk", "write", "letter", "."]
    tags = ["ADJ", "NOUN", "AUX", "VERB", "PUNCT", "NOUN", "VERB", "NOUN", "PUNCT"]
    coded = pa.array(map("/".join, zip(lemmas, tags, strict=True))).dictionary_encode()
    forms = pa.array(forms).dictionary_encode()
    arcs = find_arcs(forms, coded.dictionary, coded.indices.to_numpy(), np.array([0, 5, 9]))
    assert np.column_stack(arcs).tolist() == [
        [0, 1, Relation.MODIFIED],
        [3, 1, Relation.OBJECT],
        [6, 5, Relation.SUBJECT],
        [6, 7, Relation.OBJECT],
    ]


def test_the_annotator_by_name():
    assert words(load_annotator("fast")(["Cats"])) == ["cat/NOUN"]
    assert annotator_version("fast").startswith("fast-")


@pytest.mark.parametrize("function", [load_annotator, annotator_version])
@pytest.mark.parametrize("name", ["slow", "", "spacy", "spacy:", "fast:x"])
def test_unknown_names_are_refused(function, name):
    with pytest.raises(CcdsError, match="use 'fast', or 'spacy:'"):
        function(name)
