"""The logical form of a bare phrase, such as *sign contract*. Its nouns are all indefinite."""

from functools import lru_cache

from ccds_spark.inference import forms
from ccds_spark.inference.forms import Form, Link, Modal, Tense, Term, join, modifier
from ccds_spark.inference.normalising.compounds import Knows, noun_compound
from ccds_spark.inference.signatures.determiners import BARE, A
from ccds_spark.inference.signatures.modifiers import MODES
from ccds_spark.syntax.english.lemmas import lemmatise
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase
from ccds_spark.syntax.words import split


def phrase_form(phrase: Phrase, text: str, knows: Knows) -> Form:
    """A reading has only lemmas, so a clause's tense and number are taken from its `text`."""
    if isinstance(phrase, Coordination):  # "Or else" and "unless" count as "or".
        parts = [phrase_form(part, text, knows) for part in (phrase.left, phrase.right)]
        return join("and" if phrase.connective == "and" else "or", parts)
    if isinstance(phrase, Clause):
        return _clause(phrase, text.lower().replace(",", " ").split(), knows)
    if isinstance(phrase, NounPhrase):
        return _noun(phrase, knows)
    term = _term(phrase.word)
    return _noun(NounPhrase(phrase.word), knows) if term.tag in ("NOUN", "PROPN") else term


def _clause(clause: Clause, written: list[str], knows: Knows) -> Form:
    verb, adverbs = _term(clause.verb), [modifier(_term(word)) for word in clause.adverbs]
    links = [adverb for adverb in adverbs if adverb.lemma not in MODES]
    if clause.object:
        links.insert(0, Link("object", _noun(clause.object, knows)))
    inflected = _inflected(verb, written)
    tense: Tense = "" if not inflected else "present" if inflected[-1] in "sg" else "past"
    form: Form = Term(verb.lemma, verb.tag, verb.text, tuple(links), tense=tense)
    for adverb in adverbs:
        form = Modal(MODES[adverb.lemma], form) if adverb.lemma in MODES else form
    if not clause.subject:
        return form
    subject = _noun(clause.subject, knows)
    if _inflected(subject, written):
        subject = subject._replace(inflection="plural")
    elif inflected.endswith("s"):
        subject = subject._replace(quantifier=A, inflection="singular")
    return forms.Clause(subject, form)


def _inflected(term: Term, written: list[str]) -> str:
    """The word as it was written, if that is not its lemma."""
    if term.lemma in written or term.word.lower() in written:
        return ""
    return next((word for word in written if lemmatise(word, term.tag) == term.lemma), "")


def _noun(phrase: NounPhrase, knows: Knows) -> Term:
    lemma, tag = _term(phrase.noun)[:2]
    if not phrase.adjectives:
        return Term(lemma, tag, lemma, (), BARE)
    links = tuple(modifier(_term(word)) for word in phrase.adjectives)
    compound = noun_compound([link.lemma for link in links[-2:]], lemma, tag, knows)
    return Term(lemma, tag, lemma, links, BARE, compound=compound)


@lru_cache(maxsize=1 << 14)
def _term(word: str) -> Term:
    lemma, tag = split(word)
    return Term(lemma, tag or "X", lemma)
