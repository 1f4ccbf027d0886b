"""Sentences that show a word in use, or two words together."""

from collections.abc import Sequence

from ccds_spark.search.index import Query, SentenceIndex, Slot
from ccds_spark.store.text import Sentence
from ccds_spark.store.vocabulary import Vocabulary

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
    slots = [Slot.of(vocabulary, [word]) for word in words]
    orders = [slots, slots[::-1]]
    queries = [Query(order, weight=_UNLINKED) for order in orders]
    if kinds:
        queries += [Query([x, Slot.of(vocabulary, _LINKS), y]) for x, y in orders]
    candidates, _ = index.candidates(queries, _READ)
    clarity = {
        sentence: (-each.rank, abs(len(sentence.text) - _LENGTH))
        for each, sentence in zip(candidates, index.sentences(candidates), strict=True)
        if len(sentence.text) <= _LONGEST
    }
    distinct = {sentence.text: sentence for sentence in sorted(clarity, key=clarity.__getitem__)}
    return list(distinct.values())[:size]
