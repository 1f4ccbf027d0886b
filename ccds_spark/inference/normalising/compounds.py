"""Find the compounds, names and particle verbs that are words of their own."""

from collections.abc import Callable
from typing import TypeAlias

from ccds_spark.inference.forms import Compound
from ccds_spark.inference.normalising.sentence import Sentence
from ccds_spark.inference.signatures.modifiers import NON_COMMITTAL

Knows: TypeAlias = Callable[[str], bool]
"""Whether a word, such as `hot_dog/NOUN`, has evidence of its own."""


def compound_at(sentence: Sentence, head: int, knows: Knows) -> Compound | None:
    lemmas, tag = sentence.lemmas, sentence.tags[head]
    if tag == "VERB":
        for particle in sentence.labelled(head, "compound:prt"):
            if knows(word := f"{lemmas[head]}_{lemmas[particle]}/VERB"):
                return Compound(word, (lemmas[particle],))
    elif tag in ("NOUN", "PROPN"):
        if tag == "PROPN" and (names := [lemmas[x] for x in sentence.labelled(head, "flat")]):
            return Compound(f"{'_'.join([lemmas[head], *names])}/PROPN", tuple(names))
        start = head
        while start > max(0, head - 2) and sentence.labels[start - 1] in ("compound", "amod"):
            start -= 1
        if start < head:
            return noun_compound(lemmas[start:head], lemmas[head], tag, knows)
    return None


def noun_compound(modifiers: list[str], noun: str, tag: str, knows: Knows) -> Compound | None:
    """The longest known compound that a noun makes with the lemmas just before it.

    >>> noun_compound(["big", "hot"], "dog", "NOUN", {"hot_dog/NOUN"}.__contains__)
    Compound(word='hot_dog/NOUN', modifiers=('hot',))
    """
    if not NON_COMMITTAL.isdisjoint(modifiers):  # An assistant professor is no professor.
        return None
    for start in range(len(modifiers)):
        lemma = "_".join([*modifiers[start:], noun])
        for each in (tag, "NOUN" if tag == "PROPN" else "PROPN"):
            if knows(f"{lemma}/{each}"):
                return Compound(f"{lemma}/{each}", tuple(modifiers[start:]))
    return None
