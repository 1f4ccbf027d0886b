"""The model `density`: each word's operator goes to the block that its grammatical role names."""

from collections import defaultdict

from ccds_spark.algebra.operators import Operator, join, mixture
from ccds_spark.composition.derivations import (
    ARGUMENTS,
    CONTENT_TAGS,
    Derivation,
    Link,
    Role,
    Text,
    connective,
    derive,
    is_negative,
)
from ccds_spark.composition.meanings import WordMeanings

_UNIVERSAL = ("every", "all", "each")
_ANYTHING = (
    "someone", "somebody", "something", "anyone", "anybody", "anything", "nobody", "nothing",
    "none", "there", "be",
)  # fmt: skip


def operator(words: WordMeanings, text: Text) -> Operator:
    """Every word of a bare phrase must have an operator. A sentence may have unknown words."""
    if not isinstance(text, Derivation):
        for word in text.words:
            words.lexicon.operators.of(word)
    return _compose(words, derive(text))


def _compose(words: WordMeanings, head: Derivation) -> Operator:
    links = [link for link in head.links if link.role is not Role.CONJUNCT]
    meaning = _word(words, head)
    if any(link.role in ARGUMENTS and is_negative(link.dependent) for link in links):
        meaning = _filled(words, meaning, links).negated()
    elif negations := [place for place, link in enumerate(links) if link.role is Role.NEGATION]:
        # What stands before both "not" and the head is outside its scope, as a subject is.
        inside = [x for place, x in enumerate(links) if place < negations[0] or not x.before]
        outside = [x for x in links[negations[0] :] if x.before]
        meaning = _filled(words, meaning, inside)
        meaning = _filled(words, meaning.negated() if len(negations) % 2 else meaning, outside)
    else:
        meaning = _filled(words, meaning, links)

    for link in head.links:
        if link.role is Role.CONJUNCT:
            other = _compose(words, link.dependent)
            if connective(link) == "and":
                meaning = mixture([meaning, other])
            else:
                meaning = join(meaning, other)
    is_universal = any(each.lemma in _UNIVERSAL for each in head.dependents(Role.FUNCTION))
    return meaning.negated() if is_universal else meaning


def _filled(words: WordMeanings, meaning: Operator, links: list[Link]) -> Operator:
    fillers = defaultdict(list)
    for link in links:
        if link.role not in (Role.FUNCTION, Role.NEGATION):
            filler = _compose(words, link.dependent)
            marker = link.marker.lemma if link.marker else ""
            # An argument's "no" negates the clause, but "with no hat" negates the hat alone.
            if marker == "without" or (link.role not in ARGUMENTS and is_negative(link.dependent)):
                filler = filler.negated()
            fillers[_role_name(link)].append(filler)
    for name, each in fillers.items():
        meaning = meaning.given(name, each)
    return meaning


def _role_name(link: Link) -> str:
    if link.role is Role.ADJUNCT and link.marker and not link.gap:
        return link.marker.lemma
    return "modifier" if link.role is Role.ADJECTIVE else link.role.name.lower()


def _word(words: WordMeanings, head: Derivation) -> Operator:
    if head.lemma in _ANYTHING:
        return Operator()
    if head.is_content:
        # The later readings are for a slip of the tagger.
        forms = head.lemma, head.form.lower()
        for word in head.word, *(f"{form}/{tag}" for form in forms for tag in CONTENT_TAGS):
            if words.lexicon.profiles.find(word) is not None:
                return Operator(words.lexicon.operators.of(word))
    # A number, a pronoun or an unknown word is a role of its own, which nothing else can fill.
    return Operator(roles={f"'{head.lemma}'": Operator(0.0)})
