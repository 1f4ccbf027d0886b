"""Other ways to put a predicate and its dependents, to bring it nearer to another."""

from collections.abc import Sequence
from itertools import pairwise

from ccds_spark.inference.forms import BE, Form, Link, Term, heads, modifier
from ccds_spark.inference.normalising.attachment import lifted
from ccds_spark.inference.signatures.determiners import BARE, CONTAINERS, INTERSECTIVE, THE
from ccds_spark.inference.signatures.predicates import (
    AS_PREPOSITIONS,
    LIGHT_VERBS,
    PLAIN_PARTICIPLES,
    TAKING_CONTENTS,
)
from ccds_spark.inference.signatures.prepositions import (
    LOCATIVE,
    OPPOSITE_PREPOSITIONS,
    REGIONS,
    SPATIAL,
)
from ccds_spark.syntax.english.derivation import names_action, names_doer


def with_places(verb: Form, others: tuple[Form, ...], like: Form) -> Form:
    """Whoever is sitting in a park, and singing, sings there. Only what `like` names is added."""
    if not (isinstance(verb, Term) and isinstance(like, Term)):
        return verb
    if not (verb.tag == like.tag == "VERB" or verb.lemma == like.lemma == "be"):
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
    has_name = any(heads(link.form)[0].tag == "PROPN" for link in verb.links)
    is_habit = has_name and not verb.text.endswith("ing")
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
            if any(link.lemma == phrase.lemma for link in like.links):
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


def contents(head: Term, link: Link) -> list[Form]:
    """Whoever drinks a glass of milk, or is holding one, does the same with milk."""
    noun = link.form
    if not isinstance(noun, Term) or noun.lemma not in CONTAINERS:
        return []
    is_taken = link.role == "object" and head.lemma in TAKING_CONTENTS
    is_held = link.marker in ("with", "holding", "carrying") and head.tag != "VERB"
    is_empty = any(each.lemma == "empty" for each in noun.links)
    if is_empty or not (is_taken or is_held) or (noun.quantifier or THE).force not in INTERSECTIVE:
        return []
    return [each.form for each in noun.links if each.marker == "of"]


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
    """*Does a dance* as *dances*, or *made a decision* as *decided*, if that is the other verb."""
    for link in verb.links if verb.lemma in LIGHT_VERBS and like.tag == "VERB" else ():
        noun = link.form
        if link.role != "object" or not isinstance(noun, Term):
            continue
        # Whoever takes an examination does not examine.
        is_derived = verb.lemma != "take" and names_action(noun.lemma, like.lemma)
        is_some = (noun.quantifier or THE).force in ("indefinite", "existential")
        if is_some and (is_derived or noun.lemma == like.lemma):
            links = (*verb.without(link).links, *noun.links)
            return verb._replace(lemma=like.lemma, text=like.text, links=links, compound=None)
    return None


def as_doing(noun: Term, like: Term) -> Term | None:
    """*Is the owner of a shop* as *owns a shop*, if that is the other verb."""
    if noun.tag != "NOUN" or like.tag != "VERB" or not names_doer(noun.lemma, like.lemma):
        return None
    # A runner need not run, nor a teacher of French be teaching it now.
    if all(link.marker != "of" for link in noun.links) or like.text.endswith("ing"):
        return None
    links = [Link("object", link.form) if link.marker == "of" else link for link in noun.links]
    return Term(like.lemma, "VERB", like.text, lifted(links), tense=noun.tense, voice=noun.voice)


def spelt_like(noun: Term, like: Term) -> Term:
    """*Bird cage* as *birdcage*, if that is the other noun."""
    if like.lemma.endswith(noun.lemma):
        start = like.lemma.removesuffix(noun.lemma).removesuffix("-")
        for link in noun.links:
            is_noun = link.role == "modifier" and heads(link.form)[0].tag == "NOUN"
            if is_noun and link.lemma == start:
                return noun.without(link)._replace(lemma=like.lemma, text=like.text, compound=None)
    return noun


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
