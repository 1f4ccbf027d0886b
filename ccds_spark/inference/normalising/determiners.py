"""Find each noun's determiner, from the words themselves.

Parsers disagree on the inside of *no more than five* or *at least a few*. So only the attachment
of a determiner's last word is trusted.
"""

from typing import NamedTuple

from ccds_spark.inference.normalising import numbers
from ccds_spark.inference.signatures.determiners import (
    ANY,
    APPROXIMATORS,
    BOUNDS,
    DETERMINERS,
    NEGATIVE_DETERMINERS,
    A,
    Force,
    Quantifier,
)
from ccds_spark.inference.signatures.polarity import FLAT, UP
from ccds_spark.syntax.trees import Tree

_LONGEST = 4  # words
_ONE = A._replace(name="one")
_FIRST_WORDS = {phrase.split()[0] for phrase in (*DETERMINERS, *BOUNDS, *APPROXIMATORS)}
_OPENINGS = {tuple(phrase.split()[:2]) for phrase in (*DETERMINERS, *BOUNDS)}
_BEFORE_NOUN = {"det", "det:predet", "nummod", "amod", "advmod", "compound", "cc:preconj"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod", "conj", "root", "appos")


class Determiner(NamedTuple):
    quantifier: Quantifier
    negation: str = ""  # the word, if it is *no* or the like


_ARTICLES = {word: Determiner(DETERMINERS[word]) for word in ("a", "an", "the")}


def find_determiners(tree: Tree, words: list[str]) -> tuple[dict[int, Determiner], dict[int, int]]:
    """Each noun's determiner; and for each word of a determiner, its noun.

    In *some of the dogs* or *two ran*, the determiner's last word counts as the noun.
    """
    found: dict[int, Determiner] = {}
    nouns: dict[int, int] = {}
    end = 0
    for start, word in enumerate(words):
        if start < end or (word not in _FIRST_WORDS and tree.tags[start] != "NUM"):
            continue
        if word in _ARTICLES and tree.labels[start] == "det" and tree.heads[start] not in found:
            # This is by far the commonest case, and needs no search.
            head = tree.heads[start]
            if head > start and (word, words[start + 1]) not in _OPENINGS:
                found[head], nouns[start] = _ARTICLES[word], head
                continue
        if word == "only" and words[start - 1] == "not":
            continue
        if word in ("each", "one") and words[start + 1 : start + 2] in (["other"], ["another"]):
            continue
        quantifier, stop = _longest_match(tree, words, start)
        noun = _noun(tree, words, start, stop - 1) if quantifier else None
        if quantifier is None or noun is None:
            continue
        end = stop
        for position in range(start, stop):
            if position != noun:
                nouns[position] = noun
        is_negative = word in NEGATIVE_DETERMINERS and stop == start + 1
        # Of two determiners the first decides, as in "all three", unless it is "the" or "a".
        earlier = found.get(noun)
        if earlier is None or earlier.quantifier.force in ("definite", "indefinite"):
            found[noun] = Determiner(quantifier, word if is_negative else "")
    return found, nouns


def _longest_match(tree: Tree, words: list[str], start: int) -> tuple[Quantifier | None, int]:
    word = words[start]
    is_opening = tuple(words[start : start + 2]) in _OPENINGS
    if not is_opening and word in _ARTICLES:
        return DETERMINERS[word], start + 1
    if word == "little" and not _is_quantity(tree, start):
        return None, start
    if words[start : start + 2] == ["all", "but"]:
        number, end = _number(tree, words, start + 2)
        if number is not None:
            return Quantifier(f"all but {number:.15g}", "other", FLAT, FLAT), end
    is_approximate = word in APPROXIMATORS and tree.labels[start] != "case" and not is_opening
    if is_approximate and start + 1 < len(words):
        exact, stop = _longest_match(tree, words, start + 1)
        if exact is None or exact is ANY or exact.force in ("definite", "indefinite"):
            return None, start
        return Quantifier(f"about {exact.name}", "other", FLAT), stop
    longest = _LONGEST if is_opening else 1
    for stop in range(min(start + longest, len(words)), start, -1):
        phrase = " ".join(words[start:stop])
        is_preposition = stop == start + 1 and tree.labels[start] == "case"
        if phrase in BOUNDS and not is_preposition:
            number, end = _number(tree, words, stop)
            if number is not None:
                polarity, below, above = BOUNDS[phrase]
                least, most = max(0, number + below), number + above
                force: Force = "existential" if polarity is UP else "other"
                name = f"{phrase} {number:.15g}"
                return Quantifier(name, force, polarity, polarity, least, most), end
        if phrase in DETERMINERS and tree.tags[start] != "NUM":
            return DETERMINERS[phrase], stop
    number, end = _number(tree, words, start)
    if number is None:
        return None, start
    if number == 0:
        return Quantifier("0", "other", FLAT, FLAT, 0, 0), end
    return Quantifier(f"{number:.15g}", "number", least=number) if number != 1 else _ONE, end


def _is_quantity(tree: Tree, position: int) -> bool:
    """*Little water* is a quantity, unlike *a little dog* and *little dogs*."""
    noun = tree.heads[position]
    is_first = noun not in tree.heads[:position]
    return is_first and tree.fine_tags[noun] == "NN"


def _number(tree: Tree, words: list[str], start: int) -> tuple[float | None, int]:
    end = start
    while end < len(words) and tree.tags[end] == "NUM":
        end += 1
    return numbers.cardinal(words[start:end]) if end > start else None, end


def _noun(tree: Tree, words: list[str], first: int, last: int) -> int | None:
    """The noun of the determiner that spans these positions, if it has one."""
    head, label = tree.heads[last], tree.labels[last]
    if label in _BEFORE_NOUN and head > last:
        if label == "cc:preconj" or words[last] in ("both", "either", "neither"):
            is_correlative = any(
                of == head and name == "conj"
                for of, name in zip(tree.heads, tree.labels, strict=True)
            )
            if is_correlative:
                return None
        if label in ("det", "nummod") or tree.tags[head] in _NOMINAL:
            is_adverb = label == "advmod" and words[last] != "only"
            return None if is_adverb else head
    if not label.startswith(_ARGUMENTS):
        return None
    is_partitive = words[last + 1 : last + 2] == ["of"]
    # Alone, a number is more often a year or a label than a count, and "that" is a pronoun.
    is_counted = tree.tags[last] != "NUM" or label.startswith("nsubj") or first < last
    is_pronoun = words[last] in ("this", "that", "these", "those")
    return last if is_partitive or (is_counted and not is_pronoun) else None
