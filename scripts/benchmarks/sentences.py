"""The head start that the counting peers are given: word ids, with the punctuation removed."""

from collections.abc import Iterator

import pyarrow as pa

from ccds_spark import Model
from ccds_spark.counting.text import Text
from ccds_spark.store import tokens


def sentences(model: Model) -> Iterator[pa.ListArray]:
    """A store's text, some thousands of sentences at a time."""
    punctuation = model.lexicon.vocabulary.punctuation
    for file in model.snapshot.files("tokens"):
        for rows in tokens.chunks(model.root, file, ["words"]):
            text = Text(*tokens.read_words(rows))
            yield tokens.lists(*text.keep(~punctuation[text.words]))
