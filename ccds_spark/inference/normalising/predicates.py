"""Read what a clause says of its subject."""

from math import inf

from ccds_spark.inference.forms import (
    BE,
    Form,
    Link,
    Modal,
    Negation,
    Role,
    Tense,
    Term,
    heads,
    join,
    map_heads,
    modifier,
    with_tense,
)
from ccds_spark.inference.normalising import auxiliaries
from ccds_spark.inference.normalising.attachment import lifted, scoped
from ccds_spark.inference.normalising.auxiliaries import (
    apply_operators,
    take_operators,
    tense_and_voice,
)
from ccds_spark.inference.normalising.nouns import NounReader
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.determiners import ANY, THE
from ccds_spark.inference.signatures.modifiers import MODES, PERIPHRASES
from ccds_spark.inference.signatures.prepositions import SPATIAL

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_BEFORE_INFINITIVE = {"go", *PERIPHRASES}


class PredicateReader(NounReader):
    def _predicates(self, verbs: list[int]) -> Form:
        """Coordinated predicates. One with no tense shares the auxiliaries of the one before."""
        s = self._sentence
        runs = [verbs[:1]]
        for verb in verbs[1:]:
            has_tense = s.fine_tags[verb] in ("VBD", "VBZ") or s.labelled(verb, *auxiliaries.LABELS)
            connective = s.marker(verb, "cc")
            is_denied = connective == "nor" or _never_covers(s, runs[-1][0], verb)
            if connective == "but" or (has_tense and not is_denied):
                runs.append([verb])
            else:
                runs[-1].append(verb)
        forms = []
        for first, *rest in runs:
            tense, voice = tense_and_voice(s, first)
            operators = take_operators(s, first)
            # "Having no map, he never got lost" does not deny that he had none.
            is_negated = operators and not any(s.lemmas[x] in MODES for x in operators)
            fronted = (
                self._participles(first, tense, s.subjects.get(first, 0)) if is_negated else []
            )
            parts = [self._predicate(first, tense, voice)]
            for verb in rest:
                own = take_operators(s, verb)
                is_alike = s.fine_tags[verb] == s.fine_tags[first]
                part = self._predicate(verb, tense, voice if is_alike else "subject")
                parts.append(apply_operators(s, own, part))
            form = apply_operators(s, operators, s.coordinated([first, *rest], parts))
            forms.append(join("and", [form, *fronted]) if fronted else form)
        return s.coordinated([run[0] for run in runs], forms)

    def _predicate(self, head: int, tense: Tense, voice: Role) -> Form:
        s = self._sentence
        if s.lemmas[head] in _BEFORE_INFINITIVE and (form := self._periphrasis(head, tense)):
            return form
        also = self._participles(head, tense) if s.labelled(head, "advcl") else []
        if s.tags[head] == "VERB":
            form = self.term(head, None, tense, voice)
            if form.lemma == "lack":
                form = _as_not_having(form)
        elif s.labelled(head, "case"):
            form = BE._replace(links=lifted(self.noun_links(head, "oblique", [])), tense=tense)
        elif s.tags[head] in NOMINAL:
            noun = self.noun(head, s.determiners.get(head))
            form = map_heads(noun, lambda term: _as_predicate(term, tense))
        else:
            form = self.term(head, None, tense, voice)
            form = _as_place(form)
        if isinstance(form, Term):
            form = scoped(form)
        return join("and", [form, *also]) if also else form

    def _participles(self, head: int, tense: Tense, before: float = inf) -> list[Form]:
        """Take out what else is said of the subject, as in *left, slamming the door*."""
        s = self._sentence
        found = [x for x in s.labelled(head, "advcl") if x < before and _is_participle(s, x)]
        forms = []
        for word in found:
            if word == head + 1 and tense == "past":  # "risked losing"
                s.attach(word, head, "xcomp")
                continue
            s.take(head, [word])
            form = self._predicates([word, *s.conjuncts(word)])
            if tense == "future":
                form = with_tense(form, tense)
            elif tense == "past" and s.marker(word, "mark") == "while":
                form = with_tense(form, "past progressive")
            forms.append(form)
        return forms

    def _periphrasis(self, head: int, tense: Tense) -> Form | None:
        """*Is going to*, *is able to* and *has to* are *will*, *can* and *must*."""
        s = self._sentence
        others = [x for x in s.children[head] if s.labels[x] not in (*auxiliaries.LABELS, "conj")]
        if len(others) != 1 or s.marker(others[0], "mark") != "to":
            return None
        if (tense, s.lemmas[head]) == ("past", "able"):  # Whoever was able to, did.
            return with_tense(self.statement(others[0]), tense)
        if tense != "present":
            return None
        mode = PERIPHRASES.get(s.lemmas[head])
        if not mode and s.words[head] != "going":
            return None
        tense = "present" if mode else "future"
        form = with_tense(self.statement(others[0]), tense)
        return Modal(mode, form) if mode else form


def _is_participle(sentence: Sentence, word: int) -> bool:
    return (
        sentence.fine_tags[word] in ("VBG", "VBN")
        and word not in sentence.subjects
        and sentence.marker(word, "mark") in ("", "while")
        and not any(sentence.words[x] in ("instead", "rather") for x in sentence.children[word])
    )


def _never_covers(sentence: Sentence, first: int, second: int) -> bool:
    """In *he never drinks and drives*, the adverb may deny both verbs together."""
    if any(sentence.labelled(verb, *auxiliaries.LABELS) for verb in (first, second)):
        return False
    adverbs = [
        {sentence.words[x] for x in sentence.labelled(verb, "advmod")} for verb in (first, second)
    ]
    return not adverbs[1] and not adverbs[0].isdisjoint(("never", "rarely", "seldom"))


def _as_predicate(noun: Term, tense: Tense) -> Term:
    """*Is a dog* names a property. *Is every dog*, or *is two dogs*, keeps its quantifier."""
    if noun.quantifier and noun.quantifier.force in ("universal", "number", "other"):
        return BE._replace(links=(Link("object", noun),), tense=tense)
    if noun.quantifier and noun.quantifier.name == "the only":
        noun = noun.with_link(modifier(Term("only", "ADJ", "only")))
    return noun._replace(quantifier=None, inflection="", tense=tense)


def _as_not_having(lack: Term) -> Form:
    """Whoever lacks food and water has neither. Whoever lacks some books may have others."""
    objects = [link for link in lack.links if link.role == "object"]
    forces = {(noun.quantifier or THE).force for link in objects for noun in heads(link.form)}
    is_any = all(heads(link.form)[0].quantifier is ANY for link in objects)
    if not objects or not (is_any or forces <= {"definite", "indefinite"}):
        return lack
    have = lack.without(*objects)._replace(lemma="have", text="have")
    return join("and", [Negation(lack.text, have.with_link(link)) for link in objects])


def _as_place(adverb: Term) -> Term:
    """*Is close to X* is *be* with a preposition, and *is outside* is *be* with a modifier."""
    for link in adverb.links:
        if (marker := f"{adverb.text} {link.marker}") in SPATIAL:
            links = (link._replace(marker=marker), *adverb.without(link).links)
            return BE._replace(links=lifted(links), tense=adverb.tense)
    if adverb.lemma not in SPATIAL:
        return adverb
    alone = Link("modifier", Term(adverb.lemma, adverb.tag, adverb.text))
    return BE._replace(links=(alone, *adverb.links), tense=adverb.tense)
