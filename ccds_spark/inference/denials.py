"""What a form says is false."""

from math import inf

from ccds_spark.inference.attitudes import implied, said_of_complement
from ccds_spark.inference.forms import (
    Clause,
    Form,
    Junction,
    Modal,
    Negation,
    Subordination,
    Term,
    heads,
    predicate,
)
from ccds_spark.inference.rewriting import converse
from ccds_spark.inference.signatures.determiners import ANY, EVERY, INTERSECTIVE, THE, Quantifier
from ccds_spark.inference.signatures.modifiers import MODES, OCCASIONAL
from ccds_spark.inference.signatures.predicates import OBJECT_CONTROL

SAME = Quantifier("", "definite")
"""Stands for whichever thing the other sentence speaks of, as both describe one scene."""


def denials(form: Form) -> list[Form]:
    """The forms that a statement says are false."""
    if isinstance(form, Negation):
        if any(link.lemma in OCCASIONAL for link in heads(form.body)[0].links):
            return []
        return [form.body, *(x for said in implied(form) for x in denials(said))]
    if isinstance(form, Term):
        return [x for said in implied(form) for x in denials(said)] if form.links else []
    if isinstance(form, Junction):
        return [x for part in form.parts for x in denials(part)] if form.connective == "and" else []
    if isinstance(form, Subordination):
        main = denials(form.body) if form.subordinator.asserts_main else []
        return main + (denials(form.clause) if form.subordinator.asserts_clause else [])
    if isinstance(form, Modal):  # What must not be done, may not be done.
        banned = denials(form.body) if form.mode.name == "must" else []
        return [Modal(MODES[word], each) for word in ("may", "can") for each in banned]
    if reverse := converse(form):
        return [reverse]
    if prevented := _prevented(form):
        return prevented
    quantifier = form.noun.quantifier or THE
    if quantifier.most < inf:
        more = Quantifier(
            f"more than {quantifier.most:g}", "existential", least=quantifier.most + 1
        )
        return [form._replace(noun=form.noun._replace(quantifier=more))]
    if not (denied := denials(form.body)):
        return []
    if quantifier.force in ("universal", "generic"):
        quantifier = ANY
    elif quantifier.force in ("definite", "indefinite", "number") or _is_measured(form.noun):
        quantifier = SAME
    elif quantifier.least > 0:
        quantifier = EVERY
    else:
        return []
    noun = form.noun._replace(quantifier=quantifier)
    return [form._replace(noun=noun, body=each) for each in denied]


def _prevented(clause: Clause) -> list[Form]:
    """*The court prevented the firm from selling* denies that the firm sold."""
    verb = clause.body
    if not isinstance(verb, Term) or verb.lemma not in OBJECT_CONTROL:
        return []
    objects = [link.form for link in verb.links if link.role == "object"]
    if (clause.noun.quantifier or THE).force not in INTERSECTIVE or len(objects) != 1:
        return []
    actions = [link for link in verb.links if link.role == "complement"]
    said = [each for link in actions for each in said_of_complement(verb, link, is_negated=False)]
    return [each for action in said for each in denials(predicate(objects[0], action))]


def _is_measured(noun: Term) -> bool:
    return any(link.role == "measure" for link in noun.links)
