"""Other ways to write a clause, which mean the same."""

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
from ccds_spark.inference.normalising.attachment import being, lifted
from ccds_spark.inference.signatures import (
    EVERY,
    INTERSECTIVE,
    LOCATIVE,
    OPPOSITE_PREPOSITIONS,
    SOME,
    SPATIAL,
    THE,
    UP,
    Quantifier,
)


def with_bare_subject(clause: Clause) -> Clause:
    """*A dog in a park that barks is old* is *a dog is old, is in a park, and barks*."""
    said = [link for link in clause.noun.links if link.is_predicative]
    if not said or clause.role != "subject":
        return clause
    predicates = [link.form if link.role == "relative" else being(link) for link in said]
    return Clause(clause.noun.without(*said), join("and", [clause.body, *predicates]))


def with_places(verb: Form, others: tuple[Form, ...], like: Form) -> Form:
    """Whoever is in a park, and dances, dances in a park. Only what `like` names is added."""
    if not (isinstance(verb, Term) and isinstance(like, Term) and verb.tag == like.tag == "VERB"):
        return verb
    named = {link.lemma for link in like.links if link.marker in LOCATIVE}
    places = [link for x in others if isinstance(x, Term) and x.lemma == "be" for link in x.links]
    added = [link for link in places if link.lemma in named and not link.host]
    return verb._replace(links=(*verb.links, *added)) if added else verb


def particle_as_preposition(verb: Term, like: Term) -> Term:
    """*Ran up a hill* may be parsed in two ways. Take the one that another verb has."""
    objects = [link for link in verb.links if link.role == "object"]
    if not objects or any(link.role == "object" for link in like.links):
        return verb
    for particle in verb.links:
        word = particle.lemma
        if particle.role == "modifier" and word in SPATIAL:
            markers = [link.marker for link in like.links]
            if any(x == word or frozenset((x, word)) in OPPOSITE_PREPOSITIONS for x in markers):
                phrases = [link._replace(role="oblique", marker=word) for link in objects]
                rest = verb.without(particle, *objects).links
                return verb._replace(links=(*phrases, *rest), compound=None)
    return verb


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

    There is none if that would change the scope of a quantifier.
    """
    noun, body = clause.noun, clause.body
    quantifier = noun.quantifier or THE
    if clause.role != "subject" or quantifier.scope is not UP:
        return None
    if quantifier.force != "definite" and not all(
        _commutes(quantifier, x) for x in conjuncts(body)
    ):
        return None

    def with_subject(verb: Term) -> Term:
        return verb._replace(links=(*lifted([Link(verb.voice, noun)]), *verb.links), voice="other")

    return map_heads(body, with_subject)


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
