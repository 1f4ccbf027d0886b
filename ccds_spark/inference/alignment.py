"""Which word of the premise must entail each word of the hypothesis.

Phrases are upward monotone: the premise may have modifiers, arguments and conjuncts to spare.
But a fake gun is no gun, so a word under such a modifier supports nothing.

>>> old_dog = NounPhrase("dog/NOUN", ("old/ADJ",))
>>> alignments(old_dog, Word("animal/NOUN"))
[(('dog/NOUN', 'animal/NOUN'),)]
>>> alignments(Word("dog/NOUN"), old_dog)
[((None, 'old/ADJ'),)]
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from typing import TypeAlias

from ccds_spark.syntax.phrases import closed
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase, Word

MAX_ALIGNMENTS = 256
"""Only long coordinations and runs of modifiers have more, and theirs are cut short."""

Step: TypeAlias = tuple[str | None, str]
"""A word of the premise, or None if it has none in that role, and a word of the hypothesis."""

Alignment: TypeAlias = tuple[Step, ...]
"""The steps that must all hold. A word that stays the same needs none."""


def alignments(premise: Phrase, hypothesis: Phrase) -> list[Alignment]:
    """The ways in which the premise could entail the hypothesis: at least one."""
    if isinstance(premise, Coordination) or isinstance(hypothesis, Coordination):
        return _coordinations(premise, hypothesis)
    if isinstance(premise, Word) and isinstance(hypothesis, Word):
        return _words([premise.word], hypothesis.word)
    have, wanted = _widen(premise), _widen(hypothesis)
    if isinstance(wanted, NounPhrase):
        nouns = [have] if isinstance(have, NounPhrase) else [have.subject, have.object]
        return _any(_noun_phrases(noun, wanted) for noun in nouns)
    if isinstance(have, NounPhrase):
        return _all([_words([], wanted.verb), *_arguments(have, have, wanted)])
    hedged = closed.NON_COMMITTAL & {*have.adverbs} - {*wanted.adverbs}
    return _all(
        [
            _words([] if hedged else [have.verb], wanted.verb),
            *_arguments(have.subject, have.object, wanted),
            *(_words(have.adverbs, adverb) for adverb in wanted.adverbs),
        ]
    )


@lru_cache(maxsize=1 << 12)  # Two long coordinations reach the same parts by many routes.
def _coordinations(premise: Phrase, hypothesis: Phrase) -> list[Alignment]:
    """The rules of the sequent calculus. *Or else* and *unless* count as *or*."""
    if isinstance(hypothesis, Coordination) and hypothesis.connective == "and":
        return _all([alignments(premise, part) for part in _parts(hypothesis)])
    if isinstance(premise, Coordination) and premise.connective != "and":
        return _all([alignments(part, hypothesis) for part in _parts(premise)])
    return _any(
        [
            *(alignments(part, hypothesis) for part in _parts(premise)),
            *(alignments(premise, part) for part in _parts(hypothesis)),
        ]
    )


def _parts(phrase: Phrase) -> tuple[Phrase, ...]:
    return (phrase.left, phrase.right) if isinstance(phrase, Coordination) else ()


def _widen(phrase: Word | NounPhrase | Clause) -> NounPhrase | Clause:
    if not isinstance(phrase, Word):
        return phrase
    is_verb = phrase.word.endswith("/VERB")
    return Clause(None, phrase.word, None) if is_verb else NounPhrase(phrase.word)


def _arguments(
    subject: NounPhrase | None, object_: NounPhrase | None, wanted: Clause
) -> list[list[Alignment]]:
    roles = (subject, wanted.subject), (object_, wanted.object)
    return [_noun_phrases(have, noun) for have, noun in roles if noun]


def _noun_phrases(have: NounPhrase | None, wanted: NounPhrase) -> list[Alignment]:
    if have is None or closed.NON_COMMITTAL & {*have.adjectives} - {*wanted.adjectives}:
        return [tuple((None, word) for word in wanted.words)]
    if wanted.noun.endswith("/ADJ"):  # "red car" entails "red".
        return _words(have.adjectives or [have.noun], wanted.noun)
    adjectives = (_words(have.adjectives, adjective) for adjective in wanted.adjectives)
    return _all([*adjectives, _words([have.noun], wanted.noun)])


def _words(have: Sequence[str], wanted: str) -> list[Alignment]:
    if wanted in have:
        return [()]
    return [((word, wanted),) for word in have] or [((None, wanted),)]


def _all(parts: Sequence[list[Alignment]]) -> list[Alignment]:
    """A choice from each part. A step that two parts need is needed once."""
    choices = islice(product(*parts), MAX_ALIGNMENTS)
    return [tuple(dict.fromkeys(chain(*choice))) for choice in choices]


def _any(options: Iterable[list[Alignment]]) -> list[Alignment]:
    """Shortest first, and only the empty alignment if there is one, since it cannot fail."""
    found = sorted(dict.fromkeys(chain(*options)), key=len)
    return found[:MAX_ALIGNMENTS] if found[0] else found[:1]
