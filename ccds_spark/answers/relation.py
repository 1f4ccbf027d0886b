"""The answer to one question: how do these two words relate?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ccds_spark._util.display import Grid, Row
from ccds_spark.answers.shown import Shown
from ccds_spark.errors import Cause, Reason, Unscorable
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.scoring.interface import Pair
from ccds_spark.syntax.phrases.tree import NounPhrase, Phrase, Word, spell
from ccds_spark.syntax.words import split


@dataclass(frozen=True, repr=False)
class RelationAnswer(Shown):
    """How the first word relates to the second. Both are given as they were read."""

    first: str
    second: str
    label: str | None  # the likeliest relation
    probabilities: dict[str, float]
    entailment: float  # the probability that the first entails the second
    thin: bool
    source: str | None  # what decided: "corpus", "WordNet", the user's table, or "spelling"
    evidence: list[str]

    def grids(self) -> list[Grid]:
        caption = f"{self.first}, {self.second}: {self.label} (source: {self.source})"
        caption += "; the evidence is thin" if self.thin else ""
        ranked = sorted(self.probabilities.items(), key=lambda each: -each[1])
        relations = Grid(caption, [], [Row([f"{p:.3f}", name]) for name, p in ranked])
        evidence = Grid("Evidence", [], [Row([line]) for line in self.evidence])
        return [relations, evidence] if self.evidence else [relations]


def relation_answer(relations: WordRelations, pair: Pair) -> RelationAnswer:
    first, second = map(_as_word, pair.phrases)
    found = relations.explain(first, second)
    return RelationAnswer(
        first, second, found.label, found.probabilities, found.score, found.thin, found.source,
        found.evidence,
    )  # fmt: skip


def relation_labels(relations: WordRelations, pairs: Sequence[Pair]) -> list[str | None]:
    words = {}
    for row, pair in enumerate(pairs):
        with suppress(Unscorable):
            words[row] = _as_word(pair.phrases[0]), _as_word(pair.phrases[1])
    found = zip(words, relations.relate(list(words.values())), strict=True)
    labels = {row: str(each.label) for row, each in found if not isinstance(each, Reason)}
    return [labels.get(row) for row in range(len(pairs))]


def _as_word(phrase: Phrase) -> str:
    if isinstance(phrase, Word | NounPhrase):
        *modifiers, head = phrase.words
        return "_".join([*(split(word)[0] for word in modifiers), head])
    raise Unscorable(Cause.UNREADABLE, shape="a word or a compound", text=spell(phrase))
