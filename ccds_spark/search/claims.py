"""From a claim to queries of the index."""

from typing import NamedTuple

from ccds_spark._util.arrow import from_strings
from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.errors import Reason, Unscorable
from ccds_spark.inference.proofs import THRESHOLD, prove
from ccds_spark.inference.reading import MAX_HYPOTHESIS_CHARACTERS, parse_texts, read_trees
from ccds_spark.relations.word_relations import WordRelations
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
    word: str  # as in `dog/NOUN`
    ids: dict[int, float]  # its own in the store, each with its weight
    downward: bool  # whether a broader word could stand for it, as after "no" or "every"
    needed: bool  # whether a sentence must have something in its place
    is_detail: bool  # whether it could be left out, as neither a subject nor a main verb can


class Claim(NamedTuple):
    words: list[ClaimWord]  # those to look up, in order
    negated: bool


def read_claim(text: str, meanings: WordMeanings, vocabulary: Vocabulary) -> Claim:
    if len(text) > MAX_HYPOTHESIS_CHARACTERS:
        raise Unscorable(f"the claim is over {MAX_HYPOTHESIS_CHARACTERS:,} characters")
    if is_tagged(text):
        raise Unscorable("a claim is plain text, with no tags such as /VERB")
    if text.rstrip().endswith("?"):
        raise Unscorable("a claim is a statement, and not a question")
    trees = parse_texts([text], meanings.parse)[text]
    if isinstance(trees, Reason):
        raise Unscorable(trees)
    ids = {
        (number, i): _own_ids(tree, i, vocabulary)
        for number, tree in enumerate(trees)
        for i, indexed in enumerate(is_indexed(from_strings(tree.words())).tolist())
        if indexed and tree.lemmas[i] not in NEGATIONS
    }
    if not ids:
        raise Unscorable("the claim needs a noun, name, verb, adjective or number to look up")
    rarest = sorted(ids, key=lambda at: vocabulary.frequencies[list(ids[at])].sum())[:MAX_WORDS]
    words = [_word(trees[n], i, ids[n, i], meanings.relations) for n, i in sorted(rarest)]
    return Claim(words, any(lemma in NEGATIONS for tree in trees for lemma in tree.lemmas))


def _own_ids(tree: Tree, i: int, vocabulary: Vocabulary) -> dict[int, float]:
    """A word of a tree, in each way that the corpus's annotator may have read it."""
    lemma, tag = tree.lemmas[i], tree.tags[i]
    spellings = sorted({tree.forms[i].lower(), lemma, *inflections(lemma, tag)})
    weights = {f"{each}/{other}": _OTHER_TAG for each in spellings for other in _OPEN_TAGS}
    weights[f"{lemma}/{tag}"] = 1.0
    return {found: p for word, p in weights.items() if (found := vocabulary.find(word)) is not None}


def _word(tree: Tree, i: int, ids: dict[int, float], relations: WordRelations) -> ClaimWord:
    """The word is swapped for an unknown one, and the proof shows what part it plays."""
    forms, lemmas = list(tree.forms), list(tree.lemmas)
    forms[i] = lemmas[i] = _UNHEARD_OF
    swapped = read_trees([tree._replace(forms=forms, lemmas=lemmas)], relations.knows)
    [proof] = prove(relations, [(swapped, read_trees([tree], relations.knows))])
    assert not isinstance(proof, Reason)  # Only bare phrases get one.
    swaps = [edit for edit, _ in proof.steps if _UNHEARD_OF in "".join(edit.words or ())]
    return ClaimWord(
        tree.forms[i].lower(),
        tree.words()[i],
        ids,
        downward=any(edit.position.is_swapped for edit in swaps),
        needed=proof.score < THRESHOLD and tree.lemmas[i] not in _PRONOUN_NOUNS,
        is_detail=not tree.labels[i].startswith(("root", "nsubj")),
    )


def queries(
    claim: Claim, label: str | None, vocabulary: Vocabulary, expander: Expander
) -> list[Query]:
    """For sentences that affirm what the claim speaks of, and for those that deny it."""
    relatives = [(word, expander.relatives(word.word)) for word in claim.words]
    plain, negated = [], []
    for word, (narrower, broader, _) in relatives:
        # What holds of all dogs, or of no dog, holds of old ones.
        optional = not word.needed or (word.downward and word.is_detail)
        negated.append(Slot(_greatest([word.ids, narrower, broader]), optional))
        upward = Slot(_greatest([word.ids, narrower]), not word.needed)
        plain.append(negated[-1] if word.downward and not claim.negated else upward)

    affirming, denying = [Query(plain, is_strict=claim.negated)], []
    negation = Slot.of(vocabulary, (f"{lemma}/{tag}" for lemma in NEGATIONS for tag in TAGS))
    for i, (word, (_, _, opposite)) in enumerate(relatives):
        if i == 0 or not word.is_detail:
            denying.append(Query([*negated[:i], negation, *negated[i:]], is_strict=True))
        if opposite and not word.word.endswith("/NOUN"):  # A man may run while a woman runs.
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
