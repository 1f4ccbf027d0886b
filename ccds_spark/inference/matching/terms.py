"""Match two words, with their dependents."""

from collections.abc import Callable

from ccds_spark.inference import edits, signatures
from ccds_spark.inference.consequences import SAME, attitude
from ccds_spark.inference.edits import Edit, Goal, Position, best_of, edited, is_settled, under
from ccds_spark.inference.forms import Form, Link, Term, heads
from ccds_spark.inference.matching import grammar
from ccds_spark.inference.reading import Statement
from ccds_spark.inference.rewriting import particle_as_preposition
from ccds_spark.inference.signatures import ANY, DOWN, EVERY, FLAT, SPATIAL, THE, UP, Polarity

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
_PEOPLE = ("i", "you", "he", "she", "we")
_GENDERS = {"he": "man/NOUN", "she": "woman/NOUN"}


class TermMatcher:
    """`follows` matches the dependents' forms, which may be clauses."""

    def __init__(
        self,
        premise: Statement,
        hypothesis: Statement,
        follows: Callable[[Form, Form, Position], Goal],
        is_one_scene: bool,
    ) -> None:
        self._lemmas = premise.lemmas, hypothesis.lemmas
        self._trusts_tags, self._knows = premise.is_phrase, premise.knows
        self._follows, self._is_one_scene = follows, is_one_scene

    def has(self, lemma: str, at: Position) -> bool:
        """Whether the sentence that `have` comes from has this lemma anywhere."""
        return lemma in self._lemmas[at.is_swapped]

    def noun_phrases(self, have: Term, want: Term, at: Position) -> Goal:
        have = _named_by_modifier(have, want)
        rule = grammar.quantifiers(have, want, at.is_swapped, self._is_one_scene)
        goal = edited(rule, _determined(have), _determined(want), at) if rule else ()
        quantifier = grammar.restrictor(have, want)
        polarity, operator = quantifier.restrictor, quantifier.name or "a generic plural"
        nouns = under(polarity, operator, self.terms, have, want, at)
        if quantifier is SAME and not is_settled(nouns):  # Either may be the fuller description.
            nouns = best_of([nouns, under(DOWN, "", self.terms, have, want, at)])
        return goal + nouns

    def terms(self, have: Term, want: Term, at: Position) -> Goal:
        if want.links and not at.is_flat and (operator := _flattening(want)):
            return under(FLAT, operator, self.terms, have, want, at)
        goal: Goal = ()
        if rule := grammar.inflections(have, want):
            goal = edited(rule, _alone(have), _alone(want), at)
        is_voiced = "other" not in (have.voice, want.voice)
        if have.voice != want.voice and is_voiced and not _is_adjectival(have, want):
            rule = edits.OTHER_VOICE if have.lemma == want.lemma else edits.CONVERSE
            goal += edited(rule, _alone(have), _alone(want), at)
        if have.tag == want.tag == "VERB" and have.lemma == want.lemma:
            have, want = particle_as_preposition(have, want), particle_as_preposition(want, have)
        if have.compound or want.compound:
            return goal + self._compounds(have, want, at)
        return goal + self._words(have, want, at) + self._links(have, want, at)

    def _compounds(self, have: Term, want: Term, at: Position) -> Goal:
        """A known compound is one word, unless the other side has all of its parts."""
        is_parallel = want.compound or self._is_same(have, want)
        if is_parallel and _has_parts(want, have) and _has_parts(have, want):
            return self._words(have, want, at) + self._links(have, want, at)
        word = have.compound.word if have.compound else have.word
        options = []
        if want.compound:
            whole = self._word_edit(have, want, word, want.compound.word, at)
            options.append(whole + self._links(_rest(have), _rest(want), at))
        if want.tag not in _CONTENT or not have.compound:
            head = self._words(have, want, at)
        else:
            head = self._word_edit(have, want, word, want.word, at)
        if _has_parts(have, want) or _is_descriptive(want):
            options.append(head + self._links(_rest(have, but=want), want, at))
        return best_of(options)

    def _is_same(self, have: Term, want: Term) -> bool:
        if self._trusts_tags:
            return have.lemma == want.lemma and have.tag == want.tag
        return have.lemma == want.lemma or have.text == want.text

    def _words(self, have: Term, want: Term, at: Position) -> Goal:
        if self._is_same(have, want):
            return ()
        if self._trusts_tags and "AUX" not in (have.tag, want.tag):
            return self._word_edit(have, want, have.word, want.word, at)
        if want.lemma == "be":
            rule = grammar.located(have, want)
        elif have.lemma == "be":
            rule = edits.KEPT if grammar.is_possession(have, want) else edits.ADDED
        elif want.lemma == "something" or (want.lemma == "person" and have.lemma in _PEOPLE):
            rule = edits.ANYTHING
        elif have.lemma in SPATIAL and want.lemma in SPATIAL:
            rule = grammar.prepositions(have.lemma, want.lemma) or edits.KEPT
        elif want.quantifier is THE and self.has(want.lemma, at):
            rule = edits.OTHER_THING  # The other sentence has this very noun, elsewhere.
        elif have.tag in _CONTENT and want.tag in _CONTENT:
            return self._word_edit(have, want, have.word, want.word, at)
        elif have.tag == "NOUN" and not at.is_swapped and want.text in (*_GENDERS, "they"):
            return self._pronoun(have, want, at)
        else:
            rule = edits.OTHER_THING
        return edited(rule, _alone(have), _alone(want), at)

    def _pronoun(self, noun: Term, pronoun: Term, at: Position) -> Goal:
        agrees = (noun.inflection == "plural") == (pronoun.lemma == "they")
        goal = edited(edits.PRONOUN if agrees else edits.OTHER_THING, _alone(noun), pronoun, at)
        gender = _GENDERS.get(pronoun.lemma, noun.word)
        if agrees and gender != noun.word:
            goal += (Edit(edits.WORD, noun.word, gender, at.inclusive()),)
        return goal

    def _word_edit(self, have: Term, want: Term, x: str, y: str, at: Position) -> Goal:
        if x == y:
            return ()
        rule = edits.WORD
        if not self._trusts_tags:
            x, y = self._known(x, have), self._known(y, want)
            are_names = have.tag == want.tag == "PROPN"
            is_predicate = have.tense or want.tense or "VERB" in (have.tag, want.tag)
            if are_names or (is_predicate and _word_class(have) != _word_class(want)):
                rule = edits.DOUBTFUL_WORD
            if have.quantifier:  # A man may run while a woman runs.
                at = at.inclusive()
        return (Edit(rule, x, y, at),)

    def _known(self, word: str, term: Term) -> str:
        """The parser's tag may not be the store's. Then the lemma is taken under another."""
        if (term.tag == "NOUN" or not term.quantifier) and self._knows(word):
            return word
        lemma, _, tag = word.rpartition("/")
        tags = ("NOUN", tag) if term.quantifier and tag != "PROPN" else (tag,)
        return next((x for each in (*tags, *_CONTENT) if self._knows(x := f"{lemma}/{each}")), word)

    def _links(self, have: Term, want: Term, at: Position) -> Goal:
        """Each of `want`'s dependents must follow from one of `have`'s, which may have more."""
        if have.links == want.links:
            return ()
        spare = [link for link in have.links if link not in want.links]
        goal: Goal = ()
        for link in want.links:
            if link not in have.links:
                goal += self._support(spare, link, have, want, at)
        for link in spare:
            is_needed = link.fixed and not any(_is_like(link, each) for each in want.links)
            goal += (Edit(edits.NOT_DROPPABLE if is_needed else edits.DROPPED, link, None, at),)
        return goal

    def _support(self, spare: list[Link], link: Link, have: Term, want: Term, at: Position) -> Goal:
        """The ways in which one of `want`'s dependents may follow."""
        options, lemma = [], link.lemma
        if len(spare) > 1:  # The same word comes first, as it may end the search.
            spare = sorted(spare, key=lambda each: each.lemma != lemma)
        for each in spare:
            kept = Edit(edits.KEPT, each, None, at)
            if link.role == "modifier" and each.marker.removesuffix(" of") == lemma:
                return (Edit(edits.DROPPED, each.form, None, at), kept)  # "outside (the house)"
            rule = grammar.roles(each, link, have, want)
            if rule and rule.holds < 0.5 and each.lemma != lemma:
                continue
            if not rule and each.host and each.host != link.host:
                is_elsewhere = self.has(link.host, at) if link.host else want.lemma == "be"
                rule = edits.OTHER_HOST if is_elsewhere else None
            goal = edited(rule, each, link, at) + self._dependents(each, link, have, want, at)
            if is_settled(goal, 1):
                return (kept, *goal)
            options.append((kept, *goal))
        if link.role == "measure" and _is_plain(heads(link.form)[0]):
            options.append((Edit(edits.MEASURED, None, link, at),))
        elif not options:
            is_detail = link.role in ("modifier", "possessor")
            return (Edit(edits.ADDED_MODIFIER if is_detail else edits.ADDED, None, link, at),)
        return best_of(options)

    def _dependents(self, had: Link, wanted: Link, have: Term, want: Term, at: Position) -> Goal:
        first, second = had.form, wanted.form
        polarity, operator = _signature(want, wanted)
        if polarity is not _signature(have, had)[0]:
            # Then the edit to the head or the preposition decides, if the rest stays the same.
            polarity, operator = FLAT, operator or had.marker or have.text
            if had.marker != wanted.marker:
                polarity = UP
        elif polarity is DOWN and wanted.role == "object":
            first, second = _any_for_all(first), _any_for_all(second)
        if wanted.role in ("complement", "purpose"):
            at = at.inclusive()
        return under(polarity, operator, self._follows, first, second, at)


def _signature(head: Term, link: Link) -> tuple[Polarity, str]:
    """The polarity that a word gives to one of its dependents, and the operator's name."""
    if link.marker in signatures.PREPOSITIONS:
        return signatures.PREPOSITIONS[link.marker], link.marker
    if head.lemma in signatures.PRIVATIVES and link.marker in ("of", "from", "on"):
        return DOWN, head.lemma
    if link.role == "complement":
        return attitude(head, link).complement, head.lemma
    is_downward = link.role == "object" and head.lemma in signatures.DOWNWARD_VERBS
    if is_downward and heads(link.form)[0].quantifier is not THE:
        return DOWN, head.lemma
    return UP, ""


def _flattening(term: Term) -> str | None:
    """The modifier that makes a term flat: the biggest dog may not be the biggest animal."""
    for link in term.links:
        word = link.form
        if link.role == "modifier" and isinstance(word, Term):
            singles_out = word.inflection == "superlative" or word.text in signatures.SINGLING_OUT
            if word.lemma == "only" or (term.tag == "NOUN" and (singles_out or link.fixed)):
                return word.text
    return None


def _named_by_modifier(have: Term, want: Term) -> Term:
    """A crowd of men is a crowd, a toy gun is a toy, and Rex, a dog, is a dog."""
    for link in have.links if have.lemma != want.lemma else ():
        noun = link.form
        if isinstance(noun, Term) and noun.lemma == want.lemma and noun.tag == "NOUN":
            if link.role == "measure":
                return noun
            if link.role == "relative" and (have.quantifier or THE).restrictor is UP:
                return noun._replace(quantifier=have.quantifier, tense="")
            if link.fixed and noun.lemma in signatures.REPLICAS:
                return have.without(link)._replace(lemma=noun.lemma, compound=None)
    return have


def _any_for_all(form: Form) -> Form:
    """To ban all weapons is to ban any."""
    is_all = isinstance(form, Term) and form.quantifier is EVERY
    return form._replace(quantifier=ANY) if isinstance(form, Term) and is_all else form


def _word_class(term: Term) -> str:
    return "NOUN" if term.tag == "PROPN" or term.quantifier else term.tag


def _alone(term: Term) -> Term:
    return Term(term.lemma, term.tag, term.text, tense=term.tense)


def _determined(noun: Term) -> Term:
    return Term(noun.lemma, noun.tag, noun.text, (), noun.quantifier)


def _is_adjectival(first: Term, second: Term) -> bool:
    """Whether one word was tagged as an adjective here, and as a participle there."""
    return first.text == second.text and "ADJ" in (first.tag, second.tag)


def _is_plain(noun: Term) -> bool:
    return not noun.links and noun.inflection != "plural"


def _is_like(first: Link, second: Link) -> bool:
    return (first.role, first.marker, first.lemma) == (second.role, second.marker, second.lemma)


def _has_parts(term: Term, of: Term) -> bool:
    """Whether a term has the modifiers that make another's compound."""
    if of.compound is None:
        return True
    lemmas = {link.lemma for link in term.links}
    return lemmas.union(term.compound.modifiers if term.compound else ()) >= {
        *of.compound.modifiers
    }


def _is_descriptive(term: Term) -> bool:
    """Whether a term may be read word by word, as a compound with an adjective may."""
    parts = term.compound.modifiers if term.compound else ()
    return all(heads(link.form)[0].tag == "ADJ" for link in term.links if link.lemma in parts)


def _rest(term: Term, but: Term | None = None) -> Term:
    """A term without the modifiers that are part of its compound, but for those of another."""
    parts = set(term.compound.modifiers if term.compound else ())
    parts -= {link.lemma for link in but.links} if but else set()
    return term.without(*(link for link in term.links if link.lemma in parts))
