"""The fast annotator: tokens, then tags, then lemmas, then arcs."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Ints
from ccds_spark._util.strings import matches
from ccds_spark.syntax.english.arguments import find_arcs
from ccds_spark.syntax.english.features import load_weights
from ccds_spark.syntax.english.lemmas import INFLECTED_TAGS, lemmatise
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.english.tagger import tag
from ccds_spark.syntax.english.tokens import Tokens, tokenise_with_texts
from ccds_spark.syntax.joining import join_tokens
from ccds_spark.syntax.sentences import Sentences
from ccds_spark.syntax.words import TAGS


def annotate(texts: Sequence[str]) -> Sentences:
    """Annotate running text.

    >>> sentences = annotate(["The dogs chased a cat."])
    >>> sentences.vocabulary.take(sentences.tokens).to_pylist()
    ['the/DET', 'dog/NOUN', 'chase/VERB', 'a/DET', 'cat/NOUN', './PUNCT']
    """
    return _annotate(*tokenise_with_texts(texts))


def annotate_tokens(text: Tokens) -> Sentences:
    """Annotate text that is already split into tokens and sentences."""
    spellings = pa.array(map(normalise, text.forms.dictionary.to_pylist()), pa.string())
    forms = pa.DictionaryArray.from_arrays(text.forms.indices, spellings)
    return _annotate(text._replace(forms=forms), join_tokens(text.forms, text.offsets))


def _annotate(text: Tokens, written: pa.StringArray) -> Sentences:
    forms, offsets, documents = text
    vocabulary, tokens = find_words(forms, tag(forms, offsets, load_weights("tagger")))
    arcs = find_arcs(forms, vocabulary, tokens, offsets)
    return Sentences(vocabulary, tokens, offsets, documents, arcs, written)


def find_words(forms: pa.DictionaryArray, tags: Ints) -> tuple[pa.StringArray, Ints]:
    """The distinct words, and each token's index among them."""
    pairs = forms.indices.to_numpy().astype(np.intp) * len(TAGS) + tags
    word_of_pair = np.zeros(len(forms.dictionary) * len(TAGS), np.int32)
    word_of_pair[pairs] = 1
    distinct = np.flatnonzero(word_of_pair)
    form_of, tag_of = np.divmod(distinct, len(TAGS))
    spellings = pc.ascii_lower(forms.dictionary).take(form_of)
    words = pc.binary_join_element_wise(spellings, pa.array(TAGS).take(tag_of), "/")
    # Half of the distinct forms are names and numbers, whose lemma is their lower case.
    is_hard = np.isin(TAGS, INFLECTED_TAGS)[tag_of] | matches(spellings, "[^a-z0-9.,/:-]")
    lemmatised = pa.array(list(map(_word, words.filter(is_hard).to_pylist())), pa.string())
    words = pc.replace_with_mask(words, is_hard, lemmatised).dictionary_encode()
    word_of_pair[distinct] = words.indices.to_numpy()
    return words.dictionary, word_of_pair[pairs]


@lru_cache(1 << 19)
def _word(tagged_form: str) -> str:
    form, _, name = tagged_form.rpartition("/")
    return f"{lemmatise(form, name)}/{name}"
