"""The outline of tagged sentences: the tokens that carry their structure.

Without its modifiers, "the very old dog quickly ate his food" is noun, verb, noun. The outline
needs only forms, lemmas and coarse tags, which every tagged corpus has.
"""

from collections.abc import Iterator
from enum import IntEnum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Ints
from ccds_spark._util.jit import kernel
from ccds_spark._util.strings import mask, matches
from ccds_spark.syntax.english.features import hash_strings, spread
from ccds_spark.syntax.words import TAGS


class Kind(IntEnum):
    """What a token is in the outline. The order matters: ranges of kinds are tested at once."""

    MODIFIER = 0  # not in the outline
    NOUN = auto()  # the last of a run of nouns
    PRONOUN = auto()
    NUMBER = auto()
    ADJECTIVE = auto()  # with no noun after it
    PREPOSITION = auto()
    OF = auto()
    TO = auto()
    CONJUNCTION = auto()
    COMMA = auto()
    OPEN = auto()
    CLOSE = auto()
    # Kinds from here on open a clause or are its verb.
    PUNCTUATION = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    BLANK = auto()  # the margin of a sentence
    AUXILIARY = auto()
    VERB = auto()
    VERB_S = auto()
    VERB_ED = auto()
    VERB_ING = auto()


# The rows of an outline. `TOKEN` is the index in the batch, and `WORD` a hash of the lemma.
# `SYMBOL` is the form of a function word, and otherwise the tag and the inflection. The last four
# are positions: of the neighbours in the outline, and of the nearest verbs or clause openers.
TOKEN, WORD, SYMBOL, TAG, KIND, BEFORE, AFTER, CLAUSE_BEFORE, CLAUSE_AFTER = range(9)

_KIND_OF_TAG = {
    "ADJ": Kind.ADJECTIVE, "ADP": Kind.PREPOSITION, "AUX": Kind.AUXILIARY,
    "CCONJ": Kind.CONJUNCTION, "NOUN": Kind.NOUN, "NUM": Kind.NUMBER, "PRON": Kind.PRONOUN,
    "PROPN": Kind.NOUN, "PUNCT": Kind.PUNCTUATION, "SCONJ": Kind.SUBORDINATOR, "VERB": Kind.VERB,
}  # fmt: skip
_KIND_OF_FORM = {
    Kind.MODIFIER: "my your his its our their 's ' \" - ‘ ’ “ ” ’s",
    Kind.OF: "of",
    Kind.TO: "to",
    Kind.COMMA: ",",
    Kind.OPEN: "( [",
    Kind.CLOSE: ") ]",
    Kind.RELATIVE: "who whom which that",
    Kind.SUBORDINATOR: "when where why how what whose",
}
_OPEN_CLASSES = ("ADJ", "ADV", "INTJ", "NOUN", "NUM", "PROPN", "SYM", "VERB", "X")
# A noun before one of these is not part of a compound: "sold the car yesterday".
_TIMES = r"^(tomorrow|tonight|(to|yester|mon|tues|wednes|thurs|fri|satur|sun)day|[12]\d\d\d)$"
_PLAIN, _S, _ED, _ING, _TIME = range(5)
_ENDINGS = {_S: "s", _ED: "ed", _ING: "ing"}

ADJ, AUX, NOUN, NUM, PROPN, VERB = map(TAGS.index, ("ADJ", "AUX", "NOUN", "NUM", "PROPN", "VERB"))
_KINDS = np.array([_KIND_OF_TAG.get(tag, Kind.MODIFIER) for tag in TAGS], np.int8)
_IS_OPEN = np.isin(TAGS, _OPEN_CLASSES)
_HYPHEN = int(hash_strings(pa.array(["-"]))[0])


def outlines(
    forms: pa.DictionaryArray, vocabulary: pa.StringArray, tokens: Ints, offsets: Ints, size: int
) -> Iterator[Ints]:
    """The rows described above, with margins round each sentence, `size` sentences at a time."""
    spellings = forms.indices.to_numpy().astype(np.int32)
    by_form, by_word = _describe_forms(forms.dictionary), _describe_words(vocabulary)
    for first in range(0, len(offsets) - 1, size):
        block = offsets[first : first + size + 1]
        start, stop = block[0], block[-1]
        numbers, positions = spread(np.arange(start, stop), block - start, blank=-1)
        rows = np.full((9, len(numbers)), -1, np.int32)
        rows[TOKEN], rows[KIND] = numbers, Kind.BLANK
        words = tokens[start:stop].astype(np.int32)
        _fill(rows, positions, words, spellings[start:stop], by_form, by_word)
        _connect(rows)
        yield rows


def _describe_forms(forms: pa.StringArray) -> Ints:
    """For each form: its hash, its ending, and the kind that it fixes or -1."""
    lower = pc.utf8_lower(forms)
    table = np.zeros((len(forms), 3), np.int32)
    table[:, 0] = hash_strings(lower)
    for ending, letters in _ENDINGS.items():
        table[mask(pc.ends_with(lower, letters)), 1] = ending
    table[matches(lower, _TIMES), 1] = _TIME
    kinds = {form: kind for kind, listed in _KIND_OF_FORM.items() for form in listed.split()}
    found = pc.index_in(lower, pa.array(list(kinds), lower.type)).fill_null(-1).to_numpy()
    table[:, 2] = np.array([*kinds.values(), -1])[found]
    return table


def _describe_words(vocabulary: pa.StringArray) -> Ints:
    """For each word: the hash of its lemma, and its tag."""
    parts = pc.split_pattern(vocabulary, "/", max_splits=1, reverse=True).values
    tags = pc.index_in(parts[1::2], pa.array(TAGS, parts.type)).to_numpy()
    return np.column_stack([hash_strings(parts[::2]), tags]).astype(np.int32)


@kernel
def _fill(
    rows: Ints, positions: Ints, words: Ints, forms: Ints, by_form: Ints, by_word: Ints
) -> None:
    following_ending = _PLAIN
    # Backwards, because a token's kind depends on what follows it.
    for token in range(len(positions) - 1, -1, -1):
        i, f = positions[token], forms[token]
        form, ending, fixed = by_form[f, 0], by_form[f, 1], by_form[f, 2]
        lemma, tag = by_word[words[token], 0], by_word[words[token], 1]
        if ending != _TIME:
            ending = _PLAIN if form == lemma else ending or _ED  # "Ate" counts as an -ed form.
        following = rows[TAG, i + 1]
        joined = rows[WORD, i + 1] == _HYPHEN and rows[KIND, i + 2] != Kind.BLANK.value
        before_noun = following in (NOUN, PROPN)

        kind = _KINDS[tag]
        if fixed >= 0 and tag != AUX and tag != VERB:
            kind = fixed
        elif tag == VERB:
            kind += ending % _TIME  # The kinds of verb are in the order of the endings.
        elif kind == Kind.NOUN.value:
            compound = before_noun and following_ending != _TIME
            if (compound and (ending == _PLAIN or tag == PROPN)) or joined:
                kind = Kind.MODIFIER.value
        elif tag in (ADJ, NUM) and ending != _TIME and (before_noun or following == ADJ or joined):
            kind = Kind.MODIFIER.value
        rows[WORD, i] = lemma
        rows[SYMBOL, i] = 8 * tag + ending if _IS_OPEN[tag] else form ^ tag
        rows[TAG, i] = tag
        rows[KIND, i] = kind
        following_ending = ending


@kernel
def _connect(rows: Ints) -> None:
    length = rows.shape[1]
    before = clause_before = 0
    after = clause_after = length - 1
    for i in range(length):
        rows[BEFORE, i], rows[CLAUSE_BEFORE, i] = before, clause_before
        before = i if rows[KIND, i] != Kind.MODIFIER.value else before
        clause_before = i if rows[KIND, i] >= Kind.PUNCTUATION.value else clause_before
        j = length - 1 - i
        rows[AFTER, j], rows[CLAUSE_AFTER, j] = after, clause_after
        after = j if rows[KIND, j] != Kind.MODIFIER.value else after
        clause_after = j if rows[KIND, j] >= Kind.PUNCTUATION.value else clause_after
