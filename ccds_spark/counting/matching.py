"""Find the patterns in a text. Noun phrases are recognised from tags alone.

Of the cues that start at a token the longest wins, and its tokens start no other.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.jit import kernel
from ccds_spark.counting.cues import wordings
from ccds_spark.counting.patterns import ASIDE_OPENERS, KINDS, RULES, Pattern, Slot
from ccds_spark.counting.text import Text

MAX_LIST = 12
"""The most items that are read from a list."""

_RULES_EACH = 8  # room for the rules that share a cue

# What a token is to the matcher.
(OTHER, NOUN, KIND, ADJECTIVE, ADVERB, DETERMINER, VERB, PREPOSITION, OF, COMMA, AND, END,
 OPEN, CLOSE, QUOTE, HYPHEN) = range(16)  # fmt: skip

_TAG_ROLES = {
    "NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE, "NUM": ADJECTIVE, "ADV": ADVERB,
    "DET": DETERMINER, "VERB": VERB, "ADP": PREPOSITION,
}  # fmt: skip
_LEMMA_ROLES = {
    ",": COMMA, "and": AND, "or": AND, "of": OF, "(": OPEN, ")": CLOSE, '"': QUOTE, "'": QUOTE,
    "-": HYPHEN, **dict.fromkeys(("his", "her", "its", "their"), DETERMINER),
}  # fmt: skip


class Matcher:
    def __init__(self, words: pa.StringArray) -> None:
        """`words` has the `lemma/TAG` of each word id. A matcher keeps three bytes for each."""
        lemmas, tags = lemmas_and_tags(words)
        cues = [(cue, number) for number, rule in enumerate(RULES) for cue in wordings(rule.cue)]
        used = sorted({lemma for cue, _ in cues for lemma in cue})
        symbols = {lemma: symbol for symbol, lemma in enumerate(used, 1)}

        roles = look_up(lemmas, _LEMMA_ROLES)
        roles = np.where(roles, roles, look_up(tags, _TAG_ROLES))
        self._roles = np.where(look_up(words, {f"{k}/NOUN": 1 for k in KINDS}), KIND, roles)
        self._symbols = look_up(lemmas, symbols)
        self._openers = look_up(lemmas, dict.fromkeys(ASIDE_OPENERS, 1)) > 0
        self._comma = symbols[","]
        self._trie = trie([([symbols[lemma] for lemma in cue], rule) for cue, rule in cues])
        self._rules = np.array([(r.pattern, r.left, r.right, r.y == "left") for r in RULES])

    def rows(self, text: Text) -> Ints:
        """A column (Y, pattern, X) for each match."""
        line = _main_line(*text, self._roles, self._symbols, self._openers, self._comma)
        return _match(*line, *self._trie, self._rules).T


def lemmas_and_tags(words: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    parts = pc.split_pattern(words, "/", max_splits=1, reverse=True)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)


def look_up(strings: pa.StringArray, values: dict[str, int]) -> Ints:
    """Each string's value, or 0."""
    found = pc.index_in(strings, pa.array(list(values))).fill_null(len(values))
    return np.array([*values.values(), 0], np.uint8)[found.to_numpy()]


def trie(cues: list[tuple[list[int], int]]) -> tuple[Ints, Ints]:
    """For each node, the node that each symbol leads to, and the rules whose cue ends there.

    The root is 0, which also means no move. -1 means no more rules.
    """
    nodes: dict[tuple[int, ...], int] = {(): 0}
    for cue, _ in cues:
        for length in range(1, len(cue) + 1):
            nodes.setdefault(tuple(cue[:length]), len(nodes))
    moves = np.zeros((len(nodes), 256), np.int16)
    for path, node in list(nodes.items())[1:]:
        moves[nodes[path[:-1]], path[-1]] = node
    endings = np.full((len(nodes), _RULES_EACH), -1, np.int16)
    for cue, rule in cues:
        row = endings[nodes[tuple(cue)]]
        row[np.argmax(row < 0)] = rule
    return moves, endings


@kernel
def _main_line(
    words: Ints, offsets: Ints, roles: Ints, symbols: Ints, openers: Bools, comma: int
) -> tuple[Ints, Ints, Ints]:
    """Words, roles and symbols, less quotes, asides and the first halves of hyphenated words.

    An END stands on both sides of each sentence, so no walk along the line needs a bounds check.
    """
    size = len(words) + len(offsets)
    line = np.empty(size, np.int32), np.full(size, END, np.uint8), np.zeros(size, np.uint8)
    n = 1
    for sentence in range(len(offsets) - 1):
        first, stop, depth = n, offsets[sentence + 1], 0
        for i in range(offsets[sentence], stop):
            word = words[i]
            role, symbol = roles[word], symbols[word]
            if role == OPEN and not depth and i + 1 < stop and openers[words[i + 1]]:
                role, symbol = COMMA, comma
            if role == OPEN:
                depth += 1
            elif depth:
                depth -= role == CLOSE
            elif role == HYPHEN:
                n = max(n - 1, first)
            elif role != QUOTE:
                line[0][n], line[1][n], line[2][n] = word, role, symbol
                n += 1
        line[1][n], line[2][n] = END, 0
        n += 1
    return line[0][:n], line[1][:n], line[2][:n]


@kernel
def _match(
    words: Ints, roles: Ints, symbols: Ints, moves: Ints, endings: Ints, rules: Ints
) -> Ints:
    """A row for each match. A row of `rules` is a pattern, two slots, and whether Y is left."""
    found = []
    lefts, rights = np.empty(MAX_LIST, np.int64), np.empty(MAX_LIST, np.int64)
    free = 1  # the first token after the last cue
    for i in range(1, len(words) - 1):
        if _is_noun(roles[i - 1]) & _is_noun(roles[i]) & (not _is_noun(roles[i + 1])):
            found.append((words[i], Pattern.COMPOUND.value, words[i - 1]))
        if i < free or not symbols[i]:
            continue
        node, longest, end = moves[0, symbols[i]], 0, i + 1
        while node:
            if endings[node, 0] >= 0:
                longest, free = node, end
            node, end = moves[node, symbols[end]], end + 1
        for k in range(endings.shape[1]):
            rule = endings[longest, k]
            if rule < 0:
                break
            before = _before(roles, i - 1, rules[rule, 1], lefts)
            for b in range(_after(roles, free, rules[rule, 2], rights) if before else 0):
                for a in range(before):
                    y, x = (lefts[a], rights[b]) if rules[rule, 3] else (rights[b], lefts[a])
                    found.append((words[y], rules[rule, 0], words[x]))
    rows = np.empty((len(found), 3), np.int32)
    for n, row in enumerate(found):
        rows[n, 0], rows[n, 1], rows[n, 2] = row
    return rows


@kernel
def _before(roles: Ints, i: int, slot: int, heads: Ints) -> int:
    """Fill `heads` for a slot that ends at token i, and say how many there are."""
    if slot == Slot.VERB:
        heads[0] = _start(roles, i) - 1 if _is_noun(roles[i]) else i  # It may have an object.
        return 1 if roles[heads[0]] == VERB else 0
    n = 0
    while n < MAX_LIST and _is_noun(roles[i]):
        heads[n], n = i, n + 1
        if slot == Slot.NOUN:
            break
        i = _start(roles, i) - 1
        if slot == Slot.SUBJECT:
            if not (roles[i] == PREPOSITION or (roles[i] == OF and roles[i - 1] != KIND)):
                break
            n = 0
        elif roles[i] != COMMA:
            break
        i -= 1
    return n


@kernel
def _after(roles: Ints, i: int, slot: int, heads: Ints) -> int:
    """Likewise for a slot that starts at token i."""
    if slot == Slot.VERB:
        heads[0] = i + (roles[i] == ADVERB)
        return 1 if roles[heads[0]] == VERB else 0
    n, last = 0, slot == Slot.NOUN
    while n < MAX_LIST:
        head = _head(roles, i)
        if not head:
            break
        heads[n], n = head, n + 1
        i = head + 1 + (roles[head + 1] == COMMA)
        if last or (i == head + 1 and roles[i] != AND):
            break
        last = roles[i] == AND
        i += last
    return n


@kernel
def _start(roles: Ints, head: int) -> int:
    """Where a noun phrase starts: determiner? adjective* noun+."""
    i = head
    while _is_noun(roles[i - 1]):
        i -= 1
    while roles[i - 1] == ADJECTIVE:
        i -= 1
    return i - (roles[i - 1] == DETERMINER)


@kernel
def _head(roles: Ints, i: int) -> int:
    """The head of a noun phrase from token i, or 0: (determiner participle?)? modifier* noun+."""
    while True:
        if roles[i] == DETERMINER:
            i += 1 + (roles[i + 1] == VERB)
        while roles[i] == ADJECTIVE or roles[i] == ADVERB:
            joined = roles[i + 1] == COMMA or roles[i + 1] == AND  # "small, round fruit"
            i += 2 if joined and roles[i] == roles[i + 2] == ADJECTIVE else 1
        if not _is_noun(roles[i]):
            return 0
        while _is_noun(roles[i + 1]):
            i += 1
        if roles[i] != KIND or roles[i + 1] != OF:
            return i
        i += 2


@kernel
def _is_noun(role: int) -> bool:
    return (role == NOUN) | (role == KIND)
