"""Match two words, with their dependents."""

from abc import abstractmethod
from itertools import product

from ccds_spark.inference import edits
from ccds_spark.inference.consequences import other_names
from ccds_spark.inference.denials import SAME
from ccds_spark.inference.edits import (
    Edit,
    Goal,
    Position,
    Rule,
    best_of,
    ceiling,
    edited,
    is_settled,
    under,
)
from ccds_spark.inference.forms import Form, Link, Term, heads
from ccds_spark.inference.matching import grammar
from ccds_spark.inference.matching.scopes import flattening, is_needed, signature
from ccds_spark.inference.matching.words import CONTENT, WordMatcher, alone
from ccds_spark.inference.paraphrasing import attached_like, contents, spelt_like, with_implied
from ccds_spark.inference.signatures.determiners import ANY, EVERY
from ccds_spark.inference.signatures.modifiers import OCCASIONAL, REPLICAS
from ccds_spark.inference.signatures.polarity import DOWN, FLAT, UP
from ccds_spark.inference.signatures.predicates import IDIOMATIC_VERBS
from ccds_spark.inference.signatures.prepositions import OPPOSITE_PREPOSITIONS, SPATIAL

_HOPELESS = 0.1  # Words that are less likely to match have their dependents left out.


class TermMatcher(WordMatcher):
    @abstractmethod
    def _follows(self, have: Form, want: Form, at: Position) -> Goal:
        """Match two forms of any kind, as a word's dependents may be."""

    def _noun_phrases(self, have: Term, want: Term, at: Position) -> Goal:
        if not self._is_phrase:  # A man may run while a woman runs, and a big dog with a small one.
            at = at.inclusive()
        if have.lemma != want.lemma and (have.links or want.links):
            have, want = spelt_like(have, want), spelt_like(want, have)
        if have.tag == "PROPN" and want.tag == "NOUN" and (kind := self._title(have, want)):
            return (Edit(edits.TITLE, have, kind, at), *self._nouns(kind, want, at))
        if not have.links or have.lemma == want.lemma:
            return self._nouns(have, want, at)
        names = [_named_by_modifier(have, want), *other_names(have)]
        same = [name for name in names if name.lemma == want.lemma]
        return best_of([self._nouns(name, want, at) for name in same or names])

    def _title(self, name: Term, want: Term) -> Term | None:
        """Queen Isabeau is a queen, but Queen Street is none. The store speaks for known names."""
        whole = name.compound.word if name.compound else ""
        if whole and self._knows(whole):
            return None
        is_first = whole.startswith(f"{want.lemma}_") or (
            not whole and any(link.lemma == want.lemma for link in name.links)
        )
        if is_first and (name.lemma == want.lemma or not self._knows(f"{name.lemma}/NOUN")):
            return name._replace(lemma=want.lemma, tag="NOUN", text=want.text, compound=None)
        return None

    def _nouns(self, have: Term, want: Term, at: Position) -> Goal:
        rule = grammar.quantifiers(have, want, at.is_swapped, self._is_one_scene)
        goal = edited(rule, _determined(have), _determined(want), at) if rule else ()
        quantifier = grammar.restrictor(have, want)
        polarity, operator = quantifier.restrictor, quantifier.name or "a generic plural"
        nouns = under(polarity, operator, self._terms, have, want, at)
        if quantifier is SAME and not is_settled(nouns):  # Either may be the fuller description.
            nouns = best_of([nouns, under(DOWN, "", self._terms, have, want, at)])
        return goal + nouns

    def _terms(self, have: Term, want: Term, at: Position) -> Goal:
        has_links = have.links or want.links
        if has_links and not at.is_flat and (operator := flattening(want)):
            return under(FLAT, operator, self._terms, have, want, at)
        if at.is_exclusive and have.links and _has_no_opposite(have, want):
            at = at.inclusive()
        goal: Goal = ()
        if rule := grammar.inflections(have, want):
            goal = edited(rule, alone(have), alone(want), at)
        if have.voice != want.voice and (rule := grammar.voices(have, want)):
            goal += edited(rule, alone(have), alone(want), at)
        if have.links and want.links and not have.quantifier:
            have, want = attached_like(have, want), attached_like(want, have)
        if have.compound or want.compound:
            return goal + self._compounds(have, want, at)
        words = self._words(have, want, at)
        if not has_links or (words and ceiling(words) < _HOPELESS):
            return goal + words
        return goal + words + self._links(have, want, at)

    def _compounds(self, have: Term, want: Term, at: Position) -> Goal:
        """A known compound is one word, unless the other side has all of its parts."""
        is_parallel = want.compound or self._is_same(have, want)
        if is_parallel and _has_parts(want, have) and _has_parts(have, want):
            return self._words(have, want, at) + self._links(have, want, at)
        if self._is_same(have, want) and _have_opposite_particles(have, want):
            return self._links(have, want, at)
        is_plain_verb = have.tag == "VERB" and not have.compound and self._is_same(have, want)
        if is_plain_verb and have.lemma not in IDIOMATIC_VERBS:  # To climb is not to climb down.
            return self._links(have, want, at)
        word = have.compound.word if have.compound else have.word
        options = []
        if want.compound:
            whole = self._word_edit(have, want, word, want.compound.word, at)
            options.append(whole + self._links(_rest(have), _rest(want), at))
        if want.tag not in CONTENT or not have.compound:
            head = self._words(have, want, at)
        else:
            head = self._word_edit(have, want, word, want.word, at)
        if _has_parts(have, want) or _is_descriptive(want):
            is_literal = want.compound and _is_descriptive(have)  # "a little boy", "a young boy"
            rest = have if is_literal else _rest(have, but=want)
            options.append(head + self._links(rest, want, at))
        return best_of(options)

    def _links(self, have: Term, want: Term, at: Position) -> Goal:
        """Each of `want`'s dependents must follow from one of `have`'s, which may have more."""
        if have.links == want.links:
            return ()
        spare = [link for link in have.links if link not in want.links]
        goal: Goal = ()
        for link in want.links:
            if link not in have.links:
                goal += self._support(with_implied(spare), link, have, want, at)
        for link in spare:
            rule = edits.NOT_DROPPABLE if is_needed(link, want) else edits.DROPPED
            goal += (Edit(rule, link, None, at),)
        return goal

    def _support(self, spare: list[Link], link: Link, have: Term, want: Term, at: Position) -> Goal:
        """The ways in which one of `want`'s dependents may follow."""
        options, lemma = [], link.lemma
        if len(spare) > 1:  # The same word comes first, as it may end the search.
            spare = sorted(spare, key=lambda each: each.lemma != lemma)
        for each in spare:
            if link.role == "modifier" and each.marker.removesuffix(" of") == lemma:
                dropped = Edit(edits.DROPPED, each.form, None, at)  # "outside (the house)"
                return (dropped, Edit(edits.KEPT, each, None, at))
            rule = grammar.roles(each, link, have, want)
            if rule and rule.holds < 0.5 and each.lemma != lemma:
                continue
            if not rule and each.host and each.host != link.host:
                rule = self._other_host(each, link, have, want, at)
            goal = edited(rule, each, link, at) + self._dependents(each, link, have, want, at)
            options.append((Edit(edits.KEPT, each, None, at), *goal))
            if is_settled(goal, 1):
                return options[-1]
        if link.role == "measure" and _is_plain(heads(link.form)[0]):
            options.append((Edit(edits.MEASURED, None, link, at),))
        elif not options:
            is_detail = link.role in ("modifier", "possessor")
            return (Edit(edits.ADDED_MODIFIER if is_detail else edits.ADDED, None, link, at),)
        return best_of(options)

    def _other_host(
        self, had: Link, wanted: Link, have: Term, want: Term, at: Position
    ) -> Rule | None:
        """The rule for a phrase that followed one noun, and now follows another or its verb."""
        if had.is_tied:
            return edits.OTHER_HOST
        if not (self._has(wanted.host, at) if wanted.host else want.lemma == "be"):
            return None
        # A passive changes the noun that comes last, and so the one that a place follows.
        first, second = have.links[0], want.links[0]
        is_turned = have.voice == want.voice == "other" and first.role != second.role
        is_last = had.host != first.lemma and wanted.host != second.lemma
        return (
            edits.SAME_PLACE if is_turned and is_last and had.marker != "with" else edits.OTHER_HOST
        )

    def _dependents(self, had: Link, wanted: Link, have: Term, want: Term, at: Position) -> Goal:
        first, second = had.form, wanted.form
        polarity, operator = signature(want, wanted)
        if polarity is not signature(have, had)[0]:
            # Then the edit to the head or the preposition decides, if the rest stays the same.
            polarity, operator = FLAT, operator or had.marker or have.text
            if had.marker != wanted.marker:
                polarity = UP
        elif polarity is DOWN and wanted.role == "object":
            first, second = _any_for_all(first), _any_for_all(second)
        if wanted.role in ("complement", "purpose"):
            at = at.inclusive()
        goal = under(polarity, operator, self._follows, first, second, at)
        for content in contents(have, had):
            rest = under(polarity, operator, self._follows, content, second, at)
            goal = best_of([goal, (Edit(edits.CONTENTS, first, content, at), *rest)])
        return goal


def _named_by_modifier(have: Term, want: Term) -> Term:
    """A crowd of men is a crowd, and a toy gun is a toy."""
    for link in have.links:
        noun = link.form
        if isinstance(noun, Term) and noun.lemma == want.lemma and noun.tag == "NOUN":
            if link.role == "measure":
                return noun
            if link.fixed and noun.lemma in REPLICAS:
                return have.without(link)._replace(lemma=noun.lemma, compound=None)
    return have


def _any_for_all(form: Form) -> Form:
    """To ban all weapons is to ban any."""
    is_all = isinstance(form, Term) and form.quantifier is EVERY
    return form._replace(quantifier=ANY) if isinstance(form, Term) and is_all else form


def _determined(noun: Term) -> Term:
    return Term(noun.lemma, noun.tag, noun.text, (), noun.quantifier)


def _is_plain(noun: Term) -> bool:
    return not noun.links and noun.inflection != "plural"


def _has_parts(term: Term, of: Term) -> bool:
    """Whether a term has the modifiers that make another's compound."""
    if of.compound is None:
        return True
    lemmas = {link.lemma for link in with_implied(term.links)}
    lemmas.update(term.compound.modifiers if term.compound else ())
    return lemmas.issuperset(of.compound.modifiers)


def _has_no_opposite(have: Term, want: Term) -> bool:
    """What sometimes rises may sometimes fall, and what burns up may burn down."""
    words = [link.lemma for link in have.links + want.links if link.role == "modifier"]
    is_idiom = have.lemma == want.lemma and have.lemma in IDIOMATIC_VERBS
    return not OCCASIONAL.isdisjoint(words) or (is_idiom and not SPATIAL.isdisjoint(words))


def _have_opposite_particles(first: Term, second: Term) -> bool:
    """*Look up* and *look down* have much the same contexts, so the corpus is not asked."""
    particles = [
        [link.lemma for link in verb.links if link.role == "modifier" and link.lemma in SPATIAL]
        for verb in (first, second)
    ]
    return any(frozenset(pair) in OPPOSITE_PREPOSITIONS for pair in product(*particles))


def _is_descriptive(term: Term) -> bool:
    """Whether a term may be read word by word, as a compound with an adjective may."""
    parts = term.compound.modifiers if term.compound else ()
    return all(heads(link.form)[0].tag == "ADJ" for link in term.links if link.lemma in parts)


def _rest(term: Term, but: Term | None = None) -> Term:
    """A term without the modifiers that are part of its compound, but for those of another."""
    parts = set(term.compound.modifiers if term.compound else ())
    parts -= {link.lemma for link in but.links} if but else set()
    return term.without(*(link for link in term.links if link.lemma in parts))
