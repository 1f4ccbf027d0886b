"""Read a word with its dependents.

Each reader extends the one before: terms, nouns, predicates and clauses. A word may have any of
those as a dependent, so they are abstract here.
"""

from abc import ABC, abstractmethod

from ccds_spark.inference.forms import (
    AS_GOING_ON,
    Form,
    Inflection,
    Link,
    Role,
    Tense,
    Term,
    conjuncts,
    map_heads,
    modifier,
)
from ccds_spark.inference.normalising import numbers
from ccds_spark.inference.normalising.attachment import lifted
from ccds_spark.inference.normalising.auxiliaries import tense_and_voice
from ccds_spark.inference.normalising.compounds import Knows, compound_at
from ccds_spark.inference.normalising.determiners import Determiner
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.determiners import PERSONAL_PRONOUNS, Quantifier
from ccds_spark.inference.signatures.modifiers import EMPHATIC, NON_COMMITTAL
from ccds_spark.inference.signatures.polarity import UP
from ccds_spark.inference.signatures.predicates import (
    DOWNWARD_VERBS,
    INFINITIVES,
    JUDGING_VERBS,
    OBJECT_CONTROL,
    PRIVATIVES,
)
from ccds_spark.inference.signatures.prepositions import FIXED_PREPOSITIONS, SPATIAL

# These are read along with their head, or mean nothing alone.
_SILENT = {"aux", "aux:pass", "cop", "mark", "case", "cc", "cc:preconj", "conj", "expl", "fixed"}
_NOUN_ROLES: dict[str, Role] = {
    "obj": "object", "iobj": "recipient", "obl:agent": "subject", "nmod:poss": "possessor",
    "obl": "oblique", "nmod": "oblique", "obl:unmarked": "oblique", "nmod:unmarked": "oblique",
}  # fmt: skip
_MODIFIERS = {"amod", "advmod", "compound", "compound:prt", "nummod", "det", "flat"}
_INFLECTIONS: dict[str, Inflection] = {
    "NN": "singular", "NNS": "plural", "JJR": "comparative", "RBR": "comparative",
    "JJS": "superlative", "RBS": "superlative",
}  # fmt: skip
_GERUND_MARKS = ("from", "in", "of", "against")  # as in "prevented him from running"
_CONTROL = {*INFINITIVES, *OBJECT_CONTROL} - {"see", "watch", "hear", "make", "use", "find", "get"}
_DEGREES: dict[str, Inflection] = {"more": "comparative", "most": "superlative"}


class TermReader(ABC):
    def __init__(self, sentence: Sentence, knows: Knows) -> None:
        self._sentence, self._knows = sentence, knows

    @abstractmethod
    def noun_phrase(self, head: int) -> Form: ...

    @abstractmethod
    def noun_links(self, head: int, role: Role, others: list[int]) -> list[Link]: ...

    @abstractmethod
    def statement(self, head: int) -> Form: ...

    @abstractmethod
    def relative(self, head: int) -> Link: ...

    def term(
        self,
        head: int,
        quantifier: Quantifier | None = None,
        tense: Tense = "",
        voice: Role = "subject",
    ) -> Term:
        s = self._sentence
        lemma, tag, text = s.lemmas[head], s.tags[head], s.words[head]
        inflection = _INFLECTIONS.get(s.fine_tags[head], "")
        if tag == "PRON":
            lemma, inflection = PERSONAL_PRONOUNS.get(text, text), ""
        elif tag == "NUM" and (number := numbers.cardinal([text])) is not None:
            lemma = f"{number:.15g}"
        elif (tag in ("ADJ", "ADV") or text[0].isdigit()) and (place := numbers.ordinal(text)):
            lemma, tag, inflection = f"#{place}", "NUM", "superlative"
        elif tag == "PROPN":
            text = s.forms[head]
        elif lemma == "people":
            lemma, inflection = "person", "plural"
        is_stray = quantifier is None and head in s.determiners
        stray = _as_modifier(s.determiners[head]) if is_stray else ()
        if not s.children[head]:
            return Term(lemma, tag, text, stray, quantifier, inflection, None, tense, voice)

        if tag in ("ADJ", "ADV"):
            for degree in [x for x in s.children[head] if s.words[x] in _DEGREES]:
                inflection = _DEGREES[s.words[degree]]
                s.take(head, [degree])
        links = stray
        for child in s.children[head]:
            if s.labels[child] not in _SILENT:
                links += tuple(self._links(child))
        if tag == "VERB":
            links = lifted(links, lemma in DOWNWARD_VERBS or lemma in JUDGING_VERBS)
        compound = compound_at(s, head, self._knows) if links else None
        return Term(lemma, tag, text, links, quantifier, inflection, compound, tense, voice)

    def _links(self, child: int) -> list[Link]:
        """What a dependent adds to its head. Each side of an *and* is a link of its own."""
        s = self._sentence
        label = s.labels[child]
        if (link := self._essential(child)) is not None:
            return [link]
        if s.tags[child] == "ADP" and not s.children[child]:
            return self._modifiers(child)
        if label in _NOUN_ROLES:
            return self.noun_links(child, _NOUN_ROLES[label], s.conjuncts(child))
        if label in _MODIFIERS:
            return self._modifiers(child)
        if label in ("acl", "acl:relcl"):
            link = self.relative(child)
            return as_links(link.form) if link.role == "relative" else [link]
        if label in ("appos", "nmod:desc"):
            noun = self.noun_phrase(child)
            if _is_address(s, child):
                return [Link("oblique", noun, "in")]
            return [Link("relative", map_heads(noun, lambda x: x._replace(quantifier=None)))]
        if label == "discourse" and s.words[child] not in NON_COMMITTAL and not s.children[child]:
            return []
        form, marker = self.statement(child), s.marker(child, "mark")
        head = s.heads[child]
        if marker in ("if", "whether") and label == "ccomp":
            return [Link("complement", form, "whether")]
        is_governed = marker in _GERUND_MARKS and s.lemmas[head] in _CONTROL
        goes_on = marker == "to" and (s.lemmas[head], s.words[head + 1 :][:1]) == ("go", ["on"])
        if s.lemmas[head] in ("keep", "stop") and marker == "to":  # "stopped him to ask the way"
            return [Link("purpose", form)]
        is_kept = s.lemmas[head] == "keep" and label == "xcomp" and not marker
        if is_kept and s.labelled(head, "obj", "aux:pass"):
            return [Link("complement", form, AS_GOING_ON, fixed=True)]
        if label in ("ccomp", "xcomp") or is_governed or goes_on:
            if label == "xcomp" and s.lemmas[head] in ("become", "remain"):
                form = map_heads(form, lambda word: word._replace(quantifier=None))
            # "Easy to please" is not "easy", "went mad" not "went", "found it dull" not "found it".
            is_small_clause = s.tags[child] != "VERB" and bool(s.labelled(head, "obj"))
            fixed = label == "xcomp" and ("ADJ" in (s.tags[head], s.tags[child]) or is_small_clause)
            return [Link("complement", form, "whether" * (marker == "whether"), fixed)]
        if label == "advcl" and child in s.subjects and _is_past_event(s, child, marker):
            return [Link("aside", form, marker)]
        if label == "advcl" or marker == "to":
            is_purpose = marker.endswith("to") or not marker
            return [Link("purpose", form) if is_purpose else Link("oblique", form, marker)]
        is_misread = "subj" in label  # It is a second subject.
        return [Link("other", form, fixed=is_misread or s.lemmas[child] in NON_COMMITTAL)]

    def _essential(self, child: int) -> Link | None:
        """A dependent that cannot be dropped: what is *two days old* need not be old."""
        s = self._sentence
        label, word, head = s.labels[child], s.words[child], s.heads[child]
        if s.tags[head] != "ADJ" and label not in ("symbol", "advmod"):
            return None
        following = s.words[child + 1] if child + 1 < len(s.words) else ""
        if s.tags[head] == "ADJ" and child < head:
            if s.lemmas[head] in PRIVATIVES and following == "-":  # "sugar-free"
                return Link("oblique", self.noun_phrase(child), "of", fixed=True)
            if label == "obl:unmarked" and s.fine_tags[head] != "JJR" and child in s.determiners:
                return Link("oblique", self.noun_phrase(child), fixed=True)
        is_degree = s.tags[head] == "ADJ" and word in ("as", "too", "enough")
        is_degree |= word in ("sort", "kind") and following == "of"
        qualifies_amount = s.tags[head] == "SYM" or (word, following) == ("twice", "as")
        if label == "symbol" or (label == "advmod" and (is_degree or qualifies_amount)):
            return Link("other", self.term(child), fixed=True)
        return None

    def _modifiers(self, head: int) -> list[Link]:
        s = self._sentence
        if not s.children[head]:
            if s.words[head] in EMPHATIC:
                return []
            is_participle = s.tags[head] == "VERB" and s.labels[head] == "amod"
            if is_participle and s.words[head] not in NON_COMMITTAL:
                voice: Role = "subject" if s.fine_tags[head] == "VBG" else "object"
                return [Link("relative", self.term(head, voice=voice))]
            return [modifier(self.term(head))]
        for noun in s.labelled(head, "obl")[:1] if s.labels[head] == "advmod" else ():
            marker = f"{s.words[head]} {s.marker(noun, 'case')}"
            if marker in SPATIAL or marker in FIXED_PREPOSITIONS:
                s.take(head, [noun])  # "next to", "apart from"
                s.move(s.labelled(head, "advmod", "obl"), head, noun)
                return [Link("oblique", self.noun_phrase(noun), marker, marker not in SPATIAL)]
        # In "jumps sideways in the sea", the place is the verb's.
        phrases = s.labelled(head, "obl") if s.labels[head] == "advmod" else []
        places = [noun for noun in phrases if s.marker(noun, "case") in ("in", "on", "at")]
        if s.words[head] in NON_COMMITTAL or s.tags[s.heads[head]] != "VERB":
            places = []
        s.take(head, places)
        words = [head, *s.conjuncts(head)]
        form = s.coordinated(words, [self.term(word) for word in words])
        return [*map(modifier, conjuncts(form)), *(x for at in places for x in self._links(at))]


def _is_past_event(sentence: Sentence, head: int, marker: str) -> bool:
    """Whether a subordinate clause says what happened, as after *when* or *because*."""
    adverbs = [sentence.words[x] for x in sentence.labelled(head, "advmod")]
    is_asserting = marker in ("after", "because", "although") or (not marker and "when" in adverbs)
    return is_asserting and tense_and_voice(sentence, head)[0] == "past"


def _is_address(sentence: Sentence, name: int) -> bool:
    """As in *Paris, Texas*."""
    place = sentence.heads[name]
    has_comma = "," in sentence.words[place:name]
    are_names = sentence.tags[place] == sentence.tags[name] == "PROPN"
    return has_comma and are_names and sentence.determiners.keys().isdisjoint((place, name))


def _as_modifier(determiner: Determiner) -> tuple[Link, ...]:
    """A determiner on a word that is no noun phrase must still be matched: *a two-piece suit*."""
    quantifier, negation = determiner
    if quantifier.name in ("a", "the"):
        return ()
    word = negation or quantifier.name
    fixed = bool(negation) or quantifier.scope is not UP
    return (Link("modifier", Term(word, "DET", word), "", fixed),)


def as_links(said: Form) -> list[Link]:
    """What is said of a noun, as its dependents: *which is old* is *old*."""
    links: list[Link] = []
    for part in conjuncts(said):
        if not isinstance(part, Term):
            links.append(Link("relative", part))
        elif part.lemma == "be":
            links += [link._replace(host="", is_tied=False) for link in part.links]
        elif part.tag == "ADJ":
            links.append(modifier(part._replace(tense="")))
        elif _is_made_of(part):
            links += [part.links[0]._replace(marker="of"), *part.links[1:]]
        else:
            links.append(Link("relative", part))
    return links


def _is_made_of(verb: Term) -> bool:
    is_made = verb.lemma == "make" and verb.voice == "object" and bool(verb.links)
    return is_made and verb.links[0].marker in ("of", "from", "out of")
