"""Read a word with its dependents, and noun phrases. `clauses.py` reads the clauses among them."""

from typing import Protocol

from ccds_spark.inference import signatures
from ccds_spark.inference.forms import (
    Form,
    Inflection,
    Link,
    Negation,
    Role,
    Tense,
    Term,
    conjuncts,
    join,
    map_heads,
    modifier,
    negate,
)
from ccds_spark.inference.normalising import numbers
from ccds_spark.inference.normalising.attachment import being, lifted
from ccds_spark.inference.normalising.compounds import Knows, compound_at
from ccds_spark.inference.normalising.determiners import Determiner
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures import ANY, BARE, DETERMINERS, NON_COMMITTAL, THE, Quantifier

# These are read along with their head, or mean nothing alone.
_SILENT = {"aux", "aux:pass", "cop", "mark", "case", "cc", "cc:preconj", "conj", "expl", "fixed"}
_NOUN_ROLES: dict[str, Role] = {
    "obj": "object", "iobj": "recipient", "obl:agent": "subject", "nmod:poss": "possessor",
    "obl": "oblique", "nmod": "oblique", "obl:unmarked": "oblique", "nmod:unmarked": "oblique",
}  # fmt: skip
_MODIFIERS = {"amod", "advmod", "compound", "compound:prt", "nummod", "det", "flat", "nmod:desc"}
_INFLECTIONS: dict[str, Inflection] = {
    "NN": "singular", "NNS": "plural", "JJR": "comparative", "RBR": "comparative",
    "JJS": "superlative", "RBS": "superlative",
}  # fmt: skip
_DEGREES: dict[str, Inflection] = {"more": "comparative", "most": "superlative"}
_QUANTITIES = {phrase.split()[-1] for phrase in DETERMINERS}


class ClauseReader(Protocol):
    def statement(self, head: int) -> Form: ...

    def relative(self, head: int) -> Link: ...


class TermReader:
    def __init__(self, sentence: Sentence, clauses: ClauseReader, knows: Knows) -> None:
        self._sentence, self._clauses, self._knows = sentence, clauses, knows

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
            lemma, inflection = signatures.PERSONAL_PRONOUNS.get(text, text), ""
        elif tag == "NUM" and (number := numbers.cardinal([text])) is not None:
            lemma = f"{number:.15g}"
        elif (tag == "ADJ" or text[0].isdigit()) and (place := numbers.ordinal(text)):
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
        links = (*stray, *[link for child in s.children[head] for link in self._links(child)])
        if tag == "VERB":
            links = lifted(links, lemma in signatures.DOWNWARD_VERBS)
        compound = compound_at(s, head, self._knows) if links else None
        return Term(lemma, tag, text, links, quantifier, inflection, compound, tense, voice)

    # Noun phrases

    def noun_phrase(self, head: int) -> Form:
        """A noun, with those that are coordinated with it."""
        s = self._sentence
        others, first = s.conjuncts(head), s.determiners.get(head)
        if not others:
            return self.noun(head, first)
        correlatives = [x for x in s.children[head] if s.words[x] in ("both", "either", "neither")]
        s.take(head, correlatives)
        nouns = [head, *others]
        # In "no dog or cat" and "every dog or cat", one determiner covers all the nouns.
        is_alone = s.determiners.keys().isdisjoint(others)
        if first and is_alone and first.quantifier.force not in ("number", "indefinite"):
            parts = [self.noun(noun, Determiner(first.quantifier)) for noun in nouns]
            if first.quantifier.restrictor is signatures.DOWN:
                return join("and", parts)
            negation = first.negation
        else:
            parts = [self.noun(noun, s.determiners.get(noun)) for noun in nouns]
            negation = next((s.words[x] for x in correlatives if s.words[x] == "neither"), "")
        form = s.coordinated(nouns, parts)
        return Negation(negation, form) if negation else form

    def noun(self, head: int, determiner: Determiner | None) -> Form:
        """One noun. With *no* or *not*, it is inside a negation that its clause will take over."""
        s = self._sentence
        word, tag = s.words[head], s.tags[head]
        if s.children[head] and (whole := self._whole(head)) is not None:
            return self._portion(head, whole, determiner)
        stand_in = None
        if word in signatures.INDEFINITE_PRONOUNS:
            article, stand_in = signatures.INDEFINITE_PRONOUNS[word]
            determiner = Determiner(DETERMINERS[article], "no" if article == "no" else "")
        elif determiner and (tag in ("DET", "NUM") or word in DETERMINERS):
            stand_in = "person" if word == "one" and determiner.negation else "something"
        elif not determiner and (tag in ("PROPN", "PRON") or s.labelled(head, "nmod:poss")):
            determiner = Determiner(THE)
        quantifier, negation = determiner or (BARE, "")
        if nots := [x for x in s.children[head] if s.lemmas[x] == "not"]:
            s.take(head, nots)
            is_not_only = s.words[nots[0] + 1 : nots[0] + 2] == ["only"]
            negation = negation or ("" if is_not_only else "not")
        noun = self.term(head, quantifier)
        if stand_in == "person":
            noun = noun._replace(lemma="person", tag="NOUN", text="person", inflection="singular")
        elif stand_in:
            noun = noun._replace(lemma=stand_in, tag="PRON", text="thing", inflection="")
        return negate(negation, noun) if negation else noun

    def _whole(self, head: int) -> int | None:
        """In *some of the dogs* and *a group of dogs*, the position of *dogs*."""
        s = self._sentence
        is_determiner = s.tags[head] not in ("NOUN", "PROPN", "SYM") or s.words[head] in _QUANTITIES
        if (is_determiner and head in s.determiners) or s.lemmas[head] in signatures.MEASURES:
            for whole in s.labelled(head, "nmod"):
                # One of the best films need not be the best.
                is_ranked = any(s.fine_tags[x] == "JJS" for x in s.children[whole])
                if s.marker(whole, "case") == "of" and not is_ranked:
                    return whole
        return None

    def _portion(self, head: int, whole: int, determiner: Determiner | None) -> Form:
        s = self._sentence
        s.take(head, [whole])
        s.move([x for x in s.children[head] if x > whole and s.labels[x] != "conj"], head, whole)
        if s.lemmas[head] not in signatures.MEASURES:
            s.move(s.labelled(head, "advmod"), head, whole)
            quantifier, negation = determiner or Determiner(BARE)
            if quantifier.force in ("existential", "number") and quantifier is not ANY:
                quantifier = quantifier._replace(is_part=True)
            s.determiners[whole] = Determiner(quantifier, negation)
            return self.noun_phrase(whole)
        quantifier = determiner.quantifier if determiner else BARE
        if determiner and (determiner.negation or quantifier.force in ("universal", "other")):
            s.determiners[whole], quantifier = determiner, BARE
        else:
            s.determiners.setdefault(whole, Determiner(signatures.A_PORTION))
        measure = Link("measure", self.term(head, quantifier))
        return map_heads(self.noun_phrase(whole), lambda noun: noun.with_link(measure))

    # Dependents

    def _links(self, child: int) -> list[Link]:
        """What a dependent adds to its head. Each side of an *and* is a link of its own."""
        s = self._sentence
        label = s.labels[child]
        if label in _SILENT:
            return []
        if (link := self._essential(child)) is not None:
            return [link]
        if s.tags[child] == "ADP" and not s.children[child]:
            return self._modifiers(child)
        if label in _NOUN_ROLES:
            return self.noun_links(child, _NOUN_ROLES[label], s.conjuncts(child))
        if label in _MODIFIERS:
            return self._modifiers(child)
        if label in ("acl", "acl:relcl"):
            link = self._clauses.relative(child)
            return _simplified(link.form) if link.role == "relative" else [link]
        if label == "appos":
            noun = self.noun_phrase(child)
            return [Link("relative", map_heads(noun, lambda x: x._replace(quantifier=None)))]
        if label == "discourse" and s.words[child] not in NON_COMMITTAL:
            return []
        form, marker = self._clauses.statement(child), s.marker(child, "mark")
        if label in ("ccomp", "xcomp"):
            return [Link("complement", form, "whether" if marker in ("if", "whether") else "")]
        if label == "advcl":
            is_purpose = marker.endswith("to") or not marker
            return [Link("purpose", form) if is_purpose else Link("oblique", form, marker)]
        return [Link("other", form, fixed=s.lemmas[child] in NON_COMMITTAL)]

    def _essential(self, child: int) -> Link | None:
        """A dependent that cannot be dropped: what is *two days old* need not be old."""
        s = self._sentence
        label, word, head = s.labels[child], s.words[child], s.heads[child]
        following = s.words[child + 1] if child + 1 < len(s.words) else ""
        if s.tags[head] == "ADJ" and child < head:
            if s.lemmas[head] in signatures.PRIVATIVES and following == "-":  # "sugar-free"
                return Link("oblique", self.noun_phrase(child), "of", fixed=True)
            if label == "obl:unmarked" and s.fine_tags[head] != "JJR" and child in s.determiners:
                return Link("oblique", self.noun_phrase(child), fixed=True)
        is_degree = s.tags[head] == "ADJ" and word in ("as", "too", "enough")
        qualifies_amount = s.tags[head] == "SYM" or (word, following) == ("twice", "as")
        if label == "symbol" or (label == "advmod" and (is_degree or qualifies_amount)):
            return Link("other", self.term(child), fixed=True)
        return None

    def noun_links(self, head: int, role: Role, others: list[int]) -> list[Link]:
        """A noun and its conjuncts, with their prepositions."""
        s = self._sentence
        marker = s.marker(head, "case") if role == "oblique" else ""
        if marker and s.lemmas[head] in signatures.RELATIONAL_NOUNS and head not in s.determiners:
            for inner in [x for x in s.labelled(head, "nmod") if s.marker(x, "case") == "of"][:1]:
                s.take(head, [inner])
                s.move(s.labelled(head, "nmod", "obl", "acl", "advmod"), head, inner)
                marker, head, others = f"{marker} {s.lemmas[head]} of", inner, s.conjuncts(inner)
        if marker and f"{marker} {s.words[head]}" in signatures.EMPHATIC:
            return [link for child in s.children[head] for link in self._links(child)]
        if marker and any(s.labelled(other, "case") for other in others):  # "on grass or in sand"
            places = [head, *others]
            links = [self.noun_links(place, role, []) for place in places]
            return _simplified(s.coordinated(places, [join("and", map(being, x)) for x in links]))

        form = self.noun_phrase(head) if others else self.noun(head, s.determiners.get(head))
        if marker == "with" and isinstance(form, Negation):
            marker, form = "without", form.body
        elif marker == "than" and isinstance(form, Term) and form.quantifier is ANY:
            form = form._replace(quantifier=signatures.EVERY)
        parts = (form,) if marker in ("without", "between") else conjuncts(form)
        is_imagined = marker == "in" and s.lemmas[head] in signatures.IMAGINED_PLACES
        is_condition = marker == "without" and head < s.heads[head]  # "Without help, he will die."
        fixed = is_imagined or is_condition or marker in signatures.FIXED_PREPOSITIONS
        return [Link(role, part, marker, fixed) for part in parts]

    def _modifiers(self, head: int) -> list[Link]:
        s = self._sentence
        if not s.children[head]:
            if s.words[head] in signatures.EMPHATIC:
                return []
            is_participle = s.tags[head] == "VERB" and s.labels[head] == "amod"
            if is_participle and s.words[head] not in NON_COMMITTAL:
                voice: Role = "subject" if s.fine_tags[head] == "VBG" else "object"
                return [Link("relative", self.term(head, voice=voice))]
            return [modifier(self.term(head))]
        for noun in s.labelled(head, "obl")[:1] if s.labels[head] == "advmod" else ():
            if (marker := f"{s.words[head]} {s.marker(noun, 'case')}") in signatures.SPATIAL:
                s.take(head, [noun])  # "next to", "far from"
                s.move(s.labelled(head, "advmod", "obl"), head, noun)
                return [Link("oblique", self.noun_phrase(noun), marker)]
        words = [head, *s.conjuncts(head)]
        form = s.coordinated(words, [self.term(word) for word in words])
        return list(map(modifier, conjuncts(form)))


def _as_modifier(determiner: Determiner) -> tuple[Link, ...]:
    """A determiner on a word that is no noun phrase must still be matched: *a two-piece suit*."""
    quantifier, negation = determiner
    if quantifier.name in ("a", "the"):
        return ()
    word = negation or quantifier.name
    fixed = bool(negation) or quantifier.scope is not signatures.UP
    return (Link("modifier", Term(word, "DET", word), "", fixed),)


def _simplified(said: Form) -> list[Link]:
    """What is said of a noun, as its dependents: *which is old* is *old*."""
    links: list[Link] = []
    for part in conjuncts(said):
        if not isinstance(part, Term):
            links.append(Link("relative", part))
        elif part.lemma == "be":
            links += [link._replace(host="") for link in part.links]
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
