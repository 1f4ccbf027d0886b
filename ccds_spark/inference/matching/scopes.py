"""What a word does to its dependents: their polarity, and whether they can be dropped."""

from ccds_spark.inference.attitudes import attitude
from ccds_spark.inference.forms import Link, Term, heads
from ccds_spark.inference.normalising.attachment import is_upward
from ccds_spark.inference.signatures.determiners import AGGREGATES, BARE, FRACTIONS, THE
from ccds_spark.inference.signatures.modifiers import HABITUAL, SINGLING_OUT
from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP, Polarity
from ccds_spark.inference.signatures.predicates import (
    DOWNWARD_VERBS,
    JUDGING_VERBS,
    LABILE_VERBS,
    PRIVATIVES,
    VERDICT,
)
from ccds_spark.inference.signatures.prepositions import PREPOSITIONS

_PRIVATIVE_MARKS = ("of", "from", "on", "to", "against")
_SPECIAL = {*PRIVATIVES, *AGGREGATES, *DOWNWARD_VERBS, *JUDGING_VERBS, "give"}


def signature(head: Term, link: Link) -> tuple[Polarity, str]:
    """The polarity that a word gives to one of its dependents, and the operator's name."""
    if link.marker in PREPOSITIONS:
        return PREPOSITIONS[link.marker], link.marker
    if link.role == "complement":
        return attitude(head, link).complement, head.lemma
    if link.role == "purpose" and not head.quantifier and head.tag != "VERB":
        return VERDICT.complement, head.lemma
    may_be_ratio = link.fixed and link.marker in ("in", "out of")  # "one in ten people"
    if may_be_ratio and (heads(link.form)[0].quantifier or THE).force == "number":
        return FLAT, link.marker
    if head.lemma not in _SPECIAL and link.marker not in ("against", "out of", "for"):
        return UP, ""
    word = heads(link.form)[0]
    if head.lemma in PRIVATIVES and (link.marker in _PRIVATIVE_MARKS or link.role == "purpose"):
        return DOWN, head.lemma
    if link.role == "object" and word.quantifier is not THE:
        if head.lemma in DOWNWARD_VERBS:
            return DOWN, head.lemma
        if head.whole_lemma in JUDGING_VERBS:
            return FLAT, head.lemma
    if head.lemma in AGGREGATES and link.marker == "of" and word.quantifier is not THE:
        return FLAT, head.lemma
    # As in "against war", "out of bread" and "fined for speeding".
    if (word.quantifier is BARE and link.marker in ("against", "out of")) or (
        link.marker == "for" and word.tag == "VERB"
    ):
        return FLAT, link.marker
    return UP, ""


def flattening(term: Term) -> str | None:
    """The word that makes a term flat: the biggest dog may not be the biggest animal."""
    if term.inflection == "superlative":
        return term.text
    for link in term.links:
        word = link.form
        if link.marker == "of" and term.lemma in FRACTIONS:
            return term.text
        if link.role == "modifier" and isinstance(word, Term):
            if word.lemma == "only" or (word.inflection == "superlative" and word.tag != "NUM"):
                return word.text
            singles_out = word.inflection == "superlative" or word.text in SINGLING_OUT
            if term.tag == "NOUN" and (singles_out or link.fixed):
                return word.text
    return None


def is_needed(link: Link, want: Term) -> bool:
    """Whether a dependent that `want` lacks would change its meaning."""
    if link.role == "object" and want.lemma in LABILE_VERBS:  # Who opened a door did not open.
        return all(each.role != "object" for each in want.links)
    if link.role == "purpose" and want.tag == "ADJ":  # "easy to please"
        return all(each.role not in ("purpose", "complement") for each in want.links)
    if not link.fixed:
        is_occasion = link.role == "oblique" and any(x.lemma in HABITUAL for x in want.links)
        return is_occasion and not any(x.marker == link.marker for x in want.links)
    # It was kept because it might restrict a noun such as "every dog". There may be none left.
    is_in_doubt = link.host and want.lemma not in DOWNWARD_VERBS | JUDGING_VERBS
    if is_in_doubt and all(is_upward(x, noun) for x in want.links for noun in heads(x.form)):
        return False
    return not any(_is_like(link, each) for each in want.links)


def _is_like(first: Link, second: Link) -> bool:
    if first.role == second.role == "complement":
        return True
    return (first.role, first.lemma) == (second.role, second.lemma)
