"""Read clauses.

Passives, *there is*, copulas, relative clauses and captions with no finite verb all become
ordinary clauses here.
"""

from ccds_spark.inference.forms import (
    AS_SUBJECT,
    Clause,
    Form,
    Junction,
    Link,
    Modal,
    Negation,
    Term,
    heads,
    join,
    map_heads,
    negate,
    predicate,
    with_tense,
)
from ccds_spark.inference.normalising.attachment import being, lifted
from ccds_spark.inference.normalising.auxiliaries import (
    apply_operators,
    is_habitual,
    take_operators,
    tense_and_voice,
)
from ccds_spark.inference.normalising.compounds import Knows
from ccds_spark.inference.normalising.conditions import is_qualified
from ccds_spark.inference.normalising.predicates import NOMINAL
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.normalising.subordinates import SubordinateReader
from ccds_spark.inference.rewriting import lower
from ccds_spark.inference.signatures.determiners import (
    AGGREGATES,
    ANY,
    BARE,
    EVERY,
    GENERIC,
    KIND,
    PERSONAL_PRONOUNS,
    RELATIVE_PRONOUNS,
    RULE,
    THE,
    A,
    Quantifier,
)
from ccds_spark.inference.signatures.modifiers import QUALIFIED, QUESTION
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import (
    CHANGES,
    CONTENT_NOUNS,
    IMAGINED_PLACES,
    TRUTH,
)
from ccds_spark.syntax.trees import Tree

_ASIDE_WORDS = ("where", "when", "whose", "which", "whom", "who")
_IT = Term("it", "PRON", "it", (), THE)


def normalise(tree: Tree, knows: Knows) -> Form:
    """A sentence's logical form.

    >>> from ccds_spark.inference.forms import spell
    >>> from ccds_spark.syntax.english.parser import parse
    >>> [[tree]] = parse(["There is no dog chasing a cat which is old"])
    >>> spell(normalise(tree, lambda word: False))
    'not: any dog chasing an old cat'
    """
    sentence = Sentence(tree)
    reader = ClauseReader(sentence, knows)
    form = reader.statement(tree.root)
    if lost := sentence.lost_subjects():  # The parse is wrong, so no part of it is trusted alone.
        return Modal(QUALIFIED, join("and", [form, *map(reader.noun_phrase, lost)]))
    if tree.forms[-1] == "?":
        return Modal(QUESTION, form)
    return Modal(QUALIFIED, form) if is_qualified(sentence, tree.root) else form


class ClauseReader(SubordinateReader):
    def statement(self, head: int) -> Form:
        """The clause at `head`, with those that are coordinated with it or subordinate to it."""
        s = self._sentence
        subject = s.subjects.get(head)
        is_noun = s.tags[head] in NOMINAL
        if subject is None and is_noun and not s.labelled(head, "cop", "aux", "case"):
            return _existence(self.noun_phrase(head), ())
        for aside in s.labelled(subject, "parataxis", "acl:relcl") if subject is not None else ():
            if _is_parenthetical(s, aside):
                s.attach(aside, head, "parataxis")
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
        if subject is None or s.words[subject] in RELATIVE_PRONOUNS:
            return Link("relative", self._predicates([head, *s.conjuncts(head)]))

        pronouns = [x for x in s.children[head] if x < head and s.words[x] in RELATIVE_PRONOUNS]
        others = [x for x in s.children[head] if x not in pronouns]
        is_object = (
            s.labels[head] == "acl:relcl"
            and s.tags[head] == "VERB"
            and s.lemmas[s.heads[head]] not in CONTENT_NOUNS
            and not any(s.labels[x] == "obj" or s.fine_tags[x] == "WRB" for x in others)
            and not any(s.labelled(pronoun, "case") for pronoun in pronouns)
        )
        s.take(head, pronouns if is_object else [])
        form = self.statement(head)
        # "The cat that a dog chased" is "the cat chased by a dog".
        if is_object and isinstance(form, Clause) and (lowered := lower(form)):
            return Link("relative", map_heads(lowered, lambda verb: verb._replace(voice="object")))
        return Link("aside" if not is_object and _is_aside(s, head) else "other", form)

    def _clause(self, verbs: list[int]) -> Form:
        """A subject, and the predicates that share it."""
        s, head = self._sentence, verbs[0]
        subject = s.subjects.get(head)
        if s.lemmas[head] in TRUTH and (truth := self._truth(head, subject)):
            return truth
        if cleft := _cleft(s, head, subject):
            s.take(head, cleft)  # "It was John who left."
            link = self.relative(cleft[0])
            if link.role == "relative":
                return predicate(self.noun_phrase(head), link.form)
            return map_heads(self._predicates(verbs), lambda word: word.with_link(link))
        if subject is None:
            return self._predicates(verbs)
        if s.labels[subject].startswith("csubj"):  # "It is odd that S" has S for a complement.
            link = Link("complement", self.statement(subject), AS_SUBJECT, fixed=True)
            return Clause(_IT, map_heads(self._predicates(verbs), lambda x: x.with_link(link)))
        noun = self.noun_phrase(subject)
        if s.lemmas[head] == "be" and any(s.words[x] == "there" for x in s.children[head]):
            return self._there_is(verbs, noun)
        if isinstance(noun, Term) and (general := _as_general(s, head, noun)):
            noun = noun._replace(quantifier=general)
        if isinstance(noun, Term) and s.labelled(head, "obl"):
            s.restricting.update(_restricting(s, head, noun.quantifier or THE))
        body = self._predicates(verbs)
        is_free_choice = isinstance(body, Modal) or s.labels[head] == "root"  # "Any dog can swim."
        if isinstance(noun, Term) and noun.quantifier is ANY and is_free_choice:
            noun = noun._replace(quantifier=EVERY)
        return predicate(noun, body)

    def _there_is(self, verbs: list[int], noun: Form) -> Form:
        s, head = self._sentence, verbs[0]
        operators = take_operators(s, head)
        s.take(head, [x for x in s.children[head] if s.words[x] == "there"])
        found = [_existence(noun, self.term(head).links)]
        found += [predicate(noun, self._predicates([verb])) for verb in verbs[1:]]
        form = join("and", found)
        if (tense := tense_and_voice(s, head)[0]) != "present":
            form = with_tense(form, tense)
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
        if not TRUTH[s.lemmas[head]]:
            form = negate(s.words[head], form)
        return apply_operators(s, take_operators(s, head), form)


def _cleft(sentence: Sentence, head: int, subject: int | None) -> list[int]:
    if subject is None and sentence.labelled(head, "expl") and sentence.labelled(head, "cop"):
        return sentence.labelled(head, "advcl:relcl", "acl:relcl")[-1:]
    is_it = subject is not None and sentence.words[subject] == "it"
    return sentence.labelled(head, "advcl:relcl") if is_it else []


def _is_parenthetical(sentence: Sentence, head: int) -> bool:
    """As in *the drug, he claims, is safe*."""
    label, subject = sentence.labels[head], sentence.subjects.get(head)
    if label != "acl:relcl" or subject is None:
        return label == "parataxis"
    return sentence.words[subject] in PERSONAL_PRONOUNS and sentence.words[subject - 1] == ","


def _is_aside(sentence: Sentence, head: int) -> bool:
    """As in *the town where he died* and *the fact that he died*, unlike *the claim that*."""
    noun = sentence.heads[head]
    if sentence.lemmas[noun] == "fact":
        return True
    if sentence.lemmas[noun] in CONTENT_NOUNS | IMAGINED_PLACES:
        return False
    words = sentence.words[noun + 1 : head]
    return sentence.labels[head] == "acl:relcl" and any(word in _ASIDE_WORDS for word in words)


def _as_general(sentence: Sentence, head: int, subject: Term) -> Quantifier | None:
    """The quantifier of an indefinite subject that speaks of a kind, and not of some things."""
    is_bare, is_plural = subject.quantifier is BARE, subject.inflection == "plural"
    if is_bare and is_plural and is_habitual(sentence, head):
        return GENERIC
    if not subject.links or not (is_bare or subject.quantifier is A):
        return None
    if _is_amount(subject, sentence.lemmas[head]):
        return KIND
    modals = {sentence.lemmas[each] for each in sentence.labelled(head, "aux")}
    has_relative = any(link.role == "relative" for link in subject.links)
    if modals & {"must", "shall", "should"} or ("will" in modals and (is_bare or has_relative)):
        return RULE
    # A note may only have left out its article: "old dog runs in park".
    is_written_out = sentence.words[-1] == "." or subject.text.endswith("ing")
    return KIND if is_bare and is_written_out and is_habitual(sentence, head) else None


def _is_amount(subject: Term, verb: str) -> bool:
    """Youth unemployment may rise while unemployment does not. But heavy rain falls as rain."""
    if verb not in CHANGES or subject.quantifier is not BARE or subject.inflection != "singular":
        return False
    is_literal = verb == "fall" and all(heads(x.form)[0].tag == "ADJ" for x in subject.links)
    return bool(subject.links) and not is_literal


def _restricting(sentence: Sentence, head: int, subject: Quantifier) -> list[int]:
    """As in *in France, every child swims* and *smoking is illegal in restaurants*."""
    s, phrases = sentence, sentence.labelled(head, "obl")
    found = []
    if s.tags[head] == "ADJ" and tense_and_voice(s, head)[0] == "present":
        if subject in (BARE, KIND, GENERIC):
            return phrases
        found = [x for x in phrases if _names_cases(s, x)]
    if subject.restrictor is not UP:
        found += [x for x in phrases if x < head or s.marker(x, "case") == "without"]
    return found


def _names_cases(sentence: Sentence, noun: int) -> bool:
    """As in *the drug is safe for adults* and *he is good at chess*."""
    is_bare = noun not in sentence.determiners and not sentence.labelled(noun, "nmod:poss")
    is_common = sentence.fine_tags[noun] in ("NN", "NNS", "NNPS")
    return is_bare and is_common and sentence.marker(noun, "case") in ("in", "on", "at", "for")


def _existence(noun: Form, links: tuple[Link, ...]) -> Form:
    """*There is a dog running* and *a dog running* both say that a dog is running."""
    if isinstance(noun, Junction):
        return join(noun.connective, [_existence(part, links) for part in noun.parts])
    if isinstance(noun, Negation):
        return negate(noun.word, _existence(noun.body, links))
    if not isinstance(noun, Term):
        return noun
    said = [link for link in noun.links if link.is_predicative]
    if noun.lemma in CHANGES and (change := _as_change(noun, links)):
        return change
    verbs = [link.form for link in said if link.role == "relative"]
    if len(verbs) == 1 and isinstance(verbs[0], Term):
        verbs, links = [verbs[0]._replace(links=verbs[0].links + links)], ()
    places = [being(link) for link in (*said, *links) if link.role != "relative"]
    return Clause(noun.without(*said), join("and", places + verbs)) if places or verbs else noun


def _as_change(noun: Term, links: tuple[Link, ...]) -> Form | None:
    """*There was a rise in prices* says that prices rose. *In March* and *in the north* do not."""
    if noun.quantifier is not A and noun.quantifier is not ANY:
        return None
    verb = Term(noun.lemma, "VERB", noun.lemma, lifted((*noun.links, *links)))
    for link in verb.links:
        what = heads(link.form)[0]
        is_amount = what.quantifier is BARE or what.lemma in AGGREGATES
        if link.marker == "in" and what.tag == "NOUN" and is_amount:
            is_kind = what is link.form and _is_amount(what, verb.lemma)
            subject = what._replace(quantifier=KIND) if is_kind else link.form
            return predicate(subject, verb.without(link))
    return None
