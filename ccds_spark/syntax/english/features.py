"""What the tagger and the argument finder share: hashed features, and their weights.

An *atom* is one integer fact, such as the next word. A *template* joins up to three atoms into a
feature, whose hash is a row of the weights. Weights are integers, so that results are the same
on every machine.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel

MARGIN = 2
"""Blank positions on each side of a sentence, so that no feature reads its neighbour."""


@cache
def load_weights(name: str) -> dict[str, Ints]:
    with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def parse_templates(atoms: Sequence[str], templates: Sequence[str]) -> Ints:
    """Three atom numbers for each template. A short template repeats its atoms."""
    names = [(template.split() * 3)[:3] for template in templates]
    return np.array([[atoms.index(name) for name in row] for row in names], np.uint8)


@kernel
def feature(salt: int, first: int, second: int, third: int, bits: int) -> np.uint64:
    """A multiplicative hash of three atoms."""
    mixed = (
        (salt + 1) * 0x2545F4914F6CDD1D
        + first * 0x5851F42D4C957F2D
        + second * 0x14057B7EF767814F
        + third * 0x369DEA0F31A53F85
    )
    return np.uint64(mixed) >> np.uint64(64 - bits)


def hash_strings(strings: pa.StringArray, start: int = 0, stop: int = 1 << 30) -> Ints:
    """A hash of bytes [start:stop] of each string. A negative start counts from the end."""
    strings = strings.cast(pa.string())
    if len(strings) == 0:
        return np.empty(0, np.int32)
    _, offsets, data = strings.buffers()
    # Copies are always writable; Numba would compile again for a read-only array.
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset).copy()
    hashes = np.empty(len(strings), np.int32)
    _fnv(np.frombuffer(data, np.uint8).copy(), bounds, start, stop, hashes)
    return hashes


@kernel
def _fnv(data: Ints, bounds: Ints, start: int, stop: int, hashes: Ints) -> None:
    for i in range(len(hashes)):
        first, end = bounds[i], bounds[i + 1]
        value = 0x811C9DC5
        for j in range(max(first, end + start) if start < 0 else first, min(end, first + stop)):
            value = (value ^ data[j]) * 0x01000193 & 0xFFFFFFFF
        hashes[i] = value


def spread(values: Ints, offsets: Ints, blank: int) -> tuple[Ints, Ints]:
    """The values with margins around every sentence, and each value's new position."""
    shifts = MARGIN * np.arange(1, len(offsets))
    positions = np.arange(len(values))
    positions += np.repeat(shifts, np.diff(offsets))
    spaced = np.full(len(values) + MARGIN * len(offsets), blank, np.int32)
    spaced[positions] = values
    return spaced, positions
