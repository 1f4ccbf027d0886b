"""What a form says is false."""

from math import inf

from ccds_spark.inference.attitudes import implied
from ccds_spark.inference.forms import Form, Junction, Modal, Negation, Subordination, Term, heads
from ccds_spark.inference.rewriting import converse
from ccds_spark.inference.signatures.determiners import ANY, EVERY, THE, Quantifier
from ccds_spark.inference.signatures.modifiers import OCCASIONAL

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
    if isinstance(form, Modal):
        return []
    if reverse := converse(form):
        return [reverse]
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


def _is_measured(noun: Term) -> bool:
    return any(link.role == "measure" for link in noun.links)
