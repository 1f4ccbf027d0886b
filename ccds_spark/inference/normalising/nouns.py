"""Read noun phrases, with their determiners and prepositions."""

from ccds_spark.inference.forms import (
    Form,
    Link,
    Negation,
    Role,
    Term,
    conjuncts,
    join,
    map_heads,
    negate,
)
from ccds_spark.inference.normalising.attachment import being
from ccds_spark.inference.normalising.determiners import Determiner
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.normalising.terms import TermReader, as_links
from ccds_spark.inference.signatures.determiners import (
    A_PORTION,
    ANY,
    BARE,
    DETERMINERS,
    EVERY,
    INDEFINITE_PRONOUNS,
    MEASURES,
    NAMED_PLACES,
    SOME,
    THE,
    A,
)
from ccds_spark.inference.signatures.modifiers import EMPHATIC
from ccds_spark.inference.signatures.polarity import DOWN
from ccds_spark.inference.signatures.predicates import CONSENTS, IMAGINED_PLACES, VIEWPOINTS
from ccds_spark.inference.signatures.prepositions import FIXED_PREPOSITIONS, RELATIONAL_NOUNS

_QUANTITIES = {phrase.split()[-1] for phrase in DETERMINERS}


class NounReader(TermReader):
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
            if first.quantifier.restrictor is DOWN:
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
        s.read.add(head)
        word, tag = s.words[head], s.tags[head]
        if s.children[head] and (whole := self._whole(head)) is not None:
            return self._portion(head, whole, determiner)
        stand_in = None
        if word in INDEFINITE_PRONOUNS:
            article, stand_in = INDEFINITE_PRONOUNS[word]
            determiner = Determiner(DETERMINERS[article], "no" if article == "no" else "")
        elif determiner and (tag in ("DET", "NUM") or word in DETERMINERS):
            stand_in = "person" if word == "one" and determiner.negation else "something"
        elif not determiner and (tag in ("PROPN", "PRON") or s.labelled(head, "nmod:poss")):
            determiner = Determiner(THE)
        quantifier, negation = determiner or (BARE, "")
        if nots := [x for x in s.children[head] if s.lemmas[x] == "not"]:
            s.take(head, nots)
            negation = negation or "not"
        noun = self.term(head, quantifier)
        if stand_in == "person":
            noun = noun._replace(lemma="person", tag="NOUN", text="person", inflection="singular")
        elif stand_in:
            noun = noun._replace(lemma=stand_in, tag="PRON", text="thing", inflection="")
        return negate(negation, noun) if negation else noun

    def _whole(self, head: int) -> int | None:
        """In *some of the dogs* and *a group of dogs*, the position of *dogs*."""
        s = self._sentence
        # "A number of" is a determiner, and "the number of" is not.
        is_quantity = s.words[head] in _QUANTITIES and s.determiners.get(head) != Determiner(THE)
        is_determiner = s.tags[head] not in ("NOUN", "PROPN", "SYM") or is_quantity
        is_place = s.words[head] in NAMED_PLACES
        if (is_determiner and head in s.determiners) or s.lemmas[head] in MEASURES or is_place:
            for whole in s.labelled(head, "nmod"):
                # One of the best films need not be the best.
                words = (whole, *s.children[whole])
                is_ranked = any(s.fine_tags[x] == "JJS" or s.words[x] == "first" for x in words)
                is_unnamed = is_place and s.tags[whole] != "PROPN"
                if s.marker(whole, "case") == "of" and not is_ranked and not is_unnamed:
                    return whole
        return None

    def _portion(self, head: int, whole: int, determiner: Determiner | None) -> Form:
        s = self._sentence
        s.take(head, [whole])
        s.move([x for x in s.children[head] if x > whole and s.labels[x] != "conj"], head, whole)
        if s.lemmas[head] not in MEASURES and s.words[head] not in NAMED_PLACES:
            s.move(s.labelled(head, "advmod"), head, whole)
            quantifier, negation = determiner or Determiner(BARE)
            if quantifier.force in ("existential", "number") and quantifier is not ANY:
                quantifier = quantifier._replace(is_part=True)
            s.determiners[whole] = Determiner(quantifier, negation)
            return self.noun_phrase(whole)
        quantifier = determiner.quantifier if determiner else BARE
        if determiner and (determiner.negation or quantifier.force in ("universal", "other")):
            s.determiners[whole], quantifier = determiner, BARE
        elif s.determiners.get(whole) == Determiner(THE) and s.words[head] not in NAMED_PLACES:
            s.determiners[whole] = Determiner(SOME._replace(is_part=True))
        elif s.tags[whole] != "PROPN":
            s.determiners.setdefault(whole, Determiner(A_PORTION))
        measure = Link("measure", self.term(head, quantifier))
        return map_heads(self.noun_phrase(whole), lambda noun: noun.with_link(measure))

    def noun_links(self, head: int, role: Role, others: list[int]) -> list[Link]:
        """A noun and its conjuncts, with their prepositions."""
        s = self._sentence
        marker = s.marker(head, "case") if role == "oblique" else ""
        is_relational = s.lemmas[head] in RELATIONAL_NOUNS and head not in s.determiners
        if marker and (is_relational or s.words[head] == "exception"):
            for inner in [x for x in s.labelled(head, "nmod") if s.marker(x, "case") == "of"][:1]:
                s.take(head, [inner])
                s.move(s.labelled(head, "nmod", "obl", "acl", "advmod"), head, inner)
                marker, head, others = f"{marker} {s.lemmas[head]} of", inner, s.conjuncts(inner)
        if marker and f"{marker} {s.words[head]}" in EMPHATIC:
            s.determiners.pop(head, None)
            return list(self.term(head).links)
        if marker and any(s.labelled(other, "case") for other in others):  # "on grass or in sand"
            places = [head, *others]
            links = [self.noun_links(place, role, []) for place in places]
            return as_links(s.coordinated(places, [join("and", map(being, x)) for x in links]))

        form = self.noun_phrase(head) if others else self.noun(head, s.determiners.get(head))
        if marker == "with" and isinstance(form, Negation):
            marker, form = "without", form.body
        elif marker == "than" and isinstance(form, Term) and form.quantifier is ANY:
            form = form._replace(quantifier=EVERY)
        parts = (form,) if marker in ("without", "between") else conjuncts(form)
        fixed = bool(marker) and _is_fixed(s, head, marker)
        return [Link(role, part, marker, fixed) for part in parts]


def _is_fixed(sentence: Sentence, noun: int, marker: str) -> bool:
    """Whether a prepositional phrase does more than add a detail."""
    if marker in FIXED_PREPOSITIONS or noun in sentence.restricting:
        return True
    head, determiner = sentence.heads[noun], sentence.determiners.get(noun)
    if noun < head and sentence.lemmas[noun] in VIEWPOINTS:
        return True
    if marker in ("in", "out of") and determiner and determiner.quantifier.force == "number":
        start = min(sentence.labelled(noun, "case"), default=0)
        return start > 0 and sentence.tags[start - 1] == "NUM"  # "one in ten people"
    if marker == "with" and sentence.lemmas[noun] in CONSENTS:
        return "MD" in sentence.fine_tags
    if marker == "in":  # He may well have acted in a film.
        return sentence.lemmas[noun] in IMAGINED_PLACES and (noun < head or not determiner)
    if marker == "for":  # "tall for a jockey"
        return sentence.tags[head] == "ADJ" and determiner == Determiner(A)
    return marker == "without" and noun < head  # "Without help, he dies."
