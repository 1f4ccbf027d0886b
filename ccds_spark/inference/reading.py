"""From a text, or from a bare phrase's reading, to the statement that inference works on."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast

from ccds_spark.errors import Cause, Reason, Unscorable
from ccds_spark.inference.forms import Form, join
from ccds_spark.inference.normalising.clauses import normalise
from ccds_spark.inference.normalising.compounds import Knows
from ccds_spark.inference.normalising.phrases import phrase_form
from ccds_spark.syntax.phrases.tree import Phrase
from ccds_spark.syntax.repairs import reconcile, repair
from ccds_spark.syntax.trees import Parser, Tree
from ccds_spark.syntax.words import split

MAX_CHARACTERS = 5000
"""Of a premise or a hypothesis, which may have several sentences."""


class Statement(NamedTuple):
    form: Form
    lemmas: frozenset[str]
    is_phrase: bool = False  # If so its tags were chosen with care, and its words are all known.


def read_sentences(
    pairs: Sequence[tuple[str, str]], parser: Parser, knows: Knows
) -> Iterator[tuple[Statement, Statement] | Reason]:
    """Read each premise and hypothesis. A text that comes again is parsed only once."""
    parses = _parse({text for pair in pairs for text in pair}, parser)

    @cache
    def statement(text: str) -> Statement:
        return read_trees(cast(list[Tree], parses[text]), knows)

    for premise, hypothesis in pairs:
        first, second = parses[premise], parses[hypothesis]
        if isinstance(first, Reason):
            yield first
        elif isinstance(second, Reason):
            yield second
        elif len(first) == len(second) == 1:
            one, other = reconcile(first[0], second[0])
            yield (
                statement(premise) if one is first[0] else read_trees([one], knows),
                statement(hypothesis) if other is second[0] else read_trees([other], knows),
            )
        else:
            yield statement(premise), statement(hypothesis)


def _parse(texts: set[str], parser: Parser) -> dict[str, list[Tree] | Reason]:
    too_long = Reason(Cause.TOO_LONG, {"limit": f"{MAX_CHARACTERS:,} characters"})
    found: dict[str, list[Tree] | Reason] = dict.fromkeys(texts, too_long)
    short = [text for text in texts if len(text) <= MAX_CHARACTERS]
    for text, trees in zip(short, parser(short) if short else [], strict=True):
        if isinstance(trees, Unscorable):
            found[text] = trees.reason
        else:
            worded = [repair(tree) for tree in trees if any(map(str.isalnum, "".join(tree.forms)))]
            found[text] = worded or Reason(Cause.EMPTY)
    return found


def read_trees(trees: list[Tree], knows: Knows) -> Statement:
    """What some sentences say together."""
    lemmas = frozenset([lemma for tree in trees for lemma in tree.lemmas])
    return Statement(join("and", [normalise(tree, knows) for tree in trees]), lemmas)


def read_phrase(phrase: Phrase, text: str, knows: Knows) -> Statement:
    lemmas = frozenset([split(word)[0] for word in phrase.words])
    return Statement(phrase_form(phrase, text, knows), lemmas, is_phrase=True)
