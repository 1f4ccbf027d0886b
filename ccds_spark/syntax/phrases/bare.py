"""Tell a bare phrase, such as *sign contract*, from running text."""

import re

from ccds_spark.syntax.phrases.closed import FUNCTION_WORDS
from ccds_spark.syntax.phrases.shapes import SHAPES
from ccds_spark.syntax.words import TAGS

_GRAMMATICAL = FUNCTION_WORDS.keys() - {"have", "do"}
_ARTICLES = {"a", "an", "the"}
_TAGGED = re.compile(rf"\w(/({'|'.join(TAGS)})|\w-[nvj])(?![\w-])", re.IGNORECASE)


def is_tagged(text: str) -> bool:
    return ("/" in text or "-" in text) and _TAGGED.search(text) is not None


def is_bare(text: str, shape: str | None = None) -> bool:
    """Whether a phrase's reading, which has only content words, keeps all that a text says.

    >>> is_bare("dog chase cat"), is_bare("his dog will chase cats"), is_bare("Dogs bark.")
    (True, False, False)
    """
    words = text.lower().split(maxsplit=64)
    if len(words) < 2 or (shape and len(words) == len(SHAPES[shape])):
        return True
    if shape:
        return _GRAMMATICAL.intersection(words) <= _ARTICLES
    is_sentence = words[-1][-1] in ".?!" or (len(words) > 2 and text.lstrip()[0].isupper())
    return not is_sentence and _GRAMMATICAL.isdisjoint(words)
