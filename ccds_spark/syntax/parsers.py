"""The parsers, by the same names as the annotators."""

from functools import cache

from ccds_spark.syntax.english.parser import parse
from ccds_spark.syntax.trees import Parser


@cache
def load_parser(name: str) -> Parser:
    """The parser `fast` or `spacy:PIPELINE`, loaded once in each process.

    >>> [[tree]] = load_parser("fast")(["dog runs in park"])
    >>> print(tree)
    (nsubj dog) runs (obl (case in) park)
    """
    if name == "fast":
        return parse
    from ccds_spark.syntax.spacy_parser import SpacyParser  # Most questions have no need of it.

    return SpacyParser(name)
