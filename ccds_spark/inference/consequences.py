"""What a form says by its grammar alone: the clauses that it asserts, and the things that exist."""

from collections.abc import Iterator

from ccds_spark.inference.attitudes import attitude, has_subject, said_of_complement
from ccds_spark.inference.forms import (
    BE,
    Clause,
    Form,
    Junction,
    Link,
    Negation,
    Subordination,
    Term,
    conjuncts,
    heads,
    join,
    predicate,
)
from ccds_spark.inference.normalising.attachment import with_lifted
from ccds_spark.inference.rewriting import mirrored
from ccds_spark.inference.signatures.determiners import ANY, INTERSECTIVE, SOME, THE, A
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import (
    DEPICTIONS,
    INTENSIONAL_VERBS,
    LABILE_VERBS,
    PRIVATIVES,
    PROSPECTS,
)
from ccds_spark.inference.signatures.prepositions import EXEMPLIFYING, PREPOSITIONS
from ccds_spark.inference.signatures.subordinators import IF

_OPAQUE_PREPOSITIONS = {"about", "like", "as", *PREPOSITIONS}
_OPAQUE_HEADS = INTENSIONAL_VERBS | PRIVATIVES
_NOUNS = ("NOUN", "PROPN")
_HAVE = Term("have", "VERB", "has")


def assertions(form: Form, with_descriptions: bool) -> list[Form]:
    """The clauses inside a statement that it is committed to, apart from itself."""
    found: list[Form] = []
    for part in _parts(form, True):
        if isinstance(part, Link):
            found.append(part.form)
            continue
        for link in part.links:
            if link.role == "relative":
                found += Clause(part.without(link), link.form), *_of_namesake(part, link.form)
            elif link.role == "modifier" and link.lemma.endswith("ing") and not part.compound:
                found.append(Clause(part.without(link), link.form))  # It may be a participle.
        if with_descriptions:
            found += _descriptions(part)
    return found


def _of_namesake(noun: Term, name: Form) -> Iterator[Clause]:
    """*Ann, a poet who died* says that Ann died."""
    if isinstance(name, Term) and name.tag in _NOUNS and not any(x.fixed for x in name.links):
        yield from (Clause(noun, link.form) for link in name.links if link.role == "relative")


def other_names(noun: Term) -> list[Term]:
    """What else a noun phrase calls its thing: *Rex, a dog*; *pets such as dogs*."""
    quantifier, found = noun.quantifier or THE, []
    for link in noun.links if quantifier.scope is UP else ():
        for name in conjuncts(link.form):
            if not isinstance(name, Term) or name.tag not in _NOUNS:
                continue
            if link.marker in EXEMPLIFYING:
                found.append(name)
            elif quantifier.restrictor is not UP:
                continue
            elif link.role == "relative":
                found.append(name._replace(quantifier=quantifier, tense=""))
            elif link.marker == "of" and noun.lemma == "something" and quantifier.name == "one":
                ranks = [x for x in name.links if heads(x.form)[0].inflection == "superlative"]
                found.append(name.without(*ranks)._replace(quantifier=A, inflection="singular"))
    return found


def nouns(form: Form) -> Iterator[Term]:
    """The noun phrases whose things a statement says there are."""
    return (part for part in _parts(form, True) if isinstance(part, Term))


def _parts(form: Form, holds: bool) -> Iterator[Term | Link]:
    """Existing things, and links to true clauses. Where `holds` is false, only presupposed ones."""
    if isinstance(form, Term):
        if form.quantifier:
            yield from _noun_parts(form, holds)
        else:
            yield from _predicate_parts(form, holds, is_negated=False)
    elif isinstance(form, Clause):
        yield from _noun_parts(form.noun, holds and not _is_envisaged(form))
        is_claimed = form.noun.quantifier is None or form.noun.quantifier.least > 0
        yield from _parts(form.body, holds and is_claimed)
        if holds and (form.noun.quantifier or THE).force in INTERSECTIVE:
            for clause in *_renamed(form), *mirrored(form):
                yield Link("complement", clause)
    elif isinstance(form, Junction):
        for part in form.parts:
            is_true = holds and form.connective == "and"
            yield from _parts(part, is_true)
            if is_true and isinstance(part, Subordination) and _is_met(part, form.parts):
                yield from _true(part.body)
    elif isinstance(form, Subordination):
        if holds and form.subordinator.asserts_clause:
            yield from _true(form.clause)
        yield from _parts(form.body, holds and form.subordinator.asserts_main)
    elif isinstance(form, Negation) and isinstance(form.body, Term) and not form.body.quantifier:
        yield from _predicate_parts(form.body, holds, is_negated=True)
    else:
        yield from _parts(form.body, False)


def _is_envisaged(clause: Clause) -> bool:
    """Whether its subject need not exist, as in *a cure is needed* and *a war is unlikely*."""
    word = heads(clause.body)[0]
    if word.voice == "object" and word.whole_lemma in INTENSIONAL_VERBS:
        return not _is_particular(clause.noun)
    return word.lemma in PROSPECTS and all(link.role != "complement" for link in word.links)


def _is_met(conditional: Subordination, facts: tuple[Form, ...]) -> bool:
    """Whether its condition is stated as a fact, of the very same things."""
    condition = conditional.clause
    is_definite = isinstance(condition, Clause) and condition.noun.quantifier is THE
    return conditional.subordinator is IF and is_definite and condition in facts


def _renamed(clause: Clause) -> Iterator[Clause]:
    """*Ann was a poet who died* says that Ann, a poet, died, and that a poet was Ann."""
    said, subject = conjuncts(clause.body), clause.noun
    names = [x for x in said if isinstance(x, Term) and x.tag in _NOUNS and not x.quantifier]
    if not names or clause.role != "subject":
        return
    noun = subject.with_link(Link("relative", join("and", names)))
    yield from (Clause(noun, other) for other in said if other not in names)
    for name in names:
        yield from _of_namesake(noun, name)
        quantifier = A if subject.quantifier is THE else subject.quantifier
        other = name._replace(quantifier=quantifier, inflection=subject.inflection, tense="")
        as_predicate = subject._replace(quantifier=None, inflection="", tense=name.tense)
        yield Clause(other, as_predicate)
        yield from _of_namesake(other, as_predicate)


def _true(form: Form) -> Iterator[Term | Link]:
    yield Link("complement", form)
    yield from _parts(form, True)


def _noun_parts(noun: Term, holds: bool) -> Iterator[Term | Link]:
    quantifier = noun.quantifier or THE
    exists = quantifier.force == "definite" or (holds and quantifier.force in INTERSECTIVE)
    if holds and not exists and quantifier.least > 0 and _is_particular(noun):
        noun, exists = noun._replace(quantifier=SOME), quantifier is not ANY
    if exists:
        yield noun
        if noun.links and not any(link.fixed for link in noun.links):
            yield from _predicate_parts(noun, True, is_negated=False)


def _predicate_parts(verb: Term, holds: bool, is_negated: bool) -> Iterator[Term | Link]:
    is_real = holds and not is_negated
    for link in verb.links:
        form = link.form
        if link.role == "complement":
            yield from _complement_parts(verb, link, holds, is_negated)
        elif link.role == "aside":
            yield from _true(form) if is_real else ()
        elif link.role in ("purpose", "other"):
            yield from _parts(form, False)
        elif link.role != "modifier":
            whole = with_lifted(form, verb) if isinstance(form, Term) else form
            yield from _parts(whole, is_real and not _is_opaque(verb, link))
            if is_real and link.role == "object" and verb.lemma in LABILE_VERBS and verb.tense:
                intransitive = verb.without(link)._replace(voice="subject")
                yield Link("complement", predicate(form, intransitive))
            if (
                is_real
                and link.role == "relative"
                and isinstance(form, Term)
                and not verb.quantifier
            ):
                someone = form._replace(quantifier=A, links=())  # "is a spy, a man who lied"
                yield from (Link("complement", fact) for fact in _of_namesake(someone, form))


def _complement_parts(
    verb: Term, link: Link, holds: bool, is_negated: bool
) -> Iterator[Term | Link]:
    signature = attitude(verb, link)
    if signature.affirmed is None and verb.lemma not in INTENSIONAL_VERBS:
        yield from _parts(link.form, False)
    is_presupposed = signature.affirmed and signature.negated and verb.tense == "past"
    for said in said_of_complement(verb, link, is_negated) if holds or is_presupposed else ():
        if has_subject(link.form):
            yield from _true(said)
        else:
            for noun in [each.form for each in verb.links if each.role == "object"]:
                yield from _true(predicate(noun, said))


def _is_opaque(head: Term, link: Link) -> bool:
    """Whether a dependent's things need not exist."""
    if link.fixed or head.lemma in _OPAQUE_HEADS or head.whole_lemma in _OPAQUE_HEADS:
        return True
    if link.marker == "for" or head.tag == "ADJ":
        return not _is_particular(link.form)
    return link.marker in _OPAQUE_PREPOSITIONS or (link.marker == "of" and head.lemma in DEPICTIONS)


def _is_particular(noun: Form) -> bool:
    """Whether something is said to have happened to it: *a paper that the firm bought*."""
    links = heads(noun)[0].links
    return any(x.role == "relative" and heads(x.form)[0].tense == "past" for x in links)


def _descriptions(noun: Term) -> Iterator[Form]:
    """What a noun phrase says, as clauses: *an old dog with a bone* is old, and has a bone."""
    said: list[Form] = []
    if noun.tag == "NOUN" and not any(link.fixed for link in noun.links):
        said.append(noun._replace(quantifier=None, inflection=""))
    for link in noun.links:
        if link.role == "modifier" and not link.fixed and heads(link.form)[0].tag != "NOUN":
            said += [] if noun.tag == "PROPN" else [link.form]
        elif link.role == "oblique":
            said.append(BE._replace(links=(link,)))
        elif link.role == "possessor":
            owned = Link("object", noun.without(link))
            yield predicate(link.form, _HAVE._replace(links=(owned,)))
    if said:
        yield Clause(noun, join("and", said))
