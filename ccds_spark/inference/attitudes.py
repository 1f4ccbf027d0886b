"""What a predicate says of the clauses that it takes: *failed to open* says *did not open*."""

from ccds_spark.inference.forms import (
    AS_GOING_ON,
    AS_SUBJECT,
    Clause,
    Form,
    Junction,
    Link,
    Negation,
    Term,
    heads,
    negate,
    with_tense,
)
from ccds_spark.inference.signatures.polarity import FLAT
from ccds_spark.inference.signatures.predicates import (
    GOING_ON,
    INFINITIVES,
    OBJECT_CONTROL,
    PLAIN,
    THAT_CLAUSES,
    VERDICT,
    Attitude,
)
from ccds_spark.inference.signatures.prepositions import ASSERTING_PREPOSITIONS


def attitude(verb: Term, link: Link) -> Attitude:
    """What a predicate says of one of its complements."""
    if link.marker == "whether":
        return Attitude(FLAT)
    if link.marker == AS_GOING_ON:
        return GOING_ON
    if has_subject(link.form):
        table = THAT_CLAUSES
    elif link.marker == AS_SUBJECT:  # "Driving fast is banned."
        return VERDICT
    elif verb.voice == "object" or any(each.role == "object" for each in verb.links):
        table = OBJECT_CONTROL
    else:
        table = INFINITIVES
    return table.get(verb.whole_lemma, PLAIN if verb.tag == "VERB" else VERDICT)


def are_contrary(first: str, second: str) -> bool:
    """Whether one verb says that its complement holds, and the other that it does not."""
    for table in INFINITIVES, OBJECT_CONTROL:
        if first in table and second in table:
            return {table[first].affirmed, table[second].affirmed} == {True, False}
    return {first, second} == {"lack", "have"}


def has_subject(form: Form) -> bool:
    if isinstance(form, Junction):
        return has_subject(form.parts[0])
    if isinstance(form, Term):
        return form.quantifier is not None
    return (isinstance(form, Clause) and form.role == "subject") or has_subject(form.body)


def implied(form: Form) -> list[Form]:
    """What else a predicate says of its subject."""
    verb = form.body if isinstance(form, Negation) else form
    if not isinstance(verb, Term) or verb.quantifier:
        return []
    found = []
    for link in verb.links:
        if link.role == "complement" and not has_subject(link.form):
            if not any(each.role == "object" for each in verb.links):
                found += said_of_complement(verb, link, is_negated=verb is not form)
        elif link.marker in ASSERTING_PREPOSITIONS and verb is form:
            if heads(link.form)[0].tag == "VERB" and not has_subject(link.form):
                found.append(with_tense(link.form, verb.tense))
        elif link.marker == "without" and verb is form and heads(link.form)[0].tag == "VERB":
            if not has_subject(link.form):
                found.append(negate("without", with_tense(link.form, verb.tense)))
        elif link.role == "purpose" and verb is form and verb.lemma == "use":
            found += _done_with(verb, link.form)
        elif link.role == "modifier" and verb is form and _is_adjective(link, verb):
            found.append(with_tense(link.form, verb.tense))
    return found


def _done_with(use: Term, action: Form) -> list[Form]:
    """Whoever used a knife to open a box, opened it with a knife."""
    objects = [link for link in use.links if link.role == "object"]
    tools = [link._replace(role="oblique", marker="with") for link in objects]
    if not tools or use.voice != "subject" or not isinstance(action, Term):
        return []
    return [action._replace(links=(*action.links, *tools), tense=use.tense)]


def _is_adjective(link: Link, head: Term) -> bool:
    is_property = head.tag == "NOUN" and head.quantifier is None
    return is_property and not link.fixed and heads(link.form)[0].tag == "ADJ"


def said_of_complement(verb: Term, link: Link, is_negated: bool) -> list[Form]:
    signature = attitude(verb, link)
    truth = signature.negated if is_negated else signature.affirmed
    if truth is None:
        return []
    is_unfinished = signature is GOING_ON and verb.tense == "past"
    form = with_tense(link.form, "past progressive" if is_unfinished else verb.tense)
    return [form if truth else negate(verb.text, form)]
