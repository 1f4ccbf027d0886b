"""From the text of a pair to two phrases, settling ambiguity with the store's counts."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from math import log, log1p

from ccds_spark.errors import Cause, Unscorable
from ccds_spark.syntax.phrases import closed, coordination
from ccds_spark.syntax.phrases.compounds import compound, with_units
from ccds_spark.syntax.phrases.grammar import Grammar, Reading
from ccds_spark.syntax.phrases.shapes import SHAPES, check_shape, shape_of
from ccds_spark.syntax.phrases.tokens import Token, candidates, tokenise, unknown
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Phrase
from ccds_spark.syntax.words import Relation, WordCounts

_READINGS = 8  # kept for each side

# Log odds.
_SAME_SHAPE = log(1000)  # that the two sides of a pair have one shape
# Single words differ more often, and a tag that is forced on one is likely a tagger's slip.
_SAME_TAG: dict[str | None, float] = {"noun": 4.0, "verb": 3.5, "adjective": 3.5, "adverb": 3.5}
_BOTH_NOMINAL = log(15)  # for a noun with modifiers, against a bare noun
_DECISIVE = log(100)  # a lead that argument counts are not asked to overturn
_ATTESTED = 1.0  # for a link that the corpus has at all


class Reader:
    """Reads pairs, and remembers the latest phrases, which tend to come again."""

    def __init__(self, lexicon: WordCounts) -> None:
        remembered = lru_cache(maxsize=1 << 6)  # More would keep the garbage collector busy.
        self._readings = remembered(partial(_readings, Grammar(lexicon)))
        self._evidence = remembered(partial(_evidence, lexicon))

    def pair(
        self, premise: str, hypothesis: str, shape: str | None = None
    ) -> tuple[Phrase, Phrase]:
        """The likeliest reading of a pair. Raises `Unscorable`, with the reason, if it has none."""
        shape = check_shape(shape)
        sides = tokenise(premise), tokenise(hypothesis)
        _check_owners(*sides)
        order = -1 if hypothesis < premise else 1  # the same both ways, so that ties break alike
        left, right = (self._readings(shape, *tokens) for tokens in sides[::order])
        chosen = _choose(left, right, self._evidence)
        for reading in chosen:
            if reading.objection:
                raise Unscorable(reading.objection)
        first, second = chosen[::order]
        return first.phrase, second.phrase


def read_word(lexicon: WordCounts, text: str) -> str:
    """The store's word for one word of text, tagged or not: "Dogs" gives "dog/NOUN"."""
    token, *others = with_units(lexicon, tokenise(text))
    for noun in candidates(lexicon, Token(others[0].form, "NOUN")) if len(others) == 1 else ():
        if lexicon.frequency(word := f"{token.form}_{noun.word}"):
            return word
    if others:
        raise Unscorable(Cause.UNREADABLE, shape="one word", text=text)
    if found := candidates(lexicon, token):
        return max(found, key=lambda candidate: candidate.score).word
    raise unknown(token)


def _check_owners(left: list[Token], right: list[Token]) -> None:
    """A possessive is read as "the", which is safe unless the hypothesis names a new owner."""
    a, b = (closed.POSSESSIVES.intersection(form for form, _ in side) for side in (left, right))
    if b - a:
        raise Unscorable(closed.unsupported("different possessives", ", ".join(sorted(a | b))))


def _check_words(lexicon: WordCounts, tokens: list[Token], shape: str | None) -> None:
    """Refuse a word that no model has a meaning for. A number that is a noun counts nothing."""
    for i, (form, tag) in enumerate(tokens):
        if tag not in ("NOUN", "VERB") and (refusal := closed.refusal(form)):
            placed = shape and len(tokens) == len(SHAPES[shape]) and SHAPES[shape][i] == "NOUN"
            if not (placed and form in closed.NUMBERS):
                raise Unscorable(closed.unsupported(refusal, form))
        if form.endswith("st") and (found := candidates(lexicon, tokens[i], running_text=True)):
            likeliest = max(found, key=lambda candidate: candidate.score)
            # The biggest dog is a big dog, but need not be the biggest animal.
            if likeliest.tag == "ADJ" and likeliest.inflected:
                raise Unscorable(closed.unsupported("superlative", form))


def _readings(grammar: Grammar, shape: str | None, *side: Token) -> list[Reading]:
    """One side's likeliest readings: at least one."""
    lexicon, tokens = grammar.lexicon, with_units(grammar.lexicon, side)
    if len(tokens) > 1:
        _check_words(lexicon, tokens, shape)
    running_text = any(form in closed.ONLY_FUNCTION for form, _ in tokens)
    conjuncts, connectives = coordination.split(tokens)
    choices = [grammar.readings(conjunct, running_text) for conjunct in conjuncts]
    found = coordination.combine(choices, connectives)
    fitting = [reading for reading in found if not shape or shape_of(reading.phrase) == shape]
    if fitting or (found and any(token.tag for token in tokens)):  # Tags outrank a shape.
        return sorted(fitting or found, key=lambda reading: -reading.score)[:_READINGS]
    raise _why_unread(lexicon, tokens, shape)


def _why_unread(lexicon: WordCounts, tokens: list[Token], shape: str | None) -> Unscorable:
    if shape and len(tokens) == len(SHAPES[shape]):
        for token, tag in zip(tokens, SHAPES[shape], strict=True):
            if not candidates(lexicon, wanted := Token(token.form, tag)):
                return unknown(wanted)
    text = " ".join(map(str, tokens))
    return Unscorable(Cause.UNREADABLE, shape=shape or "any supported shape", text=text)


def _choose(
    left: list[Reading], right: list[Reading], evidence: Callable[[Phrase], float]
) -> tuple[Reading, Reading]:
    if len(left) == len(right) == 1:
        return left[0], right[0]
    lefts, rights = ([(each, shape_of(each.phrase)) for each in side] for side in (left, right))
    pairs = [(a.score + b.score + _agreement(x, y), a, b) for a, x in lefts for b, y in rights]
    if [each.phrase for each in left] == [each.phrase for each in right]:
        pairs = [(score, a, b) for score, a, b in pairs if a.phrase == b.phrase]  # It is one text.
    floor = max(score for score, _, _ in pairs) - _DECISIVE
    close = [pair for pair in pairs if pair[0] >= floor]
    if len(close) > 1:
        close = [(score + evidence(a.phrase) + evidence(b.phrase), a, b) for score, a, b in close]
    return max(close, key=lambda pair: pair[0])[1:]


def _agreement(left: str | None, right: str | None) -> float:
    """Log odds for a pair of shapes."""
    if left == right:
        return _SAME_TAG.get(left, _SAME_SHAPE)
    return _BOTH_NOMINAL if {left, right} == {"an", "noun"} else 0.0


def _evidence(lexicon: WordCounts, phrase: Phrase) -> float:
    """Log odds for a reading, from how often the corpus links its words in the same way."""
    counts = [lexicon.argument_count(*link) for link in _links(phrase)]
    if isinstance(phrase, NounPhrase) and not phrase.adjectives[-1].endswith("/ADJ"):
        counts.append(lexicon.frequency(compound(phrase) or ""))
    return sum(_ATTESTED + log1p(count) for count in counts if count)


def _links(phrase: Phrase) -> Iterator[tuple[str, Relation, str]]:
    if isinstance(phrase, Coordination):
        yield from _links(phrase.left)
        yield from _links(phrase.right)
    elif isinstance(phrase, NounPhrase):
        yield from ((adjective, Relation.MODIFIED, phrase.noun) for adjective in phrase.adjectives)
    elif isinstance(phrase, Clause):
        for relation, noun in (Relation.SUBJECT, phrase.subject), (Relation.OBJECT, phrase.object):
            if noun:
                yield phrase.verb, relation, noun.noun
                yield from _links(noun)
