"""Match two words, apart from their dependents.

Each matcher extends the one before: words, terms, operators and clauses.
"""

from ccds_spark.inference import edits
from ccds_spark.inference.attitudes import are_contrary
from ccds_spark.inference.edits import Edit, Goal, Position, best_of, edited
from ccds_spark.inference.forms import Term
from ccds_spark.inference.matching import grammar
from ccds_spark.inference.reading import Statement
from ccds_spark.inference.signatures.determiners import THE
from ccds_spark.inference.signatures.modifiers import NON_COMMITTAL
from ccds_spark.inference.signatures.predicates import FULL_VERBS
from ccds_spark.inference.signatures.prepositions import SPATIAL

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
_PEOPLE = ("i", "you", "he", "she", "we")
_GENDERS = {"he": "man/NOUN", "she": "woman/NOUN"}


class WordMatcher:
    def __init__(self, premise: Statement, hypothesis: Statement, is_one_scene: bool) -> None:
        self._lemmas = premise.lemmas, hypothesis.lemmas
        self._is_phrase, self._knows = premise.is_phrase, premise.knows
        self._is_one_scene = is_one_scene

    def _has(self, lemma: str, at: Position) -> bool:
        """Whether the sentence that `have` comes from has this lemma anywhere."""
        return lemma in self._lemmas[at.is_swapped]

    def _is_same(self, have: Term, want: Term) -> bool:
        if self._is_phrase:
            return have.lemma == want.lemma and have.tag == want.tag
        return have.lemma == want.lemma or have.text == want.text

    def _words(self, have: Term, want: Term, at: Position) -> Goal:
        if self._is_same(have, want):
            return ()
        if have.tag == want.tag == "VERB" and are_contrary(have.lemma, want.lemma):
            return (Edit(edits.CONTRARY, have.word, want.word, at),)
        prefix, _, rest = have.lemma.partition("-")
        if rest == want.lemma and prefix in NON_COMMITTAL:  # An ex-husband is no husband.
            return edited(edits.OTHER_THING, alone(have), alone(want), at)
        if self._is_phrase and "AUX" not in (have.tag, want.tag):
            return self._word_edit(have, want, have.word, want.word, at)
        if want.lemma == "be":
            rule = grammar.located(have, want)
        elif have.lemma == "be":
            rule = edits.ADDED
        elif want.lemma == "something" or (want.lemma == "person" and have.lemma in _PEOPLE):
            rule = edits.ANYTHING
        elif have.lemma in SPATIAL and want.lemma in SPATIAL:
            rule = grammar.prepositions(have.lemma, want.lemma) or edits.KEPT
        elif want.quantifier is THE and self._has(want.lemma, at):
            rule = edits.OTHER_THING  # The other sentence has this very noun, elsewhere.
        elif self._are_contrasted(have, want, at):
            rule = edits.CONTRASTED
        elif have.tag in CONTENT and want.tag in CONTENT:
            return self._word_edit(have, want, have.word, want.word, at)
        elif have.tag == "NOUN" and not at.is_swapped and want.text in (*_GENDERS, "they"):
            return self._pronoun(have, want, at)
        else:
            rule = edits.OTHER_THING
        return edited(rule, alone(have), alone(want), at)

    def _are_contrasted(self, have: Term, want: Term, at: Position) -> bool:
        """Whoever says *sang and danced*, or *a man and a person*, means two things by them."""
        if have.tag != want.tag:
            return False
        own, other = self._lemmas[at.is_swapped], self._lemmas[not at.is_swapped]
        if have.quantifier:  # Each such noun already has its counterpart.
            return have.lemma in other and other.count(have.lemma) >= own.count(have.lemma)
        return have.tag in ("VERB", "ADJ") and (want.lemma in own or have.lemma in other)

    def _pronoun(self, noun: Term, pronoun: Term, at: Position) -> Goal:
        agrees = (noun.inflection == "plural") == (pronoun.lemma == "they")
        goal = edited(edits.PRONOUN if agrees else edits.OTHER_THING, alone(noun), pronoun, at)
        gender = _GENDERS.get(pronoun.lemma, noun.word)
        if agrees and gender != noun.word:
            goal += (Edit(edits.WORD, noun.word, gender, at.inclusive()),)
        return goal

    def _word_edit(self, have: Term, want: Term, x: str, y: str, at: Position) -> Goal:
        if x == y:
            return ()
        rule = edits.WORD
        if not self._is_phrase:
            x, y = self._known(x, have), self._known(y, want)
            are_names = have.tag == want.tag == "PROPN"
            is_predicate = have.tense or want.tense or "VERB" in (have.tag, want.tag)
            if are_names or (is_predicate and _word_class(have) != _word_class(want)):
                rule = edits.DOUBTFUL_WORD
            if x == y:
                return ()
            if y == "person/NOUN":  # Its plural has a lemma of its own, and more evidence.
                return best_of([(Edit(rule, x, each, at),) for each in (y, "people/NOUN")])
        return (Edit(rule, x, y, at),)

    def _known(self, word: str, term: Term) -> str:
        """The parser's tag may not be the store's. Then the lemma is taken under another."""
        if (term.tag == "NOUN" or not term.quantifier) and self._knows(word):
            return word
        lemma, _, tag = word.rpartition("/")
        if tag == "VERB" and lemma in FULL_VERBS and self._knows(FULL_VERBS[lemma]):
            return FULL_VERBS[lemma]
        tags = ("NOUN", tag) if term.quantifier and tag != "PROPN" else (tag,)
        return next((x for each in (*tags, *CONTENT) if self._knows(x := f"{lemma}/{each}")), word)


def _word_class(term: Term) -> str:
    return "NOUN" if term.tag == "PROPN" or term.quantifier else term.tag


def alone(term: Term) -> Term:
    return Term(term.lemma, term.tag, term.text, tense=term.tense)
