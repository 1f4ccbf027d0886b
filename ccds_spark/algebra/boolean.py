"""The Boolean algebra of 0/1 vectors (Cvetko-Vah et al., section 2).

>>> loves_and_sees, hates_and_sees = np.array([1, 0, 1, 0]), np.array([0, 1, 1, 0])
>>> meet(loves_and_sees, hates_and_sees), join(loves_and_sees, hates_and_sees)
(array([0, 0, 1, 0]), array([1, 1, 1, 0]))
"""

import numpy as np

from ccds_spark._util.arrays import Floats


def complement(x: Floats) -> Floats:
    """NOT."""
    return 1 - x


def meet(x: Floats, y: Floats) -> Floats:
    """AND."""
    return x * y


def join(x: Floats, y: Floats) -> Floats:
    """OR."""
    return x + y - x * y


def assertions(x: Floats) -> dict[int, bool] | None:
    """What a vector says of each property, where (1, 0) affirms one and (0, 1) denies it.

    A property that is ⊤ = (1, 1) drops out. One that is ⊥ = (0, 0) makes the whole false: None.

    >>> assertions(np.array([1, 1, 1, 0])), assertions(np.array([0, 0, 1, 0]))
    ({1: True}, None)
    """
    properties = np.reshape(x, (-1, 2))
    if not properties.any(axis=1).all():
        return None
    return {i: bool(yes) for i, (yes, no) in enumerate(properties) if yes != no}
