"""Sentences that show a word in use, or two words together."""

from collections.abc import Sequence
from itertools import chain

from ccds_spark.search.index import Query, Sentence, SentenceIndex, Slot
from ccds_spark.store.vocabulary import Vocabulary
from ccds_spark.syntax.words import TAGS, split

_READ = 30  # sentences, from which the clearest are chosen
_LENGTH = 90  # characters: enough to stand alone, and quick to read
_LONGEST = 300
# The indexed words of "animals such as dogs", "dogs and other animals" and the like.
_LINKS = "such/ADJ", "other/ADJ", "include/VERB", "especially/ADV", "call/VERB", "type/NOUN"
_UNLINKED = 0.9


def quote(
    index: SentenceIndex, vocabulary: Vocabulary, words: Sequence[str], size: int, kinds: bool
) -> list[Sentence]:
    """For one or two tagged words. With `kinds`, one's being a kind of the other comes first."""
    slots = [_slots(vocabulary, word) for word in words]
    orders = [slots, slots[::-1]]
    queries = [Query([*chain(*order)], _UNLINKED, is_strict=True) for order in orders]
    if kinds:
        link = Slot.of(vocabulary, _LINKS)
        queries += [Query([*x, link, *y], is_strict=True) for x, y in orders]
    candidates, _ = index.candidates(queries, _READ)
    clarity = {
        sentence: (-each.rank, abs(len(sentence.text) - _LENGTH))
        for each, sentence in zip(candidates, index.sentences(candidates), strict=True)
        if len(sentence.text) <= _LONGEST and all(_is_whole(word, sentence.text) for word in words)
    }
    distinct = {sentence.text: sentence for sentence in sorted(clarity, key=clarity.__getitem__)}
    return list(distinct.values())[:size]


def _slots(vocabulary: Vocabulary, word: str) -> list[Slot]:
    """The index has a compound's words one by one."""
    if vocabulary.find(word) is not None:
        return [Slot.of(vocabulary, [word])]
    parts = split(word)[0].split("_")
    return [Slot.of(vocabulary, (f"{part}/{tag}" for tag in TAGS)) for part in parts]


def _is_whole(word: str, text: str) -> bool:
    """Whether a compound's words stand together. Its last letter may change, as in "cities"."""
    lemma = split(word)[0]
    return "_" not in lemma or lemma.replace("_", " ")[:-1] in text.lower()
