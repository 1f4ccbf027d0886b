"""The fast annotator: tokens, then tags, then lemmas, then arcs."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ccds_spark.arrays import Ints
from ccds_spark.corpus.english.arguments import find_arcs
from ccds_spark.corpus.english.features import load_weights
from ccds_spark.corpus.english.lemmas import lemmatise
from ccds_spark.corpus.english.tagger import tag
from ccds_spark.corpus.english.tokens import Tokens, tokenise
from ccds_spark.corpus.sentences import Sentences
from ccds_spark.words import TAGS


def annotate(texts: Sequence[str]) -> Sentences:
    """Annotate running text.

    >>> sentences = annotate(["The dogs chased a cat."])
    >>> sentences.vocabulary.take(sentences.tokens).to_pylist()
    ['the/DET', 'dog/NOUN', 'chase/VERB', 'a/DET', 'cat/NOUN', './PUNCT']
    """
    return annotate_tokens(tokenise(texts))


def annotate_tokens(text: Tokens) -> Sentences:
    """Annotate text that is already split into tokens and sentences."""
    forms, offsets, documents = text
    vocabulary, tokens = find_words(forms, tag(forms, offsets, load_weights("tagger")))
    arcs = find_arcs(forms, vocabulary, tokens, offsets)
    return Sentences(vocabulary, tokens, offsets, documents, arcs)


def find_words(forms: pa.DictionaryArray, tags: Ints) -> tuple[pa.StringArray, Ints]:
    """The distinct words, and each token's index among them."""
    pairs = pa.array(forms.indices.to_numpy() * len(TAGS) + tags).dictionary_encode()
    form_of, tag_of = np.divmod(pairs.dictionary.to_numpy(), len(TAGS))
    spellings = forms.dictionary.take(form_of).to_pylist()
    names = np.array(TAGS, object)[tag_of]
    lemmas = [
        f"{lemmatise(form, name)}/{name}" for form, name in zip(spellings, names, strict=True)
    ]
    words = pa.array(lemmas, pa.string()).dictionary_encode()
    return words.dictionary, words.indices.to_numpy()[pairs.indices.to_numpy()]
