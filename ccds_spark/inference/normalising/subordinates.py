"""Read the clauses that depend on a whole clause: conditions, causes, times and reports."""

from ccds_spark.inference.denials import denials
from ccds_spark.inference.forms import Form, Link, Subordination, heads, join, map_heads
from ccds_spark.inference.normalising import auxiliaries
from ccds_spark.inference.normalising.auxiliaries import is_habitual, tense_and_voice
from ccds_spark.inference.normalising.predicates import PredicateReader
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.polarity import FLAT
from ccds_spark.inference.signatures.subordinators import IF, SUBORDINATORS, TEMPORAL, Subordinator


class SubordinateReader(PredicateReader):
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
            if word:
                s.conditions.add(head)
                form = Subordination(_subordinator(s, head, word, form), self.statement(head), form)
            elif s.labels[head] == "parataxis" and _is_report(s, head):
                form = _reported(form, self.statement(head))
            else:
                form = join("and", [form, self.statement(head)])
        return form


def _subordinator(sentence: Sentence, head: int, word: str, main: Form) -> Subordinator:
    if word in TEMPORAL and tense_and_voice(sentence, head)[0] == "present":
        tense = heads(main)[0].tense
        if word in ("when", "where", "once") and tense != "past" and is_habitual(sentence, head):
            return IF
        if tense == "future":
            return Subordinator(word, FLAT, False, False)
    if word in ("until", "till") and tense_and_voice(sentence, head)[0] == "past":
        return Subordinator("until", FLAT, asserts_main=not denials(main))
    # "He died before he finished", and "he did not resign because he took bribes".
    if head > sentence.heads[head] and (word == "before" or (word == "because" and denials(main))):
        return SUBORDINATORS[word]._replace(asserts_clause=False)
    return SUBORDINATORS.get(word, Subordinator(word, FLAT, asserts_clause=word == "where"))


def _is_report(sentence: Sentence, head: int) -> bool:
    """As in *prices rose, he said*, unlike *prices rose; he left*."""
    first, last = sorted((head, sentence.heads[head]))
    has_object = sentence.labelled(head, "obj", "cop", "xcomp")
    return not has_object and ";" not in sentence.words[first:last]


def _reported(said: Form, saying: Form) -> Form:
    """*Prices rose, he said* is *he said that prices rose*."""
    return map_heads(saying, lambda verb: verb.with_link(Link("complement", said)))
