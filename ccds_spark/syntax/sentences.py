"""Annotated sentences: what every annotator and every annotated corpus gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pyarrow as pa

from ccds_spark._util.arrays import Ints

MAX_SENTENCE_TOKENS = 1000
"""Running text is cut into sentences no longer than this."""


class Arcs(NamedTuple):
    """Links from verbs and adjectives to their nouns, inside sentences and in sentence order.

    Positions index `Sentences.tokens`. A noun is a NOUN or a PROPN.
    """

    predicates: Ints
    nouns: Ints
    relations: Ints  # values of `words.Relation`


@dataclass(frozen=True)
class Sentences:
    """A batch of sentences, none of them empty. Punctuation is kept, with the tag PUNCT."""

    vocabulary: pa.StringArray  # distinct words, each `lemma/TAG`
    tokens: Ints  # each token's index in the vocabulary
    offsets: Ints  # sentence i is tokens[offsets[i]:offsets[i + 1]]
    documents: Ints  # for each sentence, the index of the text that it came from
    arcs: Arcs
    texts: pa.StringArray  # each sentence as it was written


@dataclass(frozen=True)
class Batch:
    """Sentences with their origin. `Sentences.documents` indexes `sources` and `ids`."""

    sentences: Sentences
    sources: Sequence[str]  # the file of each text
    ids: Sequence[str]  # the document id of each text


class Annotator(Protocol):
    """Turns running text into sentences. A newline always ends a sentence.

    A text's annotation does not depend on the other texts in the call.
    """

    def __call__(self, texts: Sequence[str]) -> Sentences: ...
