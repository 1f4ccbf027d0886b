"""Put a predicate's dependents where they belong, whatever the parser made of them."""

from collections.abc import Iterable

from ccds_spark.inference.forms import BE, Clause, Form, Link, Negation, Term, heads, negate
from ccds_spark.inference.signatures.determiners import FRACTIONS, THE
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import PRIVATIVES
from ccds_spark.inference.signatures.prepositions import EXEMPLIFYING, PREPOSITIONS


def lifted(links: Iterable[Link], is_downward: bool = False) -> tuple[Link, ...]:
    """A predicate's dependents, with the prepositional phrases of their nouns lifted to it.

    No parser can tell which of the two such a phrase belongs to. Where that would decide its
    polarity, as in *saw every dog in the park*, it stays put, and may not be dropped.
    """
    found: list[Link] = []
    doubtful = ""  # the noun to which the phrases that follow may belong
    for link in links:
        if doubtful and link.role == "oblique" and not link.fixed:
            link = link._replace(fixed=True, host=doubtful)
        noun = link.form
        if link.role not in ("subject", "object", "oblique") or not isinstance(noun, Term):
            found.append(link)
        elif is_upward(link, noun) and (not is_downward or noun.quantifier is THE):
            found += _split(link, noun) if noun.links else (link,)
        else:
            found.append(link)
            doubtful = doubtful if link.role == "subject" else noun.lemma
    return tuple(found)


def is_upward(link: Link, noun: Term) -> bool:
    return link.marker not in PREPOSITIONS and (noun.quantifier or THE).restrictor is UP


def _split(link: Link, noun: Term) -> list[Link]:
    """A link without its noun's loose phrases, and then those."""
    if noun.lemma in PRIVATIVES or noun.lemma in FRACTIONS:
        return [link]
    kept, loose = [], []
    for own in noun.links:
        if own.role not in ("oblique", "purpose") or own.fixed or own.marker in EXEMPLIFYING:
            kept.append(own)
            continue
        parts = [own]
        if isinstance(own.form, Term) and own.form.quantifier and is_upward(own, own.form):
            parts = _split(own, own.form)
        if own.role == "oblique" and own.marker in ("of", ""):
            kept.append(parts[0])
        else:
            loose.append(parts[0]._replace(host=noun.lemma, is_tied=link.marker == "about"))
        loose += parts[1:]
    return [link._replace(form=noun._replace(links=tuple(kept))), *loose] if loose else [link]


def with_lifted(noun: Term, verb: Term) -> Term:
    """A noun with the phrases that were lifted from it to its verb."""
    own = [link._replace(host="") for link in verb.links if link.host == noun.lemma]
    return noun._replace(links=(*noun.links, *own)) if own else noun


def being(link: Link) -> Term:
    """A prepositional phrase as a predicate: *is in the park*."""
    return Term(BE.lemma, BE.tag, BE.text, lifted([link]))


def scoped(verb: Term) -> Form:
    """Give a negative or a downward object scope over its verb: *has no dog*, *saw few dogs*."""
    for link in verb.links:
        if link.role not in ("object", "oblique", "recipient", "subject"):
            continue
        noun = link.form
        if isinstance(noun, Negation) and heads(noun)[0].quantifier:
            links = [x._replace(form=noun.body) if x is link else x for x in verb.links]
            return negate(noun.word, scoped(verb._replace(links=lifted(links))))
        if isinstance(noun, Term) and noun.quantifier and noun.quantifier.scope is not UP:
            role = "other" if link.role == "subject" else link.role
            return Clause(noun, scoped(verb.without(link)), role, link.marker)
    return verb
