"""Read clauses.

Passives, *there is*, copulas, relative clauses and captions with no finite verb all become
ordinary clauses here.
"""

from ccds_spark.inference import signatures
from ccds_spark.inference.forms import (
    BE,
    Clause,
    Form,
    Junction,
    Link,
    Modal,
    Negation,
    Role,
    Subordination,
    Tense,
    Term,
    join,
    map_heads,
    negate,
    predicate,
)
from ccds_spark.inference.normalising import auxiliaries
from ccds_spark.inference.normalising.attachment import being, lifted, scoped
from ccds_spark.inference.normalising.auxiliaries import (
    apply_operators,
    is_habitual,
    take_operators,
    tense_and_voice,
)
from ccds_spark.inference.normalising.compounds import Knows
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.normalising.terms import TermReader
from ccds_spark.inference.rewriting import lower
from ccds_spark.inference.signatures import ANY, BARE, EVERY, FLAT, GENERIC, THE, Subordinator
from ccds_spark.syntax.trees import Tree

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_BEFORE_INFINITIVE = {"go", *signatures.PERIPHRASES}
_QUALIFIER_KEYS = frozenset(max(each.split(), key=len) for each in signatures.QUALIFIERS)
_IT = Term("it", "PRON", "it", (), THE)


def normalise(tree: Tree, knows: Knows) -> Form:
    """A sentence's logical form.

    >>> from ccds_spark.inference.forms import spell
    >>> from ccds_spark.syntax.english.parser import parse
    >>> [[tree]] = parse(["There is no dog chasing a cat which is old"])
    >>> spell(normalise(tree, lambda word: False))
    'not: any dog chasing an old cat'
    """
    form = _ClauseReader(Sentence(tree), knows).statement(tree.root)
    if tree.forms[-1] == "?":
        return Modal(signatures.QUESTION, form)
    return Modal(signatures.QUALIFIED, form) if _is_qualified(tree) else form


def _is_qualified(tree: Tree) -> bool:
    words = [form.lower() for form in tree.forms]
    if _QUALIFIER_KEYS.isdisjoint(words):
        return False
    text = f" {' '.join(words)} "
    return any(f" {phrase} " in text for phrase in signatures.QUALIFIERS)


class _ClauseReader:
    def __init__(self, sentence: Sentence, knows: Knows) -> None:
        self._sentence, self._terms = sentence, TermReader(sentence, self, knows)

    def statement(self, head: int) -> Form:
        """The clause at `head`, with those that are coordinated with it or subordinate to it."""
        s = self._sentence
        subject = s.subjects.get(head)
        is_noun = s.tags[head] in _NOMINAL
        if subject is None and is_noun and not s.labelled(head, "cop", "aux", "case"):
            return _existence(self._terms.noun_phrase(head), ())
        if subject is not None and (asides := s.labelled(subject, "parataxis")):
            s.move(asides, subject, head)  # "The drug, he claims, is safe."
        subordinate = self._take_subordinate(head)
        fronted = take_operators(s, head, before=subject) if subject else []
        groups = [[head]]
        for conjunct in s.conjuncts(head):
            if conjunct in s.subjects:
                groups.append([conjunct])
            else:  # It shares the subject before it.
                groups[-1].append(conjunct)
        clauses = [self._clause(groups[0])]
        for group in groups[1:]:
            own = self._take_subordinate(group[0])
            clauses.append(self._subordinated(self._clause(group), own))
        form = s.coordinated([group[0] for group in groups], clauses)
        return self._subordinated(apply_operators(s, fronted, form), subordinate)

    def relative(self, head: int) -> Link:
        """A relative clause or a participle, as a predicate of its noun if it can be one."""
        s = self._sentence
        subject, marker = s.subjects.get(head), s.marker(head, "mark")
        if subject is None and marker not in ("", "that"):
            form = self.statement(head)
            return Link("purpose", form) if marker == "to" else Link("oblique", form, marker)
        if subject is None or s.words[subject] in signatures.RELATIVE_PRONOUNS:
            return Link("relative", self._predicates([head, *s.conjuncts(head)]))

        pronouns = [
            x for x in s.children[head] if x < head and s.words[x] in signatures.RELATIVE_PRONOUNS
        ]
        others = [x for x in s.children[head] if x not in pronouns]
        is_object = (
            s.labels[head] == "acl:relcl"
            and s.tags[head] == "VERB"
            and s.lemmas[s.heads[head]] not in signatures.CONTENT_NOUNS
            and not any(s.labels[x] == "obj" or s.fine_tags[x] == "WRB" for x in others)
            and not any(s.labelled(pronoun, "case") for pronoun in pronouns)
        )
        s.take(head, pronouns if is_object else [])
        form = self.statement(head)
        # "The cat that a dog chased" is "the cat chased by a dog".
        if is_object and isinstance(form, Clause) and (lowered := lower(form)):
            return Link("relative", map_heads(lowered, lambda verb: verb._replace(voice="object")))
        return Link("other", form)

    def _clause(self, verbs: list[int]) -> Form:
        """A subject, and the predicates that share it."""
        s, head = self._sentence, verbs[0]
        subject = s.subjects.get(head)
        if s.lemmas[head] in signatures.TRUTH and (truth := self._truth(head, subject)):
            return truth
        if subject is None:
            return self._predicates(verbs)
        if s.labels[subject].startswith("csubj"):  # "It is odd that S" has S for a complement.
            link = Link("complement", self.statement(subject), fixed=True)
            return Clause(_IT, map_heads(self._predicates(verbs), lambda x: x.with_link(link)))
        if s.words[subject] == "it" and (cleft := s.labelled(head, "advcl:relcl")):
            s.take(head, cleft)  # "It was John who left."
            link = self.relative(cleft[0])
            if link.role == "relative":
                return predicate(self._terms.noun_phrase(head), link.form)
        noun = self._terms.noun_phrase(subject)
        if s.lemmas[head] == "be" and any(s.words[x] == "there" for x in s.children[head]):
            return self._there_is(verbs, noun)
        if isinstance(noun, Term) and noun.quantifier is BARE and noun.inflection == "plural":
            noun = noun._replace(quantifier=GENERIC) if is_habitual(s, head) else noun
        if isinstance(noun, Term) and noun.links and _is_rule(s, head, noun):
            noun = noun._replace(quantifier=signatures.RULE)
        body = self._predicates(verbs)
        is_free_choice = isinstance(body, Modal) or s.labels[head] == "root"  # "Any dog can swim."
        if isinstance(noun, Term) and noun.quantifier is ANY and is_free_choice:
            noun = noun._replace(quantifier=EVERY)
        return predicate(noun, body)

    def _there_is(self, verbs: list[int], noun: Form) -> Form:
        s, head = self._sentence, verbs[0]
        operators = take_operators(s, head)
        s.take(head, [x for x in s.children[head] if s.words[x] == "there"])
        found = [_existence(noun, self._terms.term(head).links)]
        found += [predicate(noun, self._predicates([verb])) for verb in verbs[1:]]
        form = join("and", found)
        if (tense := tense_and_voice(s, head)[0]) != "present":
            form = map_heads(form, lambda term: term._replace(tense=term.tense or tense))
        return apply_operators(s, operators, form)

    def _truth(self, head: int, subject: int | None) -> Form | None:
        """*It is true that S* is S."""
        s = self._sentence
        clauses = []
        if subject is not None and s.labels[subject].startswith("csubj"):
            clauses = [subject]
        elif s.labelled(head, "cop") and (subject is None or s.words[subject] == "it"):
            clauses = s.labelled(head, "ccomp", "acl", "acl:relcl")
        if not clauses:
            return None
        form = self.statement(clauses[0])
        if not signatures.TRUTH[s.lemmas[head]]:
            form = negate(s.words[head], form)
        return apply_operators(s, take_operators(s, head), form)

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
            parts = [self._predicate(first, tense, voice)]
            for verb in rest:
                own = take_operators(s, verb)
                is_alike = s.fine_tags[verb] == s.fine_tags[first]
                part = self._predicate(verb, tense, voice if is_alike else "subject")
                parts.append(apply_operators(s, own, part))
            forms.append(apply_operators(s, operators, s.coordinated([first, *rest], parts)))
        return s.coordinated([run[0] for run in runs], forms)

    def _predicate(self, head: int, tense: Tense, voice: Role) -> Form:
        s = self._sentence
        if s.lemmas[head] in _BEFORE_INFINITIVE and (form := self._periphrasis(head, tense)):
            return form
        participles = [
            child
            for child in s.labelled(head, "advcl")
            if s.fine_tags[child] in ("VBG", "VBN")
            and child not in s.subjects
            and s.marker(child, "mark") in ("", "while")
            and not any(s.words[x] in ("instead", "rather") for x in s.children[child])
        ]
        s.take(head, participles)
        if s.tags[head] == "VERB":
            form = self._terms.term(head, None, tense, voice)
        elif s.labelled(head, "case"):
            form = BE._replace(
                links=lifted(self._terms.noun_links(head, "oblique", [])), tense=tense
            )
        elif s.tags[head] in _NOMINAL:
            noun = self._terms.noun(head, s.determiners.get(head))
            form = map_heads(noun, lambda term: _as_predicate(term, tense))
        else:
            form = self._terms.term(head, None, tense, voice)
            form = _as_place(form)
        if isinstance(form, Term):
            form = scoped(form)
        also = [self._predicates([each, *s.conjuncts(each)]) for each in participles]
        return join("and", [form, *also]) if also else form

    def _periphrasis(self, head: int, tense: Tense) -> Form | None:
        """*Is going to*, *is able to* and *has to* are *will*, *can* and *must*."""
        s = self._sentence
        others = [x for x in s.children[head] if s.labels[x] not in (*auxiliaries.LABELS, "conj")]
        if tense != "present" or len(others) != 1 or s.marker(others[0], "mark") != "to":
            return None
        mode = signatures.PERIPHRASES.get(s.lemmas[head])
        if not mode and s.words[head] != "going":
            return None
        tense = "present" if mode else "future"
        form = map_heads(self.statement(others[0]), lambda verb: verb._replace(tense=tense))
        return Modal(mode, form) if mode else form

    def _take_subordinate(self, head: int) -> list[int]:
        s = self._sentence
        found = [
            child
            for child in s.labelled(head, "advcl", "parataxis")
            if child in s.subjects or s.marker(child, "mark") in ("if", "unless")
        ]
        s.take(head, found)
        return found

    def _subordinated(self, form: Form, clauses: list[int]) -> Form:
        s = self._sentence
        for head in clauses:
            adverbs = [
                x
                for x in s.children[head]
                if x < head and (s.fine_tags[x] == "WRB" or s.words[x] == "even")
            ]
            s.take(head, adverbs)
            word = " ".join([*(s.words[x] for x in adverbs), s.marker(head, "mark")]).strip()
            subject = s.subjects.get(head, -1)
            if not word and any(x < subject for x in s.labelled(head, *auxiliaries.LABELS)):
                word = "if"  # "Had he known, ..."
            if word in ("when", "once") and is_habitual(s, head):
                word = "whenever"
            if word:
                unknown = Subordinator(word, FLAT, asserts_clause=False)
                subordinator = signatures.SUBORDINATORS.get(word, unknown)
                form = Subordination(subordinator, self.statement(head), form)
            elif s.labels[head] == "parataxis" and not s.labelled(head, "obj", "cop", "xcomp"):
                form = _reported(form, self.statement(head))
            else:
                form = join("and", [form, self.statement(head)])
        return form


def _is_rule(sentence: Sentence, head: int, subject: Term) -> bool:
    """As in *late payments will incur a fee*, and *a tenant who smokes must leave*."""
    is_kind = subject.quantifier is BARE and subject.inflection == "plural"
    if not is_kind and subject.quantifier is not signatures.A:
        return False
    modals = {sentence.lemmas[each] for each in sentence.labelled(head, "aux")}
    return not modals.isdisjoint(("must", "shall", "should")) or (is_kind and "will" in modals)


def _never_covers(sentence: Sentence, first: int, second: int) -> bool:
    """In *he never drinks and drives*, the adverb may deny both verbs together."""
    if any(sentence.labelled(verb, *auxiliaries.LABELS) for verb in (first, second)):
        return False
    adverbs = [
        {sentence.words[x] for x in sentence.labelled(verb, "advmod")} for verb in (first, second)
    ]
    return not adverbs[1] and not adverbs[0].isdisjoint(("never", "rarely", "seldom"))


def _reported(said: Form, saying: Form) -> Form:
    """*Prices rose, he said* is *he said that prices rose*."""
    return map_heads(saying, lambda verb: verb.with_link(Link("complement", said)))


def _existence(noun: Form, links: tuple[Link, ...]) -> Form:
    """*There is a dog running* and *a dog running* both say that a dog is running."""
    if isinstance(noun, Junction):
        return join(noun.connective, [_existence(part, links) for part in noun.parts])
    if isinstance(noun, Negation):
        return negate(noun.word, _existence(noun.body, links))
    if not isinstance(noun, Term):
        return noun
    said = [link for link in noun.links if link.is_predicative]
    verbs = [link.form for link in said if link.role == "relative"]
    if len(verbs) == 1 and isinstance(verbs[0], Term):
        verbs, links = [verbs[0]._replace(links=verbs[0].links + links)], ()
    places = [being(link) for link in (*said, *links) if link.role != "relative"]
    return Clause(noun.without(*said), join("and", places + verbs)) if places or verbs else noun


def _as_predicate(noun: Term, tense: Tense) -> Term:
    """*Is a dog* names a property. *Is every dog*, or *is two dogs*, keeps its quantifier."""
    if noun.quantifier and noun.quantifier.force in ("universal", "number", "other"):
        return BE._replace(links=(Link("object", noun),), tense=tense)
    return noun._replace(quantifier=None, inflection="", tense=tense)


def _as_place(adverb: Term) -> Term:
    """*Is close to X* is *be* with a preposition, and *is outside* is *be* with a modifier."""
    for link in adverb.links:
        if (marker := f"{adverb.text} {link.marker}") in signatures.SPATIAL:
            links = (link._replace(marker=marker), *adverb.without(link).links)
            return BE._replace(links=lifted(links), tense=adverb.tense)
    if adverb.lemma not in signatures.SPATIAL:
        return adverb
    alone = Link("modifier", Term(adverb.lemma, adverb.tag, adverb.text))
    return BE._replace(links=(alone, *adverb.links), tense=adverb.tense)
