"""The shapes that a user can ask for, and the tags of their head words."""

import re

from ccds_spark.errors import CcdsError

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
