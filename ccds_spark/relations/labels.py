"""The relations that may hold from a word x to a word y."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ccds_spark._util.arrays import Floats


class Label(IntEnum):
    SYNONYM = 0
    HYPERNYM = 1  # y is the more general: dog, animal
    HYPONYM = 2
    ANTONYM = 3
    SIBLING = 4
    PART_OF = 5  # x is the part: wheel, car
    UNRELATED = 6
    HAS_PART = 7  # Only the reverse of PART_OF. Users see it as unrelated.

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


SHOWN = {str(label): label for label in Label if label != Label.HAS_PART}
"""The relations that users see, by name."""

ENTAILING = [Label.SYNONYM, Label.HYPERNYM]

CONVERSE = np.array([0, 2, 1, 3, 4, 7, 6, 5])
"""For each relation from x to y, the one that then holds from y to x."""


class WordRelation(NamedTuple):
    """How x relates to y. They are the words whose evidence was used."""

    x: str
    y: str
    probabilities: Floats  # of each `Label`
    thin: bool = False  # whether the corpus says little about one of them
    source: str = "corpus"  # or "spelling", "WordNet", or the name of the user's table
    why: str = ""  # if a compound's head decided, and not the classifier

    @property
    def label(self) -> Label:
        """The likeliest relation that users see."""
        return Label(int(self.shown.argmax()))

    @property
    def shown(self) -> Floats:
        """The probability of each relation in `SHOWN`."""
        shown = self.probabilities[: Label.HAS_PART].copy()
        shown[Label.UNRELATED] += self.probabilities[Label.HAS_PART]
        return shown

    @property
    def entails(self) -> float:
        """The probability that x entails y."""
        return float(self.probabilities[Label.SYNONYM] + self.probabilities[Label.HYPERNYM])

    @property
    def entailed(self) -> float:
        """The probability that y entails x."""
        return float(self.probabilities[Label.SYNONYM] + self.probabilities[Label.HYPONYM])

    def reversed(self) -> "WordRelation":
        return self._replace(x=self.y, y=self.x, probabilities=self.probabilities[CONVERSE])


def certainly(label: Label) -> Floats:
    return np.eye(len(Label))[label]


def believed(probabilities: Floats, belief: float) -> Floats:
    """What is not believed goes to "unrelated"."""
    return belief * probabilities + (1 - belief) * certainly(Label.UNRELATED)
