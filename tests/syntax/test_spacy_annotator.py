from importlib import metadata

import numpy as np
import pytest

from ccds_spark.corpus.annotators import annotator_version, load_annotator
from ccds_spark.errors import CcdsError
from ccds_spark.syntax import spacy_annotator
from ccds_spark.syntax.sentences import MAX_SENTENCE_TOKENS
from ccds_spark.syntax.words import Relation

spacy = pytest.importorskip("spacy")

# Form: lemma, tag, label, and the distance to the head.
GRAMMAR = {
    "Big": ("big", "ADJ", "amod", 1),
    "dogs": ("dog", "NOUN", "nsubj", 1),
    "chased": ("Chase", "VERB", "ROOT", 0),
    "cats": ("cat", "NOUN", "dobj", -1),
    ".": (".", "PUNCT", "punct", -2),
}


@spacy.Language.component("grammar_by_table")
def parse(doc):
    lemmas, tags, labels, distances = zip(*(GRAMMAR[token.text] for token in doc), strict=True)
    heads = [i + distance for i, distance in enumerate(distances)]
    forms = [token.text for token in doc]
    return spacy.tokens.Doc(
        doc.vocab, forms, lemmas=lemmas, pos=tags, deps=list(labels), heads=heads
    )


def save(folder, *components):
    nlp = spacy.blank("en")
    for component in components:
        nlp.add_pipe(component)
    nlp.to_disk(folder)
    return f"spacy:{folder}"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return load_annotator(save(tmp_path_factory.mktemp("bare")))


def words(sentences):
    return sentences.vocabulary.take(sentences.tokens).to_pylist()


def test_words_sentences_and_arcs(tmp_path):
    name = save(tmp_path, "sentencizer", "grammar_by_table")
    sentences = load_annotator(name)(["", "Big  dogs\xa0chased cats. dogs chased\n\ndogs chased"])
    assert words(sentences)[:5] == ["big/ADJ", "dog/NOUN", "chase/VERB", "cat/NOUN", "./PUNCT"]
    assert sentences.offsets.tolist() == [0, 5, 7, 9]
    assert sentences.documents.tolist() == [1, 1, 1]
    assert np.column_stack(sentences.arcs).tolist() == [
        [0, 1, Relation.MODIFIED],
        [2, 1, Relation.SUBJECT],
        [2, 3, Relation.OBJECT],
        [6, 5, Relation.SUBJECT],
        [8, 7, Relation.SUBJECT],
    ]
    assert load_annotator(name) is load_annotator(name)


def test_a_pipeline_without_tags_lemmas_or_a_parser(bare):
    sentences = bare(["Cafe\u0301s open. Bars", "close"])
    assert words(sentences) == ["cafés/X", "open/X", "./X", "bars/X", "close/X"]
    assert sentences.offsets.tolist() == [0, 3, 4, 5]
    assert sentences.documents.tolist() == [0, 0, 1]
    assert len(sentences.arcs.nouns) == 0


@pytest.mark.parametrize("texts", [[], [""], [" \n\t"]])
def test_nothing_to_annotate(bare, texts):
    sentences = bare(texts)
    assert (len(sentences.tokens), sentences.offsets.tolist()) == (0, [0])


def test_a_line_over_the_limit_of_spacy(bare, monkeypatch):
    monkeypatch.setattr(bare.nlp, "max_length", 20_000)
    sentences = bare(["word " * 9000])
    assert words(sentences) == ["word/X"] * 9000
    assert np.diff(sentences.offsets).max() == MAX_SENTENCE_TOKENS


def test_the_version_follows_the_pipeline(tmp_path):
    one, same = (annotator_version(save(tmp_path / name)) for name in "ab")
    assert one == same != annotator_version(save(tmp_path / "c", "sentencizer"))


@pytest.mark.parametrize("function", [load_annotator, annotator_version])
def test_a_missing_pipeline_says_what_to_install(function):
    with pytest.raises(CcdsError, match="python -m spacy download xx_absent_sm"):
        function("spacy:xx_absent_sm")


def test_missing_spacy_says_what_to_install(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", absent)
    with pytest.raises(CcdsError, match="pip install spacy"):
        spacy_annotator.version("en_core_web_sm")


def test_a_damaged_pipeline_gives_one_line(tmp_path):
    name = save(tmp_path)
    (tmp_path / "meta.json").unlink()
    with pytest.raises(CcdsError, match=r"^cannot load the spaCy pipeline [^\n]*$"):
        load_annotator(name)
