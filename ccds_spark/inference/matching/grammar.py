"""Compare the grammar of two words: their quantifiers, tenses and roles.

Each function gives the rule for putting `want` in the place of `have`, or None if nothing changes.
"""

from ccds_spark.inference import edits
from ccds_spark.inference.denials import SAME
from ccds_spark.inference.edits import Rule
from ccds_spark.inference.forms import Link, Term
from ccds_spark.inference.signatures.determiners import (
    A_FEW,
    ANY,
    BARE,
    COLLECTIVES,
    INTERSECTIVE,
    KIND,
    THE,
    WEAKER,
    Quantifier,
)
from ccds_spark.inference.signatures.polarity import DOWN, UP
from ccds_spark.inference.signatures.predicates import AIMED_VERBS, OPTIONAL_PREPOSITIONS
from ccds_spark.inference.signatures.prepositions import (
    EXEMPLIFYING,
    GOVERNED,
    LOCATIVE,
    OPPOSITE_PREPOSITIONS,
    WIDER_PREPOSITIONS,
)

_PARTICULAR = ("definite", "indefinite", "number")
_ARGUMENTS = ("object", "oblique", "recipient")


def quantifiers(have: Term, want: Term, is_downward: bool, is_one_scene: bool) -> Rule | None:
    had, wanted = have.quantifier or THE, want.quantifier or THE
    if wanted is SAME:
        return None if had.least > 0 else edits.QUANTIFIER
    is_half_of_one = had.name == "half" and have.inflection == "singular" and had != wanted
    if is_half_of_one or (had is KIND and wanted is BARE):
        return edits.QUANTIFIER
    if had == wanted or (had.force in ("definite", "indefinite") and wanted.force == "indefinite"):
        rule = None
    elif _is_weaker(had, wanted):
        rule = edits.WEAKER_QUANTIFIER
    elif wanted is A_FEW and had.force in INTERSECTIVE and have.inflection == "plural":
        rule = edits.COUNTED
    elif wanted is THE and had.is_part and want.inflection == have.inflection:
        return edits.QUANTIFIER
    elif wanted is THE and had.force != "other":
        # That he did not see the dog does not mean that he saw none.
        is_known = is_one_scene or had.force not in INTERSECTIVE or "PROPN" in (have.tag, want.tag)
        rule = edits.DEFINITE if is_known or not is_downward else edits.QUANTIFIER
    elif wanted.force == "generic" and (had.force in _PARTICULAR or had.name == "only"):
        rule = edits.HABIT
    else:
        return edits.QUANTIFIER
    # "No dogs" and "does not have dogs" deny that there is even one.
    is_blind = wanted is ANY or (is_downward and wanted is not THE)
    is_plural = want.inflection == "plural" and wanted.name not in ("a", "one")
    are_members = have.lemma in COLLECTIVES and want.lemma not in COLLECTIVES
    return edits.NUMBER if is_plural and not (is_blind or are_members) and _is_one(have) else rule


def _is_one(noun: Term) -> bool:
    quantifier = noun.quantifier or THE
    if quantifier is BARE or quantifier is ANY or quantifier.force == "universal":
        return False
    return noun.inflection == "singular" and quantifier.least <= 1


def _is_weaker(had: Quantifier, wanted: Quantifier) -> bool:
    if wanted.name in WEAKER.get(had.name, ()):
        return True
    if wanted.force in ("indefinite", "existential"):
        return had.least >= wanted.least
    if wanted.force == "number":  # "Two" suggests no more than two.
        return had.least == wanted.least and had.force != "existential"
    if wanted.force == "generic":
        return had.force == "universal"
    if wanted.most < float("inf"):
        return wanted.least <= had.least and had.most <= wanted.most
    return False


def restrictor(have: Term, want: Term) -> Quantifier:
    """The quantifier whose signature holds for the noun.

    The quantifier changes first, and then the noun. But what is true of all animals is true of
    the dog, so there the noun changes first.
    """
    had, wanted = have.quantifier or THE, want.quantifier or THE
    if wanted is THE and had.restrictor is DOWN and had.scope is UP and have.lemma != want.lemma:
        return had
    if wanted.force == "generic" and had.restrictor is UP:
        return had
    return wanted


def inflections(have: Term, want: Term) -> Rule | None:
    """Tense and degree. A predicate with no tense, as in a caption, agrees with any."""
    degrees = ("comparative", "superlative")
    is_graded = want.inflection in degrees or have.inflection == "comparative"
    if is_graded and have.inflection != want.inflection and have.text != want.text:
        return edits.DEGREE
    if have.tense == want.tense or not want.tense:
        return None
    if "future" in (have.tense, want.tense):
        return edits.FUTURE
    if not have.tense or (have.tense, want.tense) == ("past", "past progressive"):
        return None
    if (have.tense, want.tense) == ("past progressive", "past"):
        has_object = want.voice == "object" or any(link.role == "object" for link in want.links)
        return edits.UNFINISHED if has_object else None
    return edits.TENSE


def voices(have: Term, want: Term) -> Rule | None:
    """For two predicates whose subjects have different roles."""
    is_adjectival = have.text == want.text and "ADJ" in (have.tag, want.tag)  # by one parse
    if is_adjectival or "other" in (have.voice, want.voice):
        return None
    return edits.OTHER_VOICE if have.lemma == want.lemma else edits.CONVERSE


def prepositions(have: str, want: str) -> Rule | None:
    if have == want:
        return None
    if want in WIDER_PREPOSITIONS.get(have, ()):
        return edits.WIDER_PREPOSITION
    if frozenset((have, want)) in OPPOSITE_PREPOSITIONS:
        return edits.OPPOSITE_PREPOSITION
    return edits.OTHER_PREPOSITION


def roles(have: Link, want: Link, have_head: Term, want_head: Term) -> Rule | None:
    if have.role == want.role and have.marker == want.marker:
        return None
    kinds = {have.marker or have.role, want.marker or want.role}
    if kinds in ({"recipient", "to"}, {"possessor", "of"}, {"modifier", "relative"}):
        return edits.REPHRASED
    if have_head.lemma == want_head.lemma:
        if kinds == {"purpose", "complement"}:
            return edits.REPHRASED
        if "object" in kinds and kinds.intersection(OPTIONAL_PREPOSITIONS.get(have_head.lemma, ())):
            with_phrase = have_head if have.marker else want_head  # not "rode a horse on a beach"
            if all(link.role != "object" for link in with_phrase.links):
                return edits.REPHRASED
    is_compound = kinds in ({"modifier", "of"}, {"modifier", "for"}) and have.lemma == want.lemma
    if is_compound and have_head.tag == want_head.tag == "NOUN":
        return edits.REPHRASED
    if have.marker in EXEMPLIFYING and want.role == "object":  # It was attached to the verb.
        return edits.REPHRASED
    is_other_predicate = have_head.word != want_head.word and not have_head.quantifier
    if have.role not in _ARGUMENTS or want.role not in _ARGUMENTS:
        is_subject = "subject" in (have.role, want.role)
        return edits.CONVERSE if is_subject and is_other_predicate else edits.OTHER_ROLE
    rule = edits.OTHER_PREPOSITION
    if have.marker and want.marker:
        rule = prepositions(have.marker, want.marker) or rule
    elif not have.marker and not want.marker:
        return edits.OTHER_ROLE
    if rule is not edits.OTHER_PREPOSITION or not is_other_predicate:
        return rule
    are_governed = _is_governed(have, have_head) and _is_governed(want, want_head)
    return edits.GOVERNED if are_governed else rule


def located(have: Term, want: Term) -> Rule:
    """The rule for putting *be* in the place of another predicate."""
    places = [link for link in want.links if link.role != "subject"]
    if have.tag != "VERB" or not all((x.marker or x.lemma) in LOCATIVE for x in places):
        return edits.ADDED
    if have.lemma in AIMED_VERBS and any(link.marker == "at" for link in places):
        return edits.LOOSELY_LOCATED
    # In "looks at a woman in a hat", the hat may well be hers.
    markers = {link.marker for link in places} | (LOCATIVE - {"at", "with"})
    first = next((link for link in have.links if link.role in _ARGUMENTS), None)
    has_object = first is not None and (first.role == "object" or first.marker not in markers)
    # But whoever is reading a paper at a bar is there too.
    is_busy = have.text.endswith("ing")
    phrases = [link for link in places if link.role == "oblique"]
    has_phrase = any(not (is_busy and link.marker == "at") for link in phrases)
    return edits.LOOSELY_LOCATED if has_object and has_phrase else edits.LOCATED


def _is_governed(link: Link, head: Term) -> bool:
    """Whether it is the one thing, apart from the subject, that its predicate is about."""
    if link.role == "object":
        return True
    others = (each for each in head.links if each.role in _ARGUMENTS and each is not link)
    return link.marker in GOVERNED and head.lemma != "be" and next(others, None) is None
