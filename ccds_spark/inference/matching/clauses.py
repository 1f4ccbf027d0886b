"""Align two logical forms, and list the edits on which it depends whether one entails the other.

Every rule asks whether `have` entails `want`. Under a downward operator the two change places,
and under a flat one both orders must hold. What the words' relations must decide is left open, as
a `Choice`, so that a whole batch of pairs can look up its words at once.
"""

from ccds_spark.inference import edits
from ccds_spark.inference.attitudes import attitude, implied
from ccds_spark.inference.consequences import assertions, nouns
from ccds_spark.inference.denials import denials
from ccds_spark.inference.edits import Edit, Goal, Position, all_of, best_of, is_settled, under
from ccds_spark.inference.forms import (
    BE,
    Clause,
    Form,
    Junction,
    Modal,
    Negation,
    Subordination,
    Term,
    conjuncts,
    heads,
)
from ccds_spark.inference.matching.operators import OperatorMatcher, allows_none
from ccds_spark.inference.paraphrasing import as_being, as_doing, without_light_verb
from ccds_spark.inference.reading import Statement
from ccds_spark.inference.rewriting import converse, lower, negate_inside, turned, with_bare_subject
from ccds_spark.inference.signatures.determiners import EVERY, INTERSECTIVE, THE, A
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import LIGHT_VERBS

_TOP = Position()
_BLIND_TRIES = 8  # clauses that are tried, if none shares a main word with the hypothesis


def entailment_goal(premise: Statement, hypothesis: Statement) -> Goal:
    return _Matcher(premise, hypothesis, False).statement(premise.form, hypothesis.form, _TOP)


def denial_goal(premise: Statement, hypothesis: Statement) -> Goal:
    """That one sentence entails what the other denies. It is empty if neither denies anything."""
    if premise.is_phrase:  # It has no negation.
        return ()
    options = []
    for says, denies, is_swapped in (premise, hypothesis, False), (hypothesis, premise, True):
        for denied in denials(denies.form):
            at = Position(is_swapped, operator="not" * is_swapped, is_exclusive=False)
            goal = _Matcher(premise, hypothesis, True).statement(says.form, denied, at)
            options.append((Edit(edits.DENIED, None, denied, at), *goal))
    return best_of(options) if options else ()


class _Matcher(OperatorMatcher):
    def __init__(self, premise: Statement, hypothesis: Statement, is_one_scene: bool) -> None:
        super().__init__(premise, hypothesis, is_one_scene)
        self._goals: dict[tuple[int, int, Position], tuple[Goal, Form, Form]] = {}

    def statement(self, have: Form, want: Form, at: Position) -> Goal:
        """Unlike `_follows`, this may use any clause that `have` is committed to."""
        if have == want:
            return ()
        if isinstance(want, Junction) and want.connective == "and":
            return all_of([self.statement(have, part, at) for part in want.parts])
        if isinstance(want, Term) and want.quantifier and not isinstance(have, Term | Junction):
            things = [self._asserted(noun, want, at) for noun in nouns(have)]
            return best_of(things) if things else self._follows(have, want, at)
        main = self._follows(have, want, at)
        if is_settled(main) or (self._is_phrase and _are_alike(have, want)):
            return main
        options = [main, *(self._asserted(fact, want, at) for fact in _facts(have, want))]
        for verb in heads(have):  # A near miss: what is only said or believed.
            for link in verb.links:
                if link.role == "complement" and isinstance(link.form, Clause):
                    dropped = Edit(edits.UNASSERTED, verb.without(link), None, at)
                    options.append((dropped, *self._follows(link.form, want, at.inclusive())))
        return best_of(options)

    def _asserted(self, fact: Form, want: Form, at: Position) -> Goal:
        return (Edit(edits.ASSERTED, fact, None, at), *self._follows(fact, want, at))

    def _follows(self, have: Form, want: Form, at: Position) -> Goal:
        if have == want:
            return ()
        # Hashing a form is slow. An entry holds its forms, so that their ids stay theirs.
        key = id(have), id(want), at
        if key in self._goals:
            return self._goals[key][0]
        if isinstance(have, Term) and isinstance(want, Term):
            match = self._noun_phrases if have.quantifier and want.quantifier else self._predicates
            goal, also = match(have, want, at), have.links and implied(have)
        else:
            goal, also = self._by_structure(have, want, at), implied(have)
        if also and not is_settled(goal):
            goal = best_of([goal, *(self._asserted(each, want, at) for each in also)])
        self._goals[key] = goal, have, want
        return goal

    def _by_structure(self, have: Form, want: Form, at: Position) -> Goal:
        if isinstance(have, Clause) and isinstance(want, Clause):
            return self._clauses(have, want, at)
        if isinstance(have, Junction) or isinstance(want, Junction):
            return self._junctions(have, want, at)
        if isinstance(have, Subordination) or isinstance(want, Subordination):
            return self._subordinations(have, want, at)
        if isinstance(have, Negation) or isinstance(want, Negation):
            return self._negations(have, want, at)
        if isinstance(have, Modal) or isinstance(want, Modal):
            return self._modals(have, want, at)
        if isinstance(have, Term) and have.quantifier:
            return self._follows(Clause(have, BE), want, at)
        return self._lowered(have, want, at)

    def _predicates(self, have: Term, want: Term, at: Position) -> Goal:
        goal = self._terms(have, want, at)
        if have.lemma == want.lemma or not (have.links or want.links):
            return goal
        options = [goal]
        if (wanted := as_being(want)) and (had := as_being(have)):
            options.append((Edit(edits.REPHRASED, have, want, at), *self._terms(had, wanted, at)))
        if have.lemma in LIGHT_VERBS or want.lemma in LIGHT_VERBS:
            had, wanted = without_light_verb(have, want), without_light_verb(want, have)
            if had or wanted:
                goal = self._terms(had or have, wanted or want, at)
                options.append((Edit(edits.LIGHT_VERB, have, want, at), *goal))
        if have.tag != want.tag:
            had, wanted = as_doing(have, want), as_doing(want, have)
            if had or wanted:
                goal = self._terms(had or have, wanted or want, at)
                options.append((Edit(edits.DOER, have, want, at), *goal))
        # A near miss, such as "tried to open" for "opened", should outrank an unrelated verb.
        had, wanted = _infinitive(have), _infinitive(want)
        if had and not wanted:
            dropped = Edit(edits.UNASSERTED, have._replace(links=()), None, at)
            options.append((dropped, *self._follows(had, want, at.inclusive())))
        elif wanted and not had:
            added = Edit(edits.HEDGED, None, want._replace(links=()), at)
            options.append((added, *self._follows(have, wanted, at.inclusive())))
        return best_of(options)

    def _clauses(self, have: Clause, want: Clause, at: Position) -> Goal:
        if (have.role, have.marker) != (want.role, want.marker):
            return self._lowered(have, want, at)
        if have.noun.quantifier is EVERY and allows_none(want.noun):
            return self._follows(Negation("not", negate_inside("not", have) or have), want, at)
        if _only_voice_can_help(have, want):
            return self._lowered(have, want, at)
        goal = self._subjects_and_predicates(have, want, at)
        if is_settled(goal):
            return goal
        voices = {head.voice for head in heads(have) + heads(want)}
        is_moved = have.noun.lemma != want.noun.lemma and self._has(want.noun.lemma, at)
        if len(voices) == 1 and not is_moved:
            return goal
        options = [goal, self._lowered(have, want, at)]
        if is_moved and (reverse := converse(have)):
            options += self._opposite_comparison(reverse, want, at)
        if is_moved and not is_settled(options[-1]):  # A relative clause may match a conjunct.
            if isinstance(want.body, Junction) and (had := turned(have, want.noun.lemma)):
                options.append(self._subjects_and_predicates(had, want, at))
            elif isinstance(have.body, Junction) and (wanted := turned(want, have.noun.lemma)):
                options.append(self._subjects_and_predicates(have, wanted, at))
        return best_of(options)

    def _opposite_comparison(self, reverse: Clause, want: Clause, at: Position) -> list[Goal]:
        """If Tom is taller than Bill, then Bill is shorter than Tom."""
        [word], other = heads(reverse), heads(want)[0]
        if word.lemma == other.lemma or other.inflection != "comparative":
            return []
        opposite = word._replace(lemma=other.lemma, text=other.text)
        goal = self._follows(reverse._replace(body=opposite), want, at.inclusive())
        return [(Edit(edits.OPPOSITE_WORD, word.word, other.word, at), *goal)]

    def _subjects_and_predicates(self, have: Clause, want: Clause, at: Position) -> Goal:
        had, wanted = have.noun.quantifier or THE, want.noun.quantifier or THE
        if had.force in INTERSECTIVE and wanted.force in INTERSECTIVE:
            if have.noun == want.noun:
                have = have._replace(body=with_bare_subject(have).body)
            else:
                have, want = with_bare_subject(have), with_bare_subject(want)
        if had.force in ("existential", "other") and wanted.force != "universal":
            at = at.inclusive()  # Some may win while some lose.
        elif wanted is A and heads(want)[0].tense == "past":
            at = at.inclusive()  # One firm bought a paper, and at some time another sold one.
        subject = self._follows(have.noun, want.noun, at)
        return subject + under(wanted.scope, wanted.name, self._follows, have.body, want.body, at)

    def _lowered(self, have: Form, want: Form, at: Position) -> Goal:
        """Match by the roles that nouns have for their verbs, whichever is the subject."""
        had = lower(have) if isinstance(have, Clause) else have
        wanted = lower(want) if isinstance(want, Clause) else want
        is_bounded = isinstance(want, Clause) and (want.noun.quantifier or THE).scope is not UP
        if had is None or wanted is None or is_bounded:  # "Only two" needs the very same predicate.
            return (Edit(edits.OPERATOR, have, want, at),)
        goal = self._follows(had, wanted, at)
        if {head.voice for head in heads(have)} != {head.voice for head in heads(want)}:
            return (Edit(edits.VOICE, have, want, at), *goal)
        return goal


def _facts(have: Form, want: Form) -> list[Form]:
    """What else `have` is committed to, that may bear on `want`."""
    if isinstance(want, Term) and want.quantifier:
        return [noun for noun in nouns(have) if noun not in conjuncts(have)]
    verbs = heads(want)
    facts = assertions(have, any(x.tag != "VERB" or x.lemma == "have" for x in verbs))
    if not facts:
        return []
    words = _main_words(want)
    related = [fact for fact in facts if not words.isdisjoint(_main_words(fact))]
    return related if related or not words.isdisjoint(_main_words(have)) else facts[:_BLIND_TRIES]


def _only_voice_can_help(have: Clause, want: Clause) -> bool:
    """Whether each clause says one thing of its subject, and just one is passive."""
    first, second = have.body, want.body
    if not (isinstance(first, Term) and isinstance(second, Term)) or first.voice == second.voice:
        return False
    has_more = any(link.is_predicative for link in have.noun.links)
    # Whoever was forced to leave, left. But what was made to last need not have lasted.
    has_more |= first.lemma != "make" and bool(implied(first))
    return first.tag == second.tag == "VERB" and not has_more


def _are_alike(first: Form, second: Form) -> bool:
    """Whether two bare phrases have one shape. Then nothing inside the first can do better."""
    if isinstance(first, Term) and isinstance(second, Term):
        return first.tag == second.tag
    return isinstance(first, Clause) and isinstance(second, Clause)


def _infinitive(verb: Term) -> Term | None:
    """The verb after *tried to* or the like, unless it is denied. It takes a lowered subject."""
    for link in verb.links:
        inner = link.form
        if link.role != "complement" or not isinstance(inner, Term) or inner.tag != "VERB":
            continue
        if attitude(verb, link).affirmed is False:
            return None
        if verb.voice != "other":
            return inner
        subject = verb.links[0]._replace(role="subject")
        return inner._replace(links=(subject, *inner.links), voice="other")
    return None


def _main_words(form: Form) -> set[str]:
    words = {head.lemma for head in heads(form)} - {"be"}
    while isinstance(form, Negation | Modal):
        form = form.body
    return words | {form.noun.lemma} if isinstance(form, Clause) else words
