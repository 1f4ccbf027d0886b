"""Match two forms, one of which is a junction, a subordination, a negation or a modal."""

from abc import abstractmethod

from ccds_spark.inference import edits
from ccds_spark.inference.attitudes import implied
from ccds_spark.inference.edits import (
    Edit,
    Goal,
    Position,
    all_of,
    best_of,
    edited,
    is_settled,
    under,
)
from ccds_spark.inference.forms import (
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
from ccds_spark.inference.paraphrasing import with_places
from ccds_spark.inference.rewriting import negate_inside
from ccds_spark.inference.signatures.determiners import ANY, INTERSECTIVE, THE, A
from ccds_spark.inference.signatures.modifiers import WEAKER_MODES, Mode
from ccds_spark.inference.signatures.polarity import DOWN, UP


class OperatorMatcher(TermMatcher):
    @abstractmethod
    def statement(self, have: Form, want: Form, at: Position) -> Goal: ...

    def _junctions(self, have: Form, want: Form, at: Position) -> Goal:
        """The rules of the sequent calculus."""
        if isinstance(want, Junction) and want.connective == "and":
            return all_of(self._follows(have, part, at) for part in want.parts)
        if isinstance(have, Junction) and have.connective == "or":
            return all_of(self._follows(part, want, at.inclusive()) for part in have.parts)
        options = []
        if isinstance(have, Junction):
            for part in _candidates(have.parts, want):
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
        return [(counted, *all_of(self._follows(clause, one, at) for clause in clauses))]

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
            case Negation(word, Clause()), Clause(noun) as few if allows_none(noun):
                none = few._replace(noun=noun._replace(quantifier=ANY))
                weaker = Edit(edits.WEAKER_QUANTIFIER, Negation(word, none.noun), noun, at)
                return (weaker, *self._follows(have, Negation(word, none), at))
            case (Negation(), Clause() as other) | (Clause() as other, Negation()) if _is_positive(
                other
            ):
                pass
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
            case Term() as first, Negation(_, Term() as second) if _may_exclude(first, second):
                opposite = Edit(edits.OPPOSITE_WORD, first.word, second.word, at)
                return (opposite, *edited(grammar.inflections(first, second), have, want, at))
        return (Edit(edits.NEGATED, have, want, at),)

    def _modals(self, have: Form, want: Form, at: Position) -> Goal:
        at = at.inclusive()
        if isinstance(have, Modal) and isinstance(want, Modal) and have.mode == want.mode:
            return under(have.mode.scope, have.mode.name, self._follows, have.body, want.body, at)
        if isinstance(have, Modal):
            if isinstance(want, Modal) and want.mode.name in WEAKER_MODES.get(have.mode.name, ()):
                weaker = Edit(edits.WEAKER_MODE, _word(have.mode), _word(want.mode), at)
                return (weaker, *self._follows(have.body, want.body, at))
            dropped = Edit(edits.UNASSERTED, _word(have.mode), None, at)
            return (dropped, *self._follows(have.body, want, at))
        assert isinstance(want, Modal)
        rule = edits.POSSIBLE if want.mode.follows_from_fact else edits.HEDGED
        return (Edit(rule, None, _word(want.mode), at), *self._follows(have, want.body, at))


def allows_none(noun: Term) -> bool:
    quantifier = noun.quantifier or THE
    return quantifier.least == 0 and quantifier.restrictor is DOWN


def _is_positive(clause: Clause) -> bool:
    """Whether nothing in it could answer to a negation, as *fail to* or *all died* might."""
    quantifier = clause.noun.quantifier or THE
    if quantifier.scope is not UP or quantifier.force not in INTERSECTIVE:
        return False
    said = conjuncts(clause.body)
    return all(isinstance(x, Term) and x.tag != "ADJ" and not implied(x) for x in said)


def _may_exclude(first: Term, second: Term) -> bool:
    """Whether one predicate would rule out another, were their words opposites."""
    if first.lemma == second.lemma or first.tag != second.tag or first.voice != second.voice:
        return False
    if first.tag == "ADJ":
        is_plain = not second.links and not any(link.fixed for link in first.links)
        return is_plain or first.links == second.links
    # Whoever bought a car may also have sold one.
    are_definite = all(heads(link.form)[0].quantifier is THE for link in second.links)
    return first.tag == "VERB" and first.links == second.links and are_definite


def _candidates(parts: tuple[Form, ...], want: Form) -> list[Form]:
    """The conjuncts that may entail `want`. Their order changes no score, but may end the search.

    If one has the very verb, then another verb means something else, though it may imply it.
    """
    word = heads(want)[0]
    alike = [part for part in parts if heads(part)[0].lemma == word.lemma]
    others = [part for part in parts if part not in alike]
    if alike and isinstance(want, Term) and word.tag == "VERB":
        others = [part for part in others if implied(part)]
    return alike + others


def _word(mode: Mode) -> Term:
    return Term(mode.name, "AUX", mode.name)
