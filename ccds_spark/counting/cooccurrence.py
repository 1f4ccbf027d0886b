"""Find pairs of words with one tag that a cue links, and runs of words that may be compounds."""

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel
from ccds_spark.counting.cues import CUE_RULES, Cue, wordings
from ccds_spark.counting.matching import lemmas_and_tags, look_up, trie
from ccds_spark.counting.text import Text
from ccds_spark.syntax.words import PARTICLES

# What a token is. The first four are the ones that are paired.
NOUN, VERB, ADJECTIVE, ADVERB, NAME, DETERMINER, PRONOUN, HYPHEN, END = range(1, 10)

_TAG_ROLES = {
    "NOUN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB, "PROPN": NAME, "DET": DETERMINER,
    "PRON": PRONOUN,
}  # fmt: skip
_LEMMA_ROLES = {"-": HYPHEN, **dict.fromkeys(("his", "her", "its", "their", '"'), DETERMINER)}
_PARTICLES = {f"{lemma}/{tag}": 1 for lemma in PARTICLES for tag in ("ADP", "ADV", "PART")}


class PairFinder:
    def __init__(self, words: pa.StringArray) -> None:
        """`words` has the `lemma/TAG` of each word id."""
        lemmas, tags = lemmas_and_tags(words)
        rules = [
            (rule.cue, between, before, after)
            for rule in sorted(CUE_RULES, key=lambda rule: not (rule.before or rule.after))
            for between in wordings(rule.between)
            for before in rule.before.split("|")
            for after in rule.after.split("|")
        ]
        used = sorted({lemma for _, between, *ends in rules for lemma in (*between, *ends)} | {""})
        symbols = {lemma: symbol for symbol, lemma in enumerate(used)}
        roles = look_up(lemmas, _LEMMA_ROLES)
        self._roles = np.where(roles, roles, look_up(tags, _TAG_ROLES))
        self._symbols, self._particles = look_up(lemmas, symbols), look_up(words, _PARTICLES)
        self._trie = trie([([symbols[w] for w in rule[1]], n) for n, rule in enumerate(rules)])
        self._rules = np.array([(cue, symbols[a], symbols[b]) for cue, _, a, b in rules])

    def pairs(self, text: Text) -> Ints:
        """A column (X, cue, Y) for each pair."""
        line, roles, symbols = _line(*text, self._roles, self._symbols)
        # Of a run of nouns, or of a hyphenated word, only the last word is paired.
        following = np.roll(roles, -1)
        nominal = (following == NOUN) | (following == NAME)
        heads = roles * ((roles <= ADVERB) & (following != HYPHEN) & ~(nominal & (roles == NOUN)))
        starts = np.flatnonzero((heads > 0) & (np.roll(symbols, -1) > 0))
        first, cue, second = _cued(starts, roles, symbols, *self._trie, self._rules)
        before, after = _repeats(line, roles, len(self._roles))
        first = np.concatenate([first, before - 1, before + 1])
        second = np.concatenate([second, after - 1, after + 1])
        cue = np.pad(cue, (0, 2 * len(before)), constant_values=Cue.PARALLEL)
        kept = (heads[first] > 0) & (heads[first] == heads[second]) & (line[first] != line[second])
        return np.stack([line[first[kept]], cue[kept], line[second[kept]]])

    def runs(self, text: Text) -> Ints:
        """A column of positions (head, first, second) for each run that may be a compound.

        `first` and `second` are its other words. They are the same, unless it is a name of three.
        """
        _, roles, particles = _line(*text, self._roles, self._particles)
        found = np.empty((3, len(roles)), np.int32)
        return found[:, : _runs(roles, particles, found)]


@kernel
def _line(words: Ints, offsets: Ints, roles: Ints, marks: Ints) -> tuple[Ints, Ints, Ints]:
    """Each token's word, role and mark, with an END on both sides of each sentence."""
    size = len(words) + len(offsets)
    line = np.full(size, -1, np.int32), np.full(size, END, np.uint8), np.zeros(size, np.uint8)
    for sentence in range(len(offsets) - 1):
        for i in range(offsets[sentence], offsets[sentence + 1]):
            word, n = words[i], i + sentence + 1
            line[0][n], line[1][n], line[2][n] = word, roles[word], marks[word]
    return line


@kernel
def _cued(
    starts: Ints, roles: Ints, symbols: Ints, moves: Ints, endings: Ints, rules: Ints
) -> Ints:
    """A column for each start that a cue follows: itself, the cue, and the next phrase's head."""
    found, n = np.empty((3, len(starts)), np.int32), 0
    for i in starts:
        node, longest, j, end = moves[0, symbols[i + 1]], 0, 0, i + 2
        while node:
            if endings[node, 0] >= 0:
                longest, j = node, end
            node, end = moves[node, symbols[end]], end + 1
        if not longest:
            continue
        is_noun = roles[i] == NOUN
        while roles[j] == DETERMINER or (is_noun and roles[j] == ADJECTIVE):
            j += 1
        while is_noun and _is_nominal(roles[j]) and _is_nominal(roles[j + 1]):
            j += 1
        if roles[j] != roles[i]:
            continue
        # The token before X's phrase. "Both" and "either" may themselves be its determiner.
        k = i - 1
        while is_noun and (_is_nominal(roles[k]) or roles[k] == ADJECTIVE):
            k -= 1
        while roles[k] == DETERMINER and not symbols[k]:
            k -= 1
        inner, outer = k, k - (roles[k] == DETERMINER)
        for option in range(endings.shape[1]):
            rule = endings[longest, option]
            if rule < 0:
                break
            cue, before, after = rules[rule, 0], rules[rule, 1], rules[rule, 2]
            opened = not before or before == symbols[inner] or before == symbols[outer]
            if opened and (not after or after == symbols[j + 1]):
                found[0, n], found[1, n], found[2, n] = i, cue, j
                n += is_noun or cue < Cue.OF_A.value
                break
    return found[:, :n]


@kernel
def _repeats(line: Ints, roles: Ints, words: int) -> Ints:
    """A column for each content word that its sentence has used already: where, and where again."""
    found, last_use = np.empty((2, len(line)), np.int32), np.zeros(words + 1, np.int32)
    n = start = 0
    for j in range(len(line)):
        start = j if roles[j] == END else start
        i, last_use[line[j]] = last_use[line[j]], j
        # Write always and advance sometimes: a branch here would be mispredicted.
        found[0, n], found[1, n] = i, j
        n += (i > start) & (roles[j] >= NOUN) & (roles[j] <= NAME)
    return found[:, :n]


@kernel
def _runs(roles: Ints, particles: Ints, found: Ints) -> int:
    n, ends = 0, 1
    for i in range(1, len(roles) - 1):
        role, before, after = roles[i], roles[i - 1], roles[i + 1]
        ends += role == END
        first = second = 0
        if role == VERB:  # "give up", or "give it up"
            j = i + 1 + (after == PRONOUN)
            first = second = j if particles[j] else 0
        elif _is_nominal(role) and not _is_nominal(after) and after != HYPHEN:
            if _is_nominal(before) or before == ADJECTIVE:
                first = second = i - 1
            if role == NAME and before == NAME and roles[i - 2] == NAME:
                first = 0 if roles[i - 3] == NAME else i - 2
        if first:
            found[0, n], found[1, n], found[2, n] = i - ends, first - ends, second - ends
            n += 1
    return n


@kernel
def _is_nominal(role: int) -> bool:
    return (role == NOUN) | (role == NAME)
