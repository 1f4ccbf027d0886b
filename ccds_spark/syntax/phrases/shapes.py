"""The shapes that a user can ask for. Adjectives and adverbs do not change a clause's shape."""

import re

from ccds_spark.errors import CcdsError
from ccds_spark.syntax.phrases.tree import Coordination, NounPhrase, Phrase, Word

SHAPES: dict[str, tuple[str, ...]] = {
    "sv": ("NOUN", "VERB"),
    "vo": ("VERB", "NOUN"),
    "svo": ("NOUN", "VERB", "NOUN"),
    "an": ("ADJ", "NOUN"),
    "noun": ("NOUN",),
    "verb": ("VERB",),
    "adjective": ("ADJ",),
    "adverb": ("ADV",),
}
"""Each shape's name, and the tags of its words."""

_WORD_SHAPES = {tags[0]: shape for shape, tags in SHAPES.items() if len(tags) == 1}


def shape_of(phrase: Phrase) -> str | None:
    """A phrase's shape. A coordination has one only if its conjuncts agree."""
    if isinstance(phrase, Word):
        return _WORD_SHAPES.get(phrase.word.rpartition("/")[2], "noun")
    if isinstance(phrase, NounPhrase):
        return "an"
    if isinstance(phrase, Coordination):
        shape = shape_of(phrase.left)
        return shape if shape == shape_of(phrase.right) else None
    if phrase.subject:
        return "svo" if phrase.object else "sv"
    return "vo" if phrase.object else "verb"


def check_shape(shape: str | None) -> str | None:
    """A shape's name as `SHAPES` spells it."""
    if shape is not None and shape.lower() not in SHAPES:
        raise CcdsError(f"unknown shape {shape!r}; choose from {', '.join(SHAPES)}")
    return shape and shape.lower()


def shape_in_name(stem: str) -> str | None:
    """The shape that the end of a file's name gives.

    >>> shape_in_name("KS2016-SVO"), shape_in_name("pairs")
    ('svo', None)
    """
    match = re.search(r"-(sv|vo|svo)$", stem.lower())
    return match[1] if match else None
