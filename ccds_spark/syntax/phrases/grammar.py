"""Every reading of a phrase that has no connective, found by a small automaton."""

from functools import lru_cache, partial
from math import log
from typing import NamedTuple

from ccds_spark.errors import Reason
from ccds_spark.syntax.phrases import closed
from ccds_spark.syntax.phrases.tokens import Candidate, Token, candidates, unknown
from ccds_spark.syntax.phrases.tree import Clause, NounPhrase, Phrase, Word
from ccds_spark.syntax.words import WordCounts

# Log odds.
_COMPOUND = log(0.2)  # that a noun modifies a noun
_PLURAL_COMPOUND = log(1e-3)  # that a plural one does
_NOT_ADJECTIVE = log(1e-2)  # that a modifier which can be an adjective is a noun
_NOT_FUNCTION = log(1e-2)  # that "will" or "being" is a content word

# A verb's category is its form. The lemma is "verb".
_ANY_VERB = {"verb": "verb", "verb-s": "verb", "verb-ing": "verb", "verb-ed": "verb"}
_AUXILIARIES = {"will": "will", "modal": "will", "have": "have", "be": "be"}


def _noun_phrase(role: str) -> dict[str, str]:
    return {"determiner": f"in {role}", "modifier": f"in {role}", "noun": role}


# For each state, the state that each category of word leads to.
_MOVES: dict[str, dict[str, str]] = {
    "start": {**_noun_phrase("subject"), **_ANY_VERB, "adverb": "fronted", "to": "will",
              "will": "will", "modal": "will", "have": "have"},
    "fronted": {"determiner": "in subject", **_ANY_VERB, "adverb": "fronted"},
    "in subject": {"modifier": "in subject", "noun": "subject"},
    "subject": {**_ANY_VERB, **_AUXILIARIES, "participle": "bare passive", "adverb": "subject"},
    "will": {"verb": "verb", "have": "have", "be": "be", "adverb": "will"},
    "have": {"participle": "verb", "be": "be", "adverb": "have"},
    "be": {"verb-ing": "verb", "participle": "passive", "be": "be", "adverb": "be"},
    "verb": {**_noun_phrase("object"), "adverb": "end"},
    "in object": {"modifier": "in object", "noun": "object"},
    "object": {"adverb": "end"},
    "bare passive": {"by": "by"},
    "passive": {"by": "by", "adverb": "passive"},
    "by": _noun_phrase("object"),
    "end": {"adverb": "end"},
}  # fmt: skip
_FINAL = {"subject", "verb", "object", "passive", "end"}


class Reading(NamedTuple):
    score: float  # a log-likelihood, comparable between the readings of one text
    phrase: Phrase
    passive: bool = False
    objection: Reason | None = None  # why the phrase is unscorable, if this is what it means


class _Option(NamedTuple):
    category: str
    word: str
    score: float


class Grammar:
    """Remembers what each token can be, as phrases share most of their words."""

    def __init__(self, lexicon: WordCounts) -> None:
        self.lexicon = lexicon
        remembered = lru_cache(maxsize=1 << 16)
        self._alone = remembered(partial(_alone, lexicon))
        self._options = remembered(partial(_options, lexicon))

    def readings(self, tokens: list[Token], running_text: bool) -> list[Reading]:
        """The grammatical readings of some tokens. An unknown one raises `Unscorable`."""
        if len(tokens) == 1:
            return self._alone(tokens[0], running_text)

        paths: list[tuple[str, tuple[tuple[str, _Option], ...]]] = [("start", ())]
        for token in tokens:
            options = self._options(token, running_text)
            paths = [
                (after, (*steps, (after, option)))
                for state, steps in paths
                for option in options
                if (after := _MOVES[state].get(option.category))
            ]
        built = (_build(steps) for state, steps in paths if state in _FINAL)
        return [reading for reading in built if reading]


def _alone(lexicon: WordCounts, token: Token, running_text: bool) -> list[Reading]:
    if found := candidates(lexicon, token, running_text):
        return [Reading(candidate.score, Word(candidate.word)) for candidate in found]
    raise unknown(token)


def _options(lexicon: WordCounts, token: Token, running_text: bool) -> list[_Option]:
    options, penalty = [], 0.0
    if token.may_be_function_word and token.form in closed.FUNCTION_WORDS:
        options.append(_Option(closed.FUNCTION_WORDS[token.form], token.form, 0.0))
        if token.form in closed.ONLY_FUNCTION:
            return options
        penalty = _NOT_FUNCTION
    found = candidates(lexicon, token, running_text)
    for candidate in found:
        score = candidate.score + penalty
        options += [
            _Option(category, candidate.word, score) for category in _categories(token, candidate)
        ]
    if modifiers := [candidate for candidate in found if candidate.tag in ("ADJ", "NOUN")]:
        # Only one, or a run of modifiers would double the paths at each word.
        chosen = max(modifiers, key=lambda s: s.score + (_NOT_ADJECTIVE if s.tag == "NOUN" else 0))
        options.append(
            _Option("modifier", chosen.word, max(map(_as_modifier, modifiers)) + penalty)
        )
    if not options:
        raise unknown(token)
    return options


def _as_modifier(candidate: Candidate) -> float:
    if candidate.tag == "ADJ":
        return candidate.score
    return candidate.score + (_PLURAL_COMPOUND if candidate.inflected else _COMPOUND)


def _categories(token: Token, candidate: Candidate) -> tuple[str, ...]:
    if candidate.tag == "ADJ":
        return ()
    if candidate.tag != "VERB":
        return ("adverb",) if candidate.tag == "ADV" else ("noun",)
    if not candidate.inflected:
        # A tagged lemma may stand for any form.
        either = token.tag or token.form in closed.BARE_PARTICIPLES
        return ("verb", "participle") if either else ("verb",)
    if token.form.endswith("ing"):
        return ("verb-ing",)
    return ("verb-s",) if token.form.endswith("s") else ("verb-ed", "participle")


def _build(steps: tuple[tuple[str, _Option], ...]) -> Reading | None:
    """The phrase that a path through the automaton stands for."""
    nouns: dict[str, NounPhrase] = {}
    modifiers: tuple[str, ...] = ()
    adverbs: tuple[str, ...] = ()
    verb, objection, passive, total = None, None, False, 0.0
    for state, (category, word, score) in steps:
        total += score
        if category == "noun":
            nouns[state], modifiers = NounPhrase(word, modifiers), ()
        elif category == "modifier":
            modifiers += (word,)
        elif category == "adverb":
            adverbs += (word,)
        elif category == "modal":
            objection = closed.unsupported("modal verb", word)
        elif category in _ANY_VERB or category == "participle":
            verb, passive = word, state != "verb"

    first, second = nouns.get("subject"), nouns.get("object")
    phrase: Phrase
    if verb and (first or second or adverbs):
        subject, object_ = (second, first) if passive else (first, second)
        phrase = Clause(subject, verb, object_, adverbs)
    elif verb:
        phrase = Word(verb)
    elif first and not adverbs:
        phrase = first if first.adjectives else Word(first.noun)
    else:
        return None
    return Reading(total, phrase, passive, objection)
