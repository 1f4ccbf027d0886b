"""Other ways to write a clause, which mean the same."""

from collections.abc import Sequence
from itertools import pairwise

from ccds_spark.inference.forms import (
    BE,
    Clause,
    Form,
    Link,
    Modal,
    Term,
    conjuncts,
    heads,
    join,
    map_heads,
    modifier,
    negate,
)
from ccds_spark.inference.normalising.attachment import being, lifted, with_lifted
from ccds_spark.inference.signatures.determiners import (
    BARE,
    EVERY,
    INTERSECTIVE,
    SOME,
    THE,
    Quantifier,
)
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import (
    AS_PREPOSITIONS,
    INTENSIONAL_VERBS,
    LIGHT_VERBS,
    PLAIN_PARTICIPLES,
)
from ccds_spark.inference.signatures.prepositions import (
    LOCATIVE,
    OPPOSITE_PREPOSITIONS,
    REGIONS,
    SPATIAL,
)


def with_bare_subject(clause: Clause) -> Clause:
    """*A dog in a park that barks is old* is *a dog is old, is in a park, and barks*."""
    said = clause.noun.links and [link for link in clause.noun.links if link.is_predicative]
    if not said or clause.role != "subject":
        return clause
    predicates = [link.form if link.role == "relative" else being(link) for link in said]
    return Clause(clause.noun.without(*said), join("and", [clause.body, *predicates]))


def with_places(verb: Form, others: tuple[Form, ...], like: Form) -> Form:
    """Whoever is sitting in a park, and singing, sings there. Only what `like` names is added."""
    if not (isinstance(verb, Term) and isinstance(like, Term) and verb.tag == like.tag == "VERB"):
        return verb
    named = {link.lemma for link in like.links if link.marker in LOCATIVE}
    if not named or verb.tense == "past":  # "The war in 1914 ended" does not say when.
        return verb
    states = [x for x in others if isinstance(x, Term) and x is not verb and _is_state(x)]
    places = [x for state in states for x in state.links if x.lemma in named and not x.host]
    is_governed = all(state.lemma != "be" for state in states)  # "looks at", "argues with"
    added = [link for link in places if not (is_governed and link.marker in ("at", "with"))]
    return verb._replace(links=(*verb.links, *added)) if added else verb


def _is_state(verb: Term) -> bool:
    """Whether it says where its subject is now: not *lives in Paris*, or *puts it in a box*."""
    is_habit = not verb.text.endswith("ing") and any(
        heads(x.form)[0].tag == "PROPN" for x in verb.links
    )
    return verb.lemma == "be" or not (is_habit or any(x.role == "object" for x in verb.links))


def attached_like(verb: Term, like: Term) -> Term:
    """Where a verb's dependents may be parsed in two ways, take the one that another verb has."""
    if len(verb.links) < 2:
        return verb
    if verb.lemma == like.lemma and verb.tag == like.tag == "VERB":
        verb = _particle_as_preposition(verb, like)
    return _with_phrase_on_noun(verb, like) if len(verb.links) > len(like.links) else verb


def _with_phrase_on_noun(verb: Term, like: Term) -> Term:
    """Give a phrase to the noun before it, where another verb's has it: *a pen for cattle*."""
    for noun, phrase in pairwise(verb.links):
        if phrase.role == "oblique" and isinstance(noun.form, Term) and noun.form.quantifier:
            if phrase in like.links or any(link.lemma == phrase.lemma for link in like.links):
                continue
            twins = [x.form for x in like.links if isinstance(x.form, Term) and x.form.links]
            if any(x.lemma == phrase.lemma for twin in twins for x in with_implied(twin.links)):
                whole = noun._replace(form=noun.form.with_link(phrase._replace(host="")))
                return verb.without(noun, phrase).with_link(whole)
    return verb


def with_implied(links: Sequence[Link]) -> list[Link]:
    """A word's dependents, and the shorter ones that they imply."""
    found = list(links)
    for link in links:
        word = link.form
        if not isinstance(word, Term) or not word.links:
            continue
        if word.lemma in REGIONS and link.marker in ("on", "in", "at"):
            found += [link._replace(form=x.form) for x in word.links if x.marker == "of"]
        elif link.role != "relative":
            continue
        elif word.voice == "object" and word.lemma in PLAIN_PARTICIPLES:
            found += [x for x in word.links if x.marker == "for" or x.marker in LOCATIVE]
            found += [modifier(x.form) for x in word.links if _is_result(x)]
        elif state := as_being(word):
            found += state.links
    return found


def _is_result(link: Link) -> bool:
    """As in *painted red* and *dyed in red*."""
    word = link.form
    if not isinstance(word, Term):
        return False
    is_bare = link.marker in ("", "in") and word.quantifier is BARE
    return is_bare or (link.role == "complement" and word.tag != "VERB")


def as_being(verb: Term) -> Term | None:
    """*Has a hat*, *wears a hat* and *is dressed in a hat*, as *be* with a preposition."""
    if verb.lemma == "be":
        return verb
    if verb.lemma == "dress":
        things, marker = [x for x in verb.links if x.marker == "in"], "wearing"
    elif verb.lemma in AS_PREPOSITIONS and verb.tag == "VERB" and verb.voice == "subject":
        things, marker = [x for x in verb.links if x.role == "object"], AS_PREPOSITIONS[verb.lemma]
    else:
        return None
    phrases = [link._replace(role="oblique", marker=marker) for link in things]
    links = (*phrases, *verb.without(*things).links)
    return BE._replace(links=links, tense=verb.tense) if things else None


def without_light_verb(verb: Term, like: Term) -> Term | None:
    """*Does a dance* as *dances*, if that is the other verb."""
    for link in verb.links if verb.lemma in LIGHT_VERBS and like.tag == "VERB" else ():
        noun = link.form
        if link.role != "object" or not isinstance(noun, Term) or noun.lemma != like.lemma:
            continue
        if (noun.quantifier or THE).force in ("indefinite", "existential"):
            links = (*verb.without(link).links, *noun.links)
            return verb._replace(lemma=like.lemma, text=like.text, links=links, compound=None)
    return None


def _particle_as_preposition(verb: Term, like: Term) -> Term:
    """As in *ran up a hill*."""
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
        subject, *phrases = lifted([Link(verb.voice, noun)])
        # Only where a scene is going on is the place of the subject that of the event.
        is_over = verb.tense == "past"
        phrases = [
            x._replace(is_tied=is_over or x.marker not in LOCATIVE - {"with"}) for x in phrases
        ]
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
