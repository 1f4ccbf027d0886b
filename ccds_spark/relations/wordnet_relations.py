"""The relations between words that WordNet's pointers between synsets imply."""

from collections.abc import Iterator
from functools import lru_cache

from ccds_spark.relations.labels import CONVERSE, Label
from ccds_spark.relations.wordnet import Key, WordNet

_UP, _DOWN, _WHOLES = ("@", "@i"), ("~", "~i"), ("#p", "#m", "#s")


class WordNetRelations:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self.relatives = lru_cache(1 << 15)(self._relatives)

    def between(self, x: str, y: str) -> dict[Label, float]:
        """Each relation that holds in some senses, with the chance that those senses are meant."""
        found: dict[Label, float] = {}
        for first, x_share in self.wordnet.senses(x).items():
            for second, y_share in self.wordnet.senses(y).items():
                if forward := self.relatives(first).get(second):
                    label = forward[0]
                elif back := self.relatives(second).get(first):
                    label = Label(CONVERSE[back[0]])
                else:
                    continue
                found[label] = found.get(label, 0) + x_share * y_share
        return found

    def _relatives(self, key: Key) -> dict[Key, tuple[Label, int]]:
        """The relation to each other synset, and how many pointers away it is. None leads down."""
        found: dict[Key, tuple[Label, int]] = {}
        for label, steps, targets in self._paths(key):
            for target in targets:
                found.setdefault(target, (label, steps))
        return found

    def _paths(self, key: Key) -> Iterator[tuple[Label, int, list[Key]]]:
        """Where two paths reach one synset, the first is the one that counts."""
        follow, satellite = self.wordnet.follow, self.wordnet.synset(key).satellite
        yield Label.SYNONYM, 0, [key]
        yield Label.ANTONYM, 1, follow([key], "!")
        # "Huge" is a satellite of "large": it entails that, and is opposed to all that is small.
        heads = follow([key], "&") if satellite else [key]
        yield Label.HYPERNYM, 1, heads
        yield Label.ANTONYM, 2, follow(heads, "!")
        yield Label.ANTONYM, 3, follow(follow(heads, "!"), "&")
        yield Label.SYNONYM, 1, follow([key], "$") + (follow([key], "^") if key[0] == "a" else [])
        parents = level = follow([key], *_UP)
        seen, steps = {key}, 1
        while level := [each for each in dict.fromkeys(level) if each not in seen]:
            yield Label.HYPERNYM, steps, level
            seen.update(level)
            level, steps = follow(level, *_UP), steps + 1
        if key[0] == "v":  # To swell is to increase, and so it is opposed to decreasing.
            yield Label.ANTONYM, 2, follow(parents, "!")
        yield Label.PART_OF, 1, follow([key], *_WHOLES)
        yield Label.SIBLING, 2, follow(parents, *_DOWN)
