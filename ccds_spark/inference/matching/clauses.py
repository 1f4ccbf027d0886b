"""Align two logical forms, and list the edits on which it depends whether one entails the other.

Every rule asks whether `have` entails `want`. Under a downward operator the two change places,
and under a flat one both orders must hold. What the words' relations must decide is left open, as
a `Choice`, so that a whole batch of pairs can look up its words at once.
"""

from collections.abc import Iterable

from ccds_spark.inference import edits
from ccds_spark.inference.consequences import (
    assertions,
    attitude,
    denials,
    descriptions,
    implied,
    nouns,
)
from ccds_spark.inference.edits import Edit, Goal, Position, best_of, edited, is_settled, under
from ccds_spark.inference.forms import (
    BE,
    Clause,
    Form,
    Junction,
    Link,
    Modal,
    Negation,
    Subordination,
    Term,
    conjuncts,
    heads,
    join,
)
from ccds_spark.inference.matching import grammar
from ccds_spark.inference.matching.terms import TermMatcher
from ccds_spark.inference.reading import Statement
from ccds_spark.inference.rewriting import lower, negate_inside, with_bare_subject, with_places
from ccds_spark.inference.signatures import ANY, DOWN, EVERY, INTERSECTIVE, THE, A, Mode

_TOP = Position()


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


class _Matcher:
    def __init__(self, premise: Statement, hypothesis: Statement, is_one_scene: bool) -> None:
        self._terms = TermMatcher(premise, hypothesis, self._follows, is_one_scene)
        self._is_phrase = premise.is_phrase
        self._goals: dict[tuple[Form, Form, Position], Goal] = {}

    def statement(self, have: Form, want: Form, at: Position) -> Goal:
        """Unlike `_follows`, this may use any clause that `have` is committed to."""
        if have == want:
            return ()
        if len(conjuncts(want)) > 1:
            return _all(self.statement(have, part, at) for part in conjuncts(want))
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
        if isinstance(have, Term) and isinstance(want, Term) and not (have.links or want.links):
            return self._by_structure(have, want, at)  # Two words alone are not worth remembering.
        if (goal := self._goals.get((have, want, at))) is not None:
            return goal
        goal = self._by_structure(have, want, at)
        if (also := implied(have)) and not is_settled(goal):
            goal = best_of([goal, *(self._asserted(each, want, at) for each in also)])
        self._goals[have, want, at] = goal
        return goal

    def _by_structure(self, have: Form, want: Form, at: Position) -> Goal:
        if isinstance(have, Term) and isinstance(want, Term):
            if have.quantifier and want.quantifier:
                return self._terms.noun_phrases(have, want, at)
            return self._predicates(have, want, at)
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
        """A near miss, such as *tried to open* for *opened*, should outrank an unrelated verb."""
        options = [self._terms.terms(have, want, at)]
        had, wanted = _infinitive(have), _infinitive(want)
        if had and not wanted:
            dropped = Edit(edits.UNASSERTED, have._replace(links=()), None, at)
            options.append((dropped, *self._follows(had, want, at.inclusive())))
        elif wanted and not had:
            added = Edit(edits.UNASSERTED, None, want._replace(links=()), at)
            options.append((added, *self._follows(have, wanted, at.inclusive())))
        return best_of(options)

    def _junctions(self, have: Form, want: Form, at: Position) -> Goal:
        """The rules of the sequent calculus."""
        if isinstance(want, Junction) and want.connective == "and":
            return _all(self._follows(have, part, at) for part in want.parts)
        if isinstance(have, Junction) and have.connective == "or":
            return _all(self._follows(part, want, at.inclusive()) for part in have.parts)
        options = []
        if isinstance(have, Junction):
            for part in _alike_first(have.parts, want):
                dropped = [Edit(edits.DROPPED, x, None, at) for x in have.parts if x is not part]
                goal = self._follows(with_places(part, have.parts, want), want, at)
                options.append((Edit(edits.KEPT, part, None, at), *goal, *dropped))
                if is_settled(options[-1], 1):
                    return options[-1]
            if isinstance(want, Clause) and want.noun.inflection == "plural":
                options += self._counted(have, want, at)
        if isinstance(want, Junction):
            for part in want.parts:
                added = [Edit(edits.ALTERNATIVE, None, x, at) for x in want.parts if x is not part]
                options.append((*self._follows(have, part, at.inclusive()), *added))
        return best_of(options)

    def _counted(self, have: Junction, want: Clause, at: Position) -> list[Goal]:
        """*A man and a woman sing* entails *two people sing*."""
        clauses = [part for part in have.parts if isinstance(part, Clause)]
        clauses = [clause for clause in clauses if clause.body is clauses[0].body]
        counts = [clause.noun.quantifier or THE for clause in clauses]
        wanted = want.noun.quantifier or THE
        if len(clauses) < 2 or not all(each.force in INTERSECTIVE for each in (*counts, wanted)):
            return []
        total = sum(each.least for each in counts)
        if wanted.least > total or (wanted.force == "number" and wanted.least != total):
            return []
        one = want._replace(noun=want.noun._replace(quantifier=A, inflection="singular"))
        subjects = join("and", [clause.noun for clause in clauses])
        counted = Edit(edits.COUNTED, subjects, want.noun, at)
        return [(counted, *_all(self._follows(clause, one, at) for clause in clauses))]

    def _subordinations(self, have: Form, want: Form, at: Position) -> Goal:
        if isinstance(have, Subordination):
            word = have.subordinator
            at = at if word.asserts_main else at.inclusive()
            rule = edits.DROPPED if word.asserts_main else edits.UNASSERTED
            dropped = Edit(rule, Link("other", have.clause, word.name), None, at)
            options = [(dropped, *self._follows(have.body, want, at))]
            if isinstance(want, Subordination) and want.subordinator == word:
                clause = under(word.clause, word.name, self.statement, have.clause, want.clause, at)
                options.append(clause + self._follows(have.body, want.body, at))
            return best_of(options)
        assert isinstance(want, Subordination)
        added = Link("other", want.clause, want.subordinator.name)
        if want.subordinator.name == "while":
            both = self._follows(have, join("and", [want.body, want.clause]), at)
            return (Edit(edits.SIMULTANEOUS, None, added, at), *both)
        rule = edits.ON_CONDITION if want.subordinator.clause is DOWN else edits.ADDED
        return (Edit(rule, None, added, at), *self._follows(have, want.body, at))

    def _negations(self, have: Form, want: Form, at: Position) -> Goal:
        match have, want:
            case Negation(word, first), Negation(_, second):
                return under(DOWN, word, self.statement, first, second, at)
            case Negation(word, Clause()), Clause(noun) as few if _allows_none(noun):
                none = few._replace(noun=noun._replace(quantifier=ANY))
                weaker = Edit(edits.WEAKER_QUANTIFIER, Negation(word, none.noun), noun, at)
                return (weaker, *self._follows(have, Negation(word, none), at))
            case Negation(word, Clause() as clause), Clause():
                if inside := negate_inside(word, clause):
                    return self._follows(inside, want, at)
                if isinstance(want, Clause) and (inside := negate_inside(word, want)):
                    return self._follows(have, Negation(word, inside), at)
            case Clause(), Negation(word, Clause() as clause):
                if inside := negate_inside(word, clause):
                    return self._follows(have, inside, at)
                if isinstance(have, Clause) and (inside := negate_inside(word, have)):
                    return self._follows(Negation(word, inside), want, at)
            case Term(tag="ADJ") as first, Negation(_, Term(tag="ADJ", links=()) as second):
                if first.lemma != second.lemma and not any(link.fixed for link in first.links):
                    opposite = Edit(edits.OPPOSITE_WORD, first.word, second.word, at)
                    return (opposite, *edited(grammar.inflections(first, second), have, want, at))
        return (Edit(edits.NEGATED, have, want, at),)

    def _modals(self, have: Form, want: Form, at: Position) -> Goal:
        at = at.inclusive()
        if isinstance(have, Modal) and isinstance(want, Modal) and have.mode == want.mode:
            return under(have.mode.scope, have.mode.name, self._follows, have.body, want.body, at)
        if isinstance(have, Modal):
            dropped = Edit(edits.UNASSERTED, _word(have.mode), None, at)
            return (dropped, *self._follows(have.body, want, at))
        assert isinstance(want, Modal)
        rule = edits.POSSIBLE if want.mode.follows_from_fact else edits.UNASSERTED
        return (Edit(rule, None, _word(want.mode), at), *self._follows(have, want.body, at))

    def _clauses(self, have: Clause, want: Clause, at: Position) -> Goal:
        if (have.role, have.marker) != (want.role, want.marker):
            return self._lowered(have, want, at)
        if have.noun.quantifier is EVERY and _allows_none(want.noun):
            return self._follows(Negation("not", negate_inside("not", have) or have), want, at)
        goal = self._subjects_and_predicates(have, want, at)
        if is_settled(goal):
            return goal
        voices = {head.voice for head in heads(have) + heads(want)}
        is_moved = have.noun.lemma != want.noun.lemma and self._terms.has(want.noun.lemma, at)
        if len(voices) > 1 or is_moved:
            return best_of([goal, self._lowered(have, want, at)])
        return goal

    def _subjects_and_predicates(self, have: Clause, want: Clause, at: Position) -> Goal:
        had, wanted = have.noun.quantifier or THE, want.noun.quantifier or THE
        if had.force in INTERSECTIVE and wanted.force in INTERSECTIVE:
            if have.noun == want.noun:
                have = have._replace(body=with_bare_subject(have).body)
            else:
                have, want = with_bare_subject(have), with_bare_subject(want)
        if had.force in ("existential", "other") and wanted.force != "universal":
            at = at.inclusive()  # Some may win while some lose.
        subject = self._follows(have.noun, want.noun, at)
        return subject + under(wanted.scope, wanted.name, self._follows, have.body, want.body, at)

    def _lowered(self, have: Form, want: Form, at: Position) -> Goal:
        """Match by the roles that nouns have for their verbs, whichever is the subject."""
        had = lower(have) if isinstance(have, Clause) else have
        wanted = lower(want) if isinstance(want, Clause) else want
        if had is None or wanted is None:
            return (Edit(edits.OPERATOR, have, want, at),)
        goal = self._follows(had, wanted, at)
        if {head.voice for head in heads(have)} != {head.voice for head in heads(want)}:
            return (Edit(edits.VOICE, have, want, at), *goal)
        return goal


def _facts(have: Form, want: Form) -> list[Form]:
    """What else `have` is committed to, that shares a main word with `want`."""
    if isinstance(want, Term) and want.quantifier:
        return [noun for noun in nouns(have) if noun not in conjuncts(have)]
    facts = list(assertions(have))
    if any(head.tag != "VERB" or head.lemma == "have" for head in heads(want)):
        facts += [fact for noun in nouns(have) for fact in descriptions(noun)]
    words = _main_words(want) if facts else set()
    return [fact for fact in facts if not words.isdisjoint(_main_words(fact))]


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


def _allows_none(noun: Term) -> bool:
    quantifier = noun.quantifier or THE
    return quantifier.least == 0 and quantifier.restrictor is DOWN


def _main_words(form: Form) -> set[str]:
    words = {head.lemma for head in heads(form)} - {"be"}
    while isinstance(form, Negation | Modal):
        form = form.body
    return words | {form.noun.lemma} if isinstance(form, Clause) else words


def _alike_first(parts: tuple[Form, ...], want: Form) -> list[Form]:
    """The order changes no score. It only lets the search stop early."""
    lemma = heads(want)[0].lemma
    return sorted(parts, key=lambda part: heads(part)[0].lemma != lemma)


def _word(mode: Mode) -> Term:
    return Term(mode.name, "AUX", mode.name)


def _all(goals: Iterable[Goal]) -> Goal:
    return tuple([item for goal in goals for item in goal])
