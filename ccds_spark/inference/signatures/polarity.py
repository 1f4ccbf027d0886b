"""A position is upward if a word there may be replaced by a more general one, downward if by a more
specific one, and flat if only by a synonym.
"""

from enum import StrEnum


class Polarity(StrEnum):
    UP = "upward"
    DOWN = "downward"
    FLAT = "flat"


UP, DOWN, FLAT = Polarity
