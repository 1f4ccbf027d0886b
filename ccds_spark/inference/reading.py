"""From a text, or from a bare phrase's reading, to the statement that inference works on."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast

from ccds_spark.errors import Cause, Reason, Unscorable
from ccds_spark.inference.forms import Form, join
from ccds_spark.inference.normalising.clauses import normalise
from ccds_spark.inference.normalising.compounds import Knows
from ccds_spark.inference.normalising.phrases import phrase_form
from ccds_spark.inference.respelling import respell
from ccds_spark.syntax.phrases.tree import Phrase
from ccds_spark.syntax.reconciling import reconcile
from ccds_spark.syntax.repairs import repair
from ccds_spark.syntax.trees import Parser, Tree

MAX_CHARACTERS = 5000
MAX_HYPOTHESIS_CHARACTERS = 2000
"""Either side may have several sentences. At worst, time grows with the product of their sizes."""

MAX_DEPTH = 40
"""Of a sentence's tree. Real ones are seldom a third as deep."""


class Statement(NamedTuple):
    form: Form
    lemmas: list[str]
    knows: Knows
    is_phrase: bool = False  # If so its tags were chosen with care, and its words are all known.


def read_sentences(
    pairs: Sequence[tuple[str, str]], parser: Parser, knows: Knows
) -> Iterator[tuple[Statement, Statement] | Reason]:
    """Read each premise and hypothesis. A text that comes again is parsed only once."""
    refusals = [_refusal(*pair) for pair in pairs]
    texts = {text for pair, why in zip(pairs, refusals, strict=True) if not why for text in pair}
    parses = parse_texts(list(texts), parser)

    @cache
    def statement(text: str) -> Statement:
        return read_trees(cast(list[Tree], parses[text]), knows)

    for (premise, hypothesis), refusal in zip(pairs, refusals, strict=True):
        first, second = refusal or parses[premise], refusal or parses[hypothesis]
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


def _refusal(premise: str, hypothesis: str) -> Reason | None:
    if len(premise) > MAX_CHARACTERS:
        return _too_long("the premise", f"{MAX_CHARACTERS:,} characters")
    if len(hypothesis) > MAX_HYPOTHESIS_CHARACTERS:
        return _too_long("the hypothesis", f"{MAX_HYPOTHESIS_CHARACTERS:,} characters")
    return None


def _too_long(what: str, limit: str) -> Reason:
    return Reason(Cause.TOO_LONG, {"what": what, "limit": limit})


def parse_texts(texts: list[str], parser: Parser) -> dict[str, list[Tree] | Reason]:
    found: dict[str, list[Tree] | Reason] = {}
    parsed = parser([respell(text) for text in texts]) if texts else []
    for text, trees in zip(texts, parsed, strict=True):
        if isinstance(trees, Unscorable):
            found[text] = trees.reason
        else:
            worded = [repair(tree) for tree in trees if any(map(str.isalnum, "".join(tree.forms)))]
            found[text] = worded or Reason(Cause.EMPTY)
            if any(len(tree.heads) > MAX_DEPTH and tree.depth() > MAX_DEPTH for tree in worded):
                found[text] = _too_long("a sentence", f"{MAX_DEPTH} levels deep")
    return found


def read_trees(trees: list[Tree], knows: Knows) -> Statement:
    """What some sentences say together."""
    lemmas = [lemma for tree in trees for lemma in tree.lemmas]
    return Statement(join("and", [normalise(tree, knows) for tree in trees]), lemmas, knows)


def read_phrase(phrase: Phrase, text: str, knows: Knows) -> Statement:
    lemmas = [word.rpartition("/")[0] for word in phrase.words]
    return Statement(phrase_form(phrase, text, knows), lemmas, knows, is_phrase=True)
