"""Other ways to write a clause, which mean the same."""

from collections.abc import Iterator

from ccds_spark.inference.forms import (
    Clause,
    Form,
    Link,
    Modal,
    Term,
    conjuncts,
    heads,
    join,
    map_heads,
    negate,
)
from ccds_spark.inference.normalising.attachment import being, lifted, with_lifted
from ccds_spark.inference.signatures.determiners import EVERY, INTERSECTIVE, SOME, THE, Quantifier
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import INTENSIONAL_VERBS, RECIPROCAL
from ccds_spark.inference.signatures.prepositions import CONVERSES, LOCATIVE


def with_bare_subject(clause: Clause) -> Clause:
    """*A dog in a park that barks is old* is *a dog is old, is in a park, and barks*."""
    said = clause.noun.links and [link for link in clause.noun.links if link.is_predicative]
    if not said or clause.role != "subject":
        return clause
    predicates = [link.form if link.role == "relative" else being(link) for link in said]
    return Clause(clause.noun.without(*said), join("and", [clause.body, *predicates]))


def negate_inside(word: str, clause: Clause) -> Clause | None:
    """A clause's negation, with the *not* moved past the subject: *not all do*, *some do not*."""
    quantifier = clause.noun.quantifier or THE
    if quantifier.force == "universal":
        quantifier = SOME
    elif quantifier.force in ("indefinite", "existential") and quantifier.least == 1:
        quantifier = EVERY
    elif quantifier.force != "definite":
        return None
    noun = clause.noun._replace(quantifier=quantifier)
    return clause._replace(noun=noun, body=negate(word, clause.body))


def lower(clause: Clause) -> Form | None:
    """A clause with its subject as a dependent of the verb, so that voice no longer matters.

    There is none if that would change the scope of a quantifier. An object such as *only two*
    goes back to its verb, which then says less than the clause.
    """
    noun, body = clause.noun, clause.body
    quantifier = noun.quantifier or THE
    if clause.role in ("object", "oblique") and quantifier.least > 0 and isinstance(body, Term):
        return body._replace(links=(*lifted([Link(clause.role, noun, clause.marker)]), *body.links))
    if clause.role != "subject" or quantifier.scope is not UP:
        return None
    is_definite = quantifier.force == "definite"
    if not is_definite and not all(_commutes(quantifier, part) for part in conjuncts(body)):
        return None

    def with_subject(verb: Term) -> Term:
        subject, *phrases = lifted([Link(verb.voice, noun)])
        # Only where a scene is going on is the place of the subject that of the event.
        loose = () if verb.tense == "past" else LOCATIVE - {"with"}
        phrases = [link._replace(is_tied=link.marker not in loose) for link in phrases]
        return verb._replace(links=(subject, *phrases, *verb.links), voice="other")

    return map_heads(body, with_subject)


def turned(clause: Clause, lemma: str) -> Clause | None:
    """A clause in its other voice, if that makes this noun its subject and changes no scope."""
    verb = clause.body
    if not isinstance(verb, Term) or clause.role != "subject":
        return None
    for link in verb.links:
        noun = link.form
        if link.role in ("subject", "object") and isinstance(noun, Term) and noun.lemma == lemma:
            quantifier = clause.noun.quantifier or THE
            is_free = quantifier.force in INTERSECTIVE and _commutes(SOME, verb)
            if is_free and verb.lemma not in INTENSIONAL_VERBS:
                links = (*lifted([Link(verb.voice, clause.noun)]), *verb.without(link).links)
                return Clause(with_lifted(noun, verb), verb._replace(links=links, voice=link.role))
    return None


def converse(clause: Clause) -> Clause | None:
    """From *Tom is taller than Bill*, *Bill is taller than Tom*."""
    word = clause.body
    if not isinstance(word, Term) or word.inflection != "comparative" or len(word.links) != 1:
        return None
    [than] = word.links
    if than.marker != "than" or not isinstance(than.form, Term):
        return None
    if than.form.quantifier is not THE or clause.noun.quantifier is not THE:
        return None
    return Clause(than.form, word._replace(links=(than._replace(form=clause.noun),)))


def mirrored(clause: Clause) -> Iterator[Clause]:
    """From *Ann met Bob*, *Bob met Ann*. From *the cup is above the plate*, the reverse."""
    for word in conjuncts(clause.body) if clause.role == "subject" else ():
        if not isinstance(word, Term) or (word.lemma != "be" and word.lemma not in RECIPROCAL):
            continue
        for link in word.links:
            noun, marker = link.form, _converse_marker(word, link)
            if marker is None or not isinstance(noun, Term) or not noun.quantifier:
                continue
            if noun.quantifier.force not in INTERSECTIVE or _is_mass(noun):  # "under repair"
                continue
            if _commutes(SOME, word) and not any(each.fixed for each in word.links):
                # The phrases that were lifted from the noun go with it.
                rest = [x for x in word.links if x is not link and x.host != noun.lemma]
                rest = [x for x in rest if _is_setting(x)]
                links = (*lifted([Link(link.role, clause.noun, marker)]), *rest)
                yield Clause(with_lifted(noun, word), word._replace(links=links))


def _is_mass(noun: Term) -> bool:
    return not (noun.quantifier or THE).name and noun.inflection == "singular"


def _is_setting(link: Link) -> bool:
    """*In Rome* holds for both who meet. *Gladly*, *by chance* and *at the age of ten* need not."""
    noun = heads(link.form)[0]
    is_place_or_time = link.role == "oblique" and link.marker in ("", "in", "on", "at", "during")
    return is_place_or_time and not _is_mass(noun) and all(x.marker != "of" for x in noun.links)


def _converse_marker(word: Term, link: Link) -> str | None:
    if link.host or link.role not in ("object", "oblique"):
        return None
    if word.lemma == "be":  # Its other phrases are said of its subject alone.
        is_alone = all(each is link or each.host for each in word.links)
        return CONVERSES.get(link.marker) if is_alone else None
    has_object = any(each.role == "object" for each in word.links)  # "married her to Bob"
    is_partner = link.role == "object" or (link.marker and not has_object)
    return link.marker if is_partner and link.marker in RECIPROCAL[word.lemma] else None


def _commutes(quantifier: Quantifier, form: Form) -> bool:
    """Whether a subject may as well be in the scope of everything in its predicate."""
    if isinstance(form, Modal):
        return form.mode.scope is UP and _commutes(quantifier, form.body)
    if not isinstance(form, Term):
        return False
    if quantifier.force == "generic":
        return True
    is_intersective = quantifier.force in INTERSECTIVE
    for link in form.links:
        for noun in heads(link.form):
            other = noun.quantifier
            if other and other.force != "definite":
                is_alike = other.force in INTERSECTIVE if is_intersective else other == quantifier
                if not is_alike:
                    return False
    return True
