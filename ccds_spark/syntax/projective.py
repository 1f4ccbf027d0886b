"""The best projective tree under arc scores, for many sentences of one length at once."""

import numpy as np

from ccds_spark._util.arrays import Bools, Floats, Ints


def best_heads(scores: Floats) -> Ints:
    """Each token's head, from `scores[sentence, dependent, head]`. A root is its own head.

    >>> best_heads(np.array([[[1.0, 5.0], [3.0, 2.0]]])).tolist()
    [[1, 1]]
    """
    heads = scores.argmax(axis=2)
    # Each token's favourite head nearly always makes a tree, and then nothing can beat it.
    broken = ~is_projective_tree(heads)
    if broken.any():
        heads[broken] = _eisner(scores[broken])
    return heads


def is_projective_tree(heads: Ints) -> Bools:
    """For each row of heads, whether it has one root, no cycle and no arcs that cross."""
    count, length = heads.shape
    positions = np.arange(length, dtype=np.int16)
    is_root = heads == positions
    ancestors = (heads + length * np.arange(count)[:, None]).ravel()
    for _ in range(length.bit_length()):
        ancestors = ancestors[ancestors]
    is_tree = (is_root.sum(axis=1) == 1) & is_root.ravel()[ancestors].reshape(count, -1).all(axis=1)

    # The root's arc comes from before the sentence, so an arc that passes over the root crosses it.
    ends = np.where(is_root, -1, heads).astype(np.int16)
    left, right = np.minimum(ends, positions).T.copy(), np.maximum(ends, positions).T.copy()
    crosses = (left[:, None] < left) & (left < right[:, None]) & (right[:, None] < right)
    return is_tree & ~crosses.any(axis=(0, 1))


def _eisner(scores: Floats) -> Ints:
    """Eisner's (1996) algorithm, with one root.

    A chart is indexed by a span's width, then by the position of its head, then by sentence.
    `left` and `right` hold the best complete spans on each side of a head. `left_by_end` and
    `right_by_end` are the same spans by their far ends. In `left_arc` and `right_arc`, the far end
    is a dependent of the head.
    """
    count, length, _ = scores.shape
    charts = np.zeros((6, length, length, count), scores.dtype)
    left, right, left_by_end, right_by_end, left_arc, right_arc = charts
    for width in range(1, length):
        starts, ends = slice(length - width), slice(width, length)
        halves = (right[:width, starts] + left[width - 1 :: -1, ends]).max(axis=0)
        left_arc[width, ends] = halves + scores.diagonal(width, 1, 2).T
        right_arc[width, starts] = halves + scores.diagonal(-width, 1, 2).T
        spans = left_arc[1 : width + 1, ends] + left_by_end[width - 1 :: -1, starts]
        left[width, ends] = left_by_end[width, starts] = spans.max(axis=0)
        spans = right_arc[1 : width + 1, starts] + right_by_end[width - 1 :: -1, ends]
        right[width, starts] = right_by_end[width, ends] = spans.max(axis=0)
    totals = left_by_end[:, 0] + right_by_end[::-1, -1] + scores.diagonal(0, 1, 2).T
    roots = totals.argmax(axis=0).tolist()
    return np.array([_read_chart(charts[..., i], root) for i, root in enumerate(roots)])


def _read_chart(charts: Floats, root: int) -> list[int]:
    left, right, left_by_end, right_by_end, left_arc, right_arc = charts
    heads = [root] * len(left)
    spans = [(root, 0), (root, len(heads) - 1)]  # complete spans: the head, and the far end
    while spans:
        head, end = spans.pop()
        width = abs(end - head)
        if width == 0:
            continue
        arc, rest, side = (
            (right_arc, right_by_end, 1) if end > head else (left_arc, left_by_end, -1)
        )
        reach = 1 + int((arc[1 : width + 1, head] + rest[width - 1 :: -1, end]).argmax())
        child = head + side * reach
        heads[child] = head
        first, last = sorted((head, child))
        cut = first + int((right[:reach, first] + left[reach - 1 :: -1, last]).argmax())
        spans += [(child, end), (first, cut), (last, cut + 1)]
    return heads
