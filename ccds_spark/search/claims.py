"""From a claim to queries of the index."""

from collections.abc import Iterator
from typing import NamedTuple

from ccds_spark._util.arrow import from_strings
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference.proofs import THRESHOLD, prove
from ccds_spark.inference.reading import MAX_HYPOTHESIS_CHARACTERS, parse_texts, read_trees
from ccds_spark.search.expansion import Expander
from ccds_spark.search.index import Query, Slot
from ccds_spark.store.text import NEGATIONS, is_indexed
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.syntax.english.lemmas import inflections
from ccds_spark.syntax.phrases.bare import is_tagged
from ccds_spark.syntax.trees import Tree
from ccds_spark.syntax.words import TAGS

MAX_WORDS = 8
"""Only this many of a claim's words are looked up: the rarest. The scorer still reads them all."""

_OTHER_TAG = 0.8  # The weight of the claim's own word, where the corpus tagged it differently.
# By the label that is wanted, the weights of the queries for support and against. Contradictions
# are far rarer than support, and one such as "failed to pay" has only the claim's own words.
_SIDE_WEIGHTS = {None: (1, 0.4), "entailment": (1, 0), "contradiction": (0.2, 1)}
_OPPOSITE_FOR_NEGATION = 0.3  # "Closed" may give "not open", but seldom does.
_OPEN_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
_PRONOUN_NOUNS = ("person", "people")  # "She" may stand for these, and is not in the index.
_UNHEARD_OF = "zzyzzx"


class ClaimWord(NamedTuple):
    form: str
    lemma: str
    tag: str
    downward: bool  # whether a broader word could stand for it, as after "no" or "every"
    needed: bool  # whether a sentence must have something in its place
    is_detail: bool  # whether it could be left out, as neither a subject nor a main verb can


class Claim(NamedTuple):
    words: list[ClaimWord]  # those that are indexed, in order
    negated: bool


def read_claim(text: str, meanings: WordMeanings) -> Claim:
    if len(text) > MAX_HYPOTHESIS_CHARACTERS:
        raise Unscorable(f"the claim is over {MAX_HYPOTHESIS_CHARACTERS:,} characters")
    if is_tagged(text):
        raise Unscorable("a claim is plain text, with no tags such as /VERB")
    if text.rstrip().endswith("?"):
        raise Unscorable("a claim is a statement, and not a question")
    trees = parse_texts([text], meanings.parse)[text]
    if isinstance(trees, Reason):
        raise Unscorable(trees)
    words = [word for tree in trees for word in _words(tree, meanings)]
    if not words:
        raise Unscorable("the claim needs a noun, name, verb, adjective or number to look up")
    return Claim(words, any(lemma in NEGATIONS for tree in trees for lemma in tree.lemmas))


def _words(tree: Tree, meanings: WordMeanings) -> Iterator[ClaimWord]:
    """Each word is swapped for an unknown one, and the proof shows what part the word plays."""
    relations = meanings.relations
    indexed = is_indexed(from_strings(tree.words()))
    places = [i for i, lemma in enumerate(tree.lemmas) if indexed[i] and lemma not in NEGATIONS]
    claim = read_trees([tree], relations.knows)
    pairs = [(read_trees([_without(tree, i)], relations.knows), claim) for i in places]
    for i, proof in zip(places, prove(relations, pairs), strict=True):
        assert not isinstance(proof, Reason)  # Only bare phrases get one.
        swaps = [
            edit for edit, _ in proof.steps if edit.words and _UNHEARD_OF in "".join(edit.words)
        ]
        downward = any(edit.position.is_swapped for edit in swaps)
        needed = proof.score < THRESHOLD and tree.lemmas[i] not in _PRONOUN_NOUNS
        is_detail = not tree.labels[i].startswith(("root", "nsubj"))
        spelt = tree.forms[i].lower(), tree.lemmas[i], tree.tags[i]
        yield ClaimWord(*spelt, downward, needed, is_detail)


def _without(tree: Tree, position: int) -> Tree:
    forms, lemmas = list(tree.forms), list(tree.lemmas)
    forms[position] = lemmas[position] = _UNHEARD_OF
    return tree._replace(forms=forms, lemmas=lemmas)


def own_ids(word: ClaimWord, vocabulary: Vocabulary) -> dict[int, float]:
    """The word itself, as the corpus's annotator may have read it."""
    spellings = sorted({word.form, word.lemma, *inflections(word.lemma, word.tag)})
    weights = {f"{each}/{tag}": _OTHER_TAG for each in spellings for tag in _OPEN_TAGS}
    weights[f"{word.lemma}/{word.tag}"] = 1.0
    return {i: p for each, p in weights.items() if (i := vocabulary.find(each)) is not None}


def queries(
    claim: Claim, label: str | None, vocabulary: Vocabulary, expander: Expander
) -> list[Query]:
    """For sentences that affirm what the claim speaks of, and for those that deny it."""
    own = {word: own_ids(word, vocabulary) for word in claim.words}
    rarest = sorted(own, key=lambda word: vocabulary.frequencies[list(own[word])].sum())[:MAX_WORDS]
    words = [word for word in own if word in rarest]
    relatives = [expander.relatives(f"{word.lemma}/{word.tag}") for word in words]
    plain, negated = [], []
    for word, (narrower, broader, _) in zip(words, relatives, strict=True):
        # What holds of all dogs, or of no dog, holds of old ones.
        optional = not word.needed or (word.downward and word.is_detail)
        negated.append(Slot(_greatest([own[word], narrower, broader]), optional))
        upward = Slot(_greatest([own[word], narrower]), not word.needed)
        plain.append(negated[-1] if word.downward and not claim.negated else upward)

    affirming, denying = [Query(plain, is_strict=claim.negated)], []
    negation = Slot.of(vocabulary, (f"{lemma}/{tag}" for lemma in NEGATIONS for tag in TAGS))
    for i, (word, (_, _, opposite)) in enumerate(zip(words, relatives, strict=True)):
        if i == 0 or not word.is_detail:
            denying.append(Query([*negated[:i], negation, *negated[i:]], is_strict=True))
        if opposite and word.tag != "NOUN":  # A man may run while a woman runs.
            weight = _OPPOSITE_FOR_NEGATION if claim.negated else 1
            denying.append(Query([*plain[:i], Slot(opposite), *plain[i + 1 :]], weight, True))
    sides = (denying, affirming) if claim.negated else (affirming, denying)
    return [
        query._replace(weight=weight * query.weight)
        for side, weight in zip(sides, _SIDE_WEIGHTS[label], strict=True)
        for query in (side if weight else ())
    ]


def _greatest(weights: list[dict[int, float]]) -> dict[int, float]:
    return dict(sorted((item for each in weights for item in each.items()), key=lambda x: x[1]))
