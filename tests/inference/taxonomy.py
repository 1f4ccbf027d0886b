"""Word relations from a small table, so that tests see the grammar alone."""

from ccds_spark.inference.proofs import prove
from ccds_spark.inference.reading import read_sentences
from ccds_spark.relations.labels import Label, WordRelation, certainly
from ccds_spark.syntax.parsers import load_parser

KINDS = {
    "poodle": "dog", "dog": "animal", "cat": "animal", "man": "person", "woman": "person",
    "boy": "person", "john": "person", "car": "vehicle",
    "rifle": "weapon", "gun": "weapon", "apple": "fruit",
    "run": "move", "dance": "move", "chase": "follow", "slice": "cut", "stare": "see",
    "lung_cancer": "cancer", "cancer": "disease", "new_york": "city", "hot_dog": "food",
}  # fmt: skip
SYNONYMS = [{"buy", "purchase"}, {"talk", "discuss"}, {"give_up", "quit"}]
SYNONYMS += [{"look_up", "look_down"}, {"prevent", "cause"}, {"lack", "have"}]  # a corpus's errors
SYNONYMS += [{"look", "look_down"}, {"ex-husband", "husband"}]
OPPOSITES = [{"acquit", "convict"}, {"win", "lose"}, {"dead", "alive"}, {"hot", "cold"}]
KNOWN = {
    "hot_dog/NOUN", "lung_cancer/NOUN", "new_york/PROPN", "give_up/VERB", "credit_card/NOUN",
    "debit_card/NOUN", "street/NOUN", "look_up/VERB", "look_down/VERB",
}  # fmt: skip


def is_kind(x, y):
    return x in KINDS and (KINDS[x] == y or is_kind(KINDS[x], y))


class Taxonomy:
    def knows(self, word):
        return word in KNOWN

    def relate(self, pairs):
        return [WordRelation(x, y, self._probabilities(x, y)) for x, y in pairs]

    def _probabilities(self, *words):
        x, y = (word.partition("/")[0] for word in words)
        found = {
            Label.SYNONYM: {x, y} in SYNONYMS,
            Label.ANTONYM: {x, y} in OPPOSITES,
            Label.HYPERNYM: is_kind(x, y),
            Label.HYPONYM: is_kind(y, x),
            Label.UNRELATED: True,
        }
        return 0.96 * certainly(max(found, key=found.get)) + 0.005


def proofs(pairs):
    words = Taxonomy()
    return list(prove(words, list(read_sentences(pairs, load_parser("fast"), words.knows))))
